# The GPU of each cloud's instance types, by a regular expression for the type in lower case.
# From the clouds' own lists. An Azure size that has its GPU in its name needs no entry.

# AWS, with or without a size, and as SageMaker names them
aws:
  p2: Tesla K80
  p3(dn)?: Tesla V100
  p4de?: A100
  p5: H100
  p5en?: H200
  p6-b200: B200
  p6-b300: B300
  p6e-gb200: GB200
  g3s?: Tesla M60
  g4dn: Tesla T4
  g5: A10G
  g5g: T4G
  gr?6f?: L4
  g6e: L40S
  g7e: RTX PRO 6000

# Google Cloud, with or without a size
google:
  a2-(high|mega|ultra)gpu: A100
  a3-(high|mega|edge)gpu: H100
  a3-ultragpu: H200
  a4-highgpu: B200
  a4x-highgpu: GB200
  a4x-maxgpu: GB300
  g2-standard: L4
  g4-standard: RTX PRO 6000

# Azure, with or without `Standard_`
azure:
  nc\d+r?(_promo)?: Tesla K80
  nc\d+r?s_v2: Tesla P100
  nc\d+r?s_v3|nd40r?s_v2: Tesla V100
  nd\d+r?s: Tesla P40
  nd96asr_v4: A100
  nv\d+(_promo|s_v[23])?: Tesla M60

# Known faults of particular releases. Every value is read as text; `a..b` is an inclusive range.
# Each rests on the public reports under `source`; this project has not reproduced them.
# probes.yaml has the work that triggers them.
#
# A failed probe matches when all that the entry gives holds:
#   probe, text   regular expressions, for its name and for its detail or output
#   outcomes      how it ended
#   cuda, cudnn, capability, gpu   the stack and the machine; `gpu` is a regular expression
# `mend` is the advice, and names the release that mends it where a report confirms one.

- probe: float32 131072 of 1x1x1
  outcomes: [wrong]
  cuda: 10.0
  what: CUDA 10.0 computes only the first 65535 products of a batch
  mend: CUDA 10.1 mends it.
  source: https://github.com/tensorflow/tensorflow/issues/29374

- probe: "2097153"
  outcomes: [wrong]
  cuda: ..9.1
  what: cuBLAS before 9.2 is silently wrong when a dimension is over 2^21
  mend: CUDA 9.2 mends it.
  source: https://github.com/pytorch/pytorch/issues/22078

- probe: float16 \d+x\d+x14688
  outcomes: [crashed]
  text: SIGFPE
  cuda: 12.0..12.3
  what: this cuBLAS dies of SIGFPE on some float16 shapes, as reported on the H20
  mend: cuBLAS 12.4.5.8, in CUDA 12.4.1, mends it.
  source: https://github.com/pytorch/pytorch/issues/152017

- probe: bfloat16 (2x18432|18432x2)x1024
  outcomes: [crashed]
  text: SIGFPE
  cuda: 12.0..12.3
  what: this cuBLAS dies of SIGFPE on some bfloat16 shapes, as reported on the H20
  mend: No mend is confirmed. Try CUDA 12.4.1, which mends the same crash in float16.
  source: https://github.com/pytorch/pytorch/issues/133548

- probe: float16 (8388353x2|2x8388353)x1
  outcomes: [failed]
  cuda: ..10.0
  what: old cuBLAS fails on a float16 product with a dimension near 2^23
  mend: No mend is confirmed. Try a newer CUDA.
  source: https://github.com/pytorch/pytorch/issues/24018

- probe: float16 1152 of
  outcomes: [failed]
  cuda: 9.1
  capability: 7.0
  what: CUDA 9.1 fails on large float16 batches on Volta
  mend: No mend is confirmed; CUDA 9.0 does not have it.
  source: https://github.com/pytorch/pytorch/issues/7008

- probe: gemm|matmul
  outcomes: [failed]
  text: EXECUTION_FAILED|GEMM\w* launch failed
  cuda: 9.0
  capability: 7.5
  what: CUDA 9.0 fails on small products on Turing
  mend: CUDA 10.0 mends it, as do NVIDIA's four patches for 9.0.
  source: https://github.com/tensorflow/tensorflow/issues/25403

- probe: convolution float16
  outcomes: [wrong]
  gpu: GTX 16[56]0
  what: float16 convolutions give NaN on GTX 1650 and 1660 cards
  mend: No mend is confirmed; builds for CUDA 10.2 do not have it. Use float32 there.
  source: https://github.com/pytorch/pytorch/issues/58123

- probe: compiled-kernel
  outcomes: [failed]
  text: invalid value for --gpu-architecture
  cuda: ..11.7
  capability: 8.9..9.0
  what: NVRTC before 11.8 cannot compile for this GPU
  mend: CUDA 11.8 mends it.
  source: https://github.com/pytorch/pytorch/issues/87595

- probe: cudnn\.|convolution
  outcomes: [failed]
  cudnn: 9.11..
  capability: ..7.2
  cause: gpu-too-old
  what: cuDNN 9.11 dropped the GPUs before Turing
  mend: Stay on cuDNN 9.10.
  source: https://github.com/pytorch/pytorch/issues/162574

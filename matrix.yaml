# yaml-language-server: $schema=schemas/matrix.schema.json
# A first matrix. docs/configuration.md describes every key.
matrix:
  cuda: [11.8, 12.4]
  framework: [cublas, cupy==13.6]
  python: 3.12
  include:
    # Has no code for GPUs after Volta and Turing, and some of its errors there are silent.
    - {cuda: 9.2, framework: cublas, python: 3.12}

gpu: optional

# To keep a first run small: with these, CuPy gets 1 GB more of each CUDA's libraries.
features: {skip: [fft, linalg, sparse, random]}

expect:
  - {match: {cuda: 9.2}, verdict: fail, why: CUDA 9.2 predates Ampere}

# The features, in the order in which they are shown. Each is a file in probes/matrix_probes/features.
#
# libraries   the families that it needs, where a framework does not bring them itself
# advice      where to look when it fails, and the message does not say why

features:
  matmul: {}
  convolution: {}
  training: {}
  attention: {}
  rnn: {}
  compile:
    advice: >-
      Check the compilers that it runs. CC, TRITON_PTXAS_PATH, CUDA_HOME and XLA_FLAGS each replace
      the ones that came with the framework.
  fft: {libraries: [cufft]}
  linalg: {libraries: [cusolver, cusparse]}
  sparse: {libraries: [cusparse]}
  random: {libraries: [curand]}
  fp8: {}
  collective:
    advice: Check the NCCL_ variables and the size of /dev/shm. With NCCL_DEBUG=WARN it says why.

# The variables that name a compiler's cache. For the probes, each names an empty folder.
caches:
  [TRITON_CACHE_DIR, TORCHINDUCTOR_CACHE_DIR, PYTORCH_KERNEL_CACHE_PATH, CUPY_CACHE_DIR,
   NUMBA_CACHE_DIR]

# What a cell with Triton gets from the conda channels. It is the release that Debian 12 has.
compiler: gxx 12.*

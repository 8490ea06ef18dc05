# The features, in the order in which they are shown. Each is a file in probes/matrix_probes/features.
#
# libraries   the families that it needs, where a framework does not bring them itself

features:
  matmul: {}
  convolution: {}
  training: {}
  attention: {}
  rnn: {}
  compile: {}
  fft: {libraries: [cufft]}
  linalg: {libraries: [cusolver, cusparse]}
  sparse: {libraries: [cusparse]}
  random: {libraries: [curand]}
  fp8: {}
  collective: {}

# The variables that name a compiler's cache. For the probes, each names an empty folder.
caches:
  [TRITON_CACHE_DIR, TORCHINDUCTOR_CACHE_DIR, PYTORCH_KERNEL_CACHE_PATH, CUPY_CACHE_DIR,
   NUMBA_CACHE_DIR]

# What a cell with Triton gets from the conda channels. It is the release that Debian 12 has.
compiler: gxx 12.*

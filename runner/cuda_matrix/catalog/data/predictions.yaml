# What decides whether a stack can run on a GPU. Every value is read as text.
#
# frameworks:
#   core      a regular expression for its files that every program loads; its other files are optional
#   loads     the families that it cannot work without, and opens by name rather than links to
#   kernels   a CUDA build has GPU code in its core
#   compiler  the wheel of the compiler that it makes kernels with at run time, less any `-cu12`
#   checks_cudnn   it refuses a cuDNN of an earlier minor than the one that it was built with

frameworks:
  cublas:
    loads: [cudart, cublas]
  cupy:
    core: (cub|thrust)\.cpython.*\.so
    loads: [cublas, nvrtc]
    compiler: nvidia-cuda-nvrtc
  torch:
    core: lib(torch(_cpu|_cuda|_cuda_cu|_cuda_cpp|_python)?|c10_cuda|caffe2_gpu)\.so(\.1)?
    kernels: true
    compiler: nvidia-cuda-nvrtc
    checks_cudnn: true
  tensorflow:
    core: (_pywrap_tensorflow_internal|libtensorflow_(cc|framework))\.so(\.\d)?
    loads: [cudart, cublas, cudnn]
    kernels: true
    checks_cudnn: true
  jax:
    core: (xla_cuda_plugin|xla_extension)\.so
    loads: [cublas, cudnn]
    kernels: true
    compiler: nvidia-cuda-nvcc
    checks_cudnn: true

compilers: {nvidia-cuda-nvrtc: NVRTC, nvidia-cuda-nvcc: ptxas}

# Every product and convolution goes through these. Without code in another, only its part fails.
deciding: [cublas, cudnn]
# Of those families, and loaded by no framework.
unused: [nvblas]
# Their fat binaries say nothing: cuFFT keeps its kernels elsewhere, and cuFile needs next to none.
opaque: [cufft, cufile]

# Reported faults that no probe exercises. With those of faults.yaml that name a GPU, they are notes.
caveats:
  - cuda: 11.6..11.7
    capability: 8.9
    what: cuFFT of CUDA 11.6 and 11.7 fails on this GPU
    mend: CUDA 11.8 mends it.
    source: https://github.com/pytorch/pytorch/issues/88038

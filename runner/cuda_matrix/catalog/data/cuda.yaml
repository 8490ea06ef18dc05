# CUDA releases and their libraries. Every value is read as text.

# gpus:   the compute capabilities that the release compiles for (CUDA.jl's compatibility table)
# driver: the oldest Linux driver that runs it (NVIDIA's release notes; from 11.1 on, under
#         minor-version compatibility)
# patch:  the newest update, for image tags
# branch: the driver branch that came with it, the first that can compile its PTX
# ptx:    the newest version of the PTX language that it writes
# lacks:  capabilities within `gpus` that only a later release added
releases:
  8.0: {gpus: 2.0..6.2, driver: 367.48, branch: 375, ptx: 5.0}
  9.0: {gpus: 3.0..7.0, driver: 384.81, branch: 384, ptx: 6.0}
  9.1: {gpus: 3.0..7.0, driver: 390.46, branch: 390, ptx: 6.1}
  9.2: {gpus: 3.0..7.2, driver: 396.26, branch: 396, ptx: 6.2}
  10.0: {gpus: 3.0..7.5, driver: 410.48, branch: 410, ptx: 6.3}
  10.1: {gpus: 3.0..7.5, driver: 418.39, branch: 418, ptx: 6.4}
  10.2: {gpus: 3.0..7.5, driver: 440.33, branch: 440, ptx: 6.5}
  11.0: {gpus: 3.5..8.0, driver: 450.51.05, patch: 3, branch: 450, ptx: 7.0}
  11.1: {gpus: 3.5..8.6, driver: 450.80.02, patch: 1, branch: 455, ptx: 7.1}
  11.2: {gpus: 3.5..8.6, driver: 450.80.02, patch: 2, branch: 460, ptx: 7.2}
  11.3: {gpus: 3.5..8.6, driver: 450.80.02, patch: 1, branch: 465, ptx: 7.3}
  11.4: {gpus: 3.5..8.7, driver: 450.80.02, patch: 4, branch: 470, ptx: 7.4}
  11.5: {gpus: 3.5..8.7, driver: 450.80.02, patch: 2, branch: 495, ptx: 7.5}
  11.6: {gpus: 3.5..8.7, driver: 450.80.02, patch: 2, branch: 510, ptx: 7.6}
  11.7: {gpus: 3.5..8.7, driver: 450.80.02, patch: 1, branch: 515, ptx: 7.7}
  11.8: {gpus: 3.5..9.0, driver: 450.80.02, patch: 0, branch: 520, ptx: 7.8}
  12.0: {gpus: 5.0..9.0, driver: 525.60.13, patch: 1, branch: 525, ptx: 8.0}
  12.1: {gpus: 5.0..9.0, driver: 525.60.13, patch: 1, branch: 530, ptx: 8.1}
  12.2: {gpus: 5.0..9.0, driver: 525.60.13, patch: 2, branch: 535, ptx: 8.2}
  12.3: {gpus: 5.0..9.0, driver: 525.60.13, patch: 2, branch: 545, ptx: 8.3}
  12.4: {gpus: 5.0..9.0, driver: 525.60.13, patch: 1, branch: 550, ptx: 8.4}
  12.5: {gpus: 5.0..9.0, driver: 525.60.13, patch: 1, branch: 555, ptx: 8.5}
  12.6: {gpus: 5.0..9.0, driver: 525.60.13, patch: 3, branch: 560, ptx: 8.5}
  12.8: {gpus: 5.0..12.0, driver: 525.60.13, patch: 2, branch: 570, ptx: 8.7, lacks: [10.3, 11.0]}
  12.9: {gpus: 5.0..12.1, driver: 525.60.13, patch: 2, branch: 575, ptx: 8.8, lacks: [11.0]}
  13.0: {gpus: 7.5..12.1, driver: 580, patch: 3, branch: 580, ptx: 9.0}
  13.1: {gpus: 7.5..12.1, driver: 580, patch: 2, branch: 590, ptx: 9.1}
  13.2: {gpus: 7.5..12.1, driver: 580, patch: 2, branch: 595, ptx: 9.2}
  13.3: {gpus: 7.5..12.1, driver: 580, patch: 1, branch: 610, ptx: 9.3}
  13.4: {gpus: 7.5..12.1, driver: 580, patch: 3, branch: 615, ptx: 9.4}
  13.5: {driver: 580, patch: 1, branch: 620}

# From this release on NVIDIA publishes the whole toolkit as wheels; older ones come from conda.
wheels_since: 11.8

# The `cuda-toolkit` wheel names each release's components, but its 12.5.1 repeats 12.5.0's.
# These are the ones that TensorFlow 2.19, which is built with CUDA 12.5.1, pins.
corrections:
  12.5.1:
    nvidia-cublas-cu12: 12.5.3.2
    nvidia-cuda-cupti-cu12: 12.5.82
    nvidia-cuda-nvcc-cu12: 12.5.82
    nvidia-cuda-nvrtc-cu12: 12.5.82
    nvidia-cuda-runtime-cu12: 12.5.82
    nvidia-cufft-cu12: 11.2.3.61
    nvidia-curand-cu12: 10.3.6.82
    nvidia-cusolver-cu12: 11.6.3.83
    nvidia-cusparse-cu12: 12.5.1.3
    nvidia-nvjitlink-cu12: 12.5.82

# A family is replaced whole or not at all.
# files:   a pattern for what stands between `lib` and `.so`
# wheel:   the wheel's name, less any `-cu12`
# runtime: NVIDIA's runtime images hold it
# code:    what its GPU code says in a prediction. `deciding`: every matmul or convolution goes
#          through it. `opaque`: nothing, since its kernels are elsewhere or next to none.
#          Otherwise only its own part would fail.
# unused:  its members that no framework loads
families:
  cudart: {files: cudart, wheel: nvidia-cuda-runtime, runtime: true}
  cublas: {files: cublas|cublasLt|nvblas, wheel: nvidia-cublas, runtime: true, code: deciding,
    unused: [nvblas]}
  nvrtc: {files: "nvrtc(?:-builtins)?(?:\\.alt)?", wheel: nvidia-cuda-nvrtc, runtime: true}
  cufft: {files: "cufftw?", wheel: nvidia-cufft, runtime: true, code: opaque}
  curand: {files: curand, wheel: nvidia-curand, runtime: true}
  cusolver: {files: cusolver|cusolverMg, wheel: nvidia-cusolver, runtime: true}
  cusparse: {files: cusparse, wheel: nvidia-cusparse, runtime: true}
  nvjitlink: {files: nvJitLink, wheel: nvidia-nvjitlink, runtime: true}
  nvtx: {files: nvToolsExt, wheel: nvidia-nvtx}
  cufile: {files: cufile|cufile_rdma, wheel: nvidia-cufile, code: opaque}
  cupti: {files: cupti, wheel: nvidia-cuda-cupti}
  nvvm: {files: nvvm, wheel: nvidia-nvvm}
  cudnn: {files: "cudnn(?:_\\w+)?", wheel: nvidia-cudnn, code: deciding}

# Recorded when loaded, but versioned apart from the toolkit and never replaced.
other_libraries: cuda|nccl|cusparseLt|nvshmem_host

# The lowest compute capability that has each type.
lowest_capability: {float16: 5.0, int8: 7.5, bfloat16: 8.0, float8: 8.9}

# Measured on a machine with no network, so every cell is an `env:` or a `path:`.
#   venv        Python 3.12 with the CUDA 13 wheels of PyTorch, JAX and CuPy, and cuDNN 9.19
#   cuda-9.2    libcudart and libcublas from conda-forge's cudatoolkit; cuda-10.0 likewise
#   cuda-13.0   NVIDIA's toolkit
#   cudnn-9.14  the folder into which NVIDIA's Debian package installs it
matrix:
  include:
    - {name: cublas-cuda13.0, framework: cublas, cuda: {path: cuda-13.0}, cudnn: {path: cudnn-9.14}}
    - {name: cupy, env: venv, framework: cupy}
    - {name: torch-cudnn9.14, env: venv, framework: torch, cudnn: {path: cudnn-9.14}}
    - {name: torch-cudnn9.19, env: venv, framework: torch, cudnn: 9.19}
    - {name: jax-cudnn9.14, env: venv, framework: jax, cudnn: {path: cudnn-9.14}}
    - {name: jax-cudnn9.19, env: venv, framework: jax, cudnn: 9.19}
    - {name: cublas-cuda9.2, framework: cublas, cuda: {path: cuda-9.2}}
    - {name: cublas-cuda10.0, framework: cublas, cuda: {path: cuda-10.0}}

# The frameworks and their builds. Every value is read as text; `a..b` is an inclusive range.
# A framework also needs a probe, probes/matrix_probes/frameworks/NAME.py.
#
# builds, in order of preference:
#   package     the distribution to install; `extra` is its extra that brings CUDA
#   plugin      the distribution that holds the GPU code, if that is another
#   versions    the releases that have this build
#   cuda        the CUDA versions that it can be given
#   libraries   the families that it needs but does not depend on
#   wheels      what else its ordinary features need, and it does not depend on
#   built_in    CUDA is inside the wheel, so it cannot be given another
#   index       the folder on PyTorch's own index
# vendor_builds   the vendor's builds for one CUDA release, which `builds` would reach by swapping
# parts, tied, built_on   regular expressions for distributions: those that are the framework; those
#                 whose release goes with its release; and those that bring it along
# last_minors     the releases after which the next is a new major
# binaries, which `predict` reads:
#   core          a regular expression for its files that every program loads; the rest are optional
#   loads         the families that it cannot work without, and opens by name rather than links to
#   opener        the file that opens them, so that its search path counts
#   kernels       a CUDA build has GPU code in its core
#   compiler      what it makes kernels with at run time; the wheel's name has no `-cu12`
#   checks_cudnn  it refuses a cuDNN of an earlier minor than the one that it was built with
#   checks_floors the families of which it refuses an earlier minor than its requirements name
# follows_driver  it asks for no CUDA itself, so `auto` is the newest that the driver supports
# tested          the vendor's tested CUDA and cuDNN
# drop            dependencies that the probes do not need and that an index may lack
# folders         its folders in site-packages that hold, or find, native libraries
# bundled         where a build with CUDA built in keeps it
# lacks           the features that it does not have
# imports_setuptools   some releases of it or of Triton do, and do not depend on it
# opens_libraries it depends on none of the features' libraries, and opens each on first use
# variables       set for its probes, so that it takes no more of the machine than it needs
# full_precision  also set for those that are not run at its defaults
# cpu_variables   also set for the CPU control

cublas:
  title: cuBLAS
  aliases: [none, cuda]
  follows_driver: true
  native_only: true
  lacks: [training, attention]
  binaries: {loads: [cudart, cublas]}
  builds:
    # The native probes need only NumPy, so NumPy chooses the Python.
    - {package: numpy, cuda: 8.0.., libraries: [nvrtc]}

cupy:
  title: CuPy
  parts: cupy(-cuda\w+)?
  last_minors: [7.8, 8.6, 9.6, 10.6, 11.6, 12.3, 13.6]
  follows_driver: true
  folders: [cupy, cupy_backends, cupyx]
  lacks: [convolution, training, attention, rnn, fp8, collective]
  opens_libraries: true
  full_precision: {CUPY_TF32: 0}
  binaries:
    core: (cub|thrust)\.cpython.*\.so
    loads: [cublas, nvrtc]
    compiler: &nvrtc {title: NVRTC, wheel: nvidia-cuda-nvrtc}
  builds:
    - {package: cupy-cuda13x, cuda: 13, libraries: [nvrtc]}
    - {package: cupy-cuda12x, versions: 13.., cuda: 12, libraries: [nvrtc]}
    - {package: cupy-cuda11x, versions: 13.., cuda: 11.2..11.8, libraries: [nvrtc]}
    - package: cupy-cuda12x
      versions: ..12
      cuda: 12
      libraries: &linked [nvrtc, cufft, curand, cusolver, cusparse, nvtx]
    - {package: cupy-cuda11x, versions: ..12, cuda: 11.2..11.8, libraries: *linked}
    - {package: cupy-cuda117, versions: ..10, cuda: 11.7}
    - {package: cupy-cuda116, versions: ..10, cuda: 11.6}
    - {package: cupy-cuda115, versions: ..10, cuda: 11.5}
    - {package: cupy-cuda114, versions: ..10, cuda: 11.4}
    - {package: cupy-cuda113, versions: ..10, cuda: 11.3}
    - {package: cupy-cuda112, versions: ..10, cuda: 11.2}
    - {package: cupy-cuda111, versions: ..12, cuda: 11.1}
    - {package: cupy-cuda110, versions: ..12, cuda: 11.0}
    - {package: cupy-cuda102, versions: ..12, cuda: 10.2}
    - {package: cupy-cuda101, versions: ..9, cuda: 10.1}
    - {package: cupy-cuda100, versions: ..9, cuda: 10.0}
    - {package: cupy-cuda92, versions: ..9, cuda: 9.2}
    - {package: cupy-cuda91, versions: ..7, cuda: 9.1}
    - {package: cupy-cuda90, versions: ..8, cuda: 9.0}
    - {package: cupy-cuda80, versions: ..7, cuda: 8.0}

torch:
  title: PyTorch
  aliases: [pytorch]
  parts: torch
  tied: torch(vision|audio|text|data|codec|ao|-(scatter|sparse|cluster|spline-conv|tensorrt))|(pytorch-)?triton|xformers|flash-attn|vllm|pyg-lib
  built_on: torch.+|pytorch.*|.*-(py)?torch|lightning|timm|accelerate|fastai|ultralytics|kornia|xformers|vllm|deepspeed|peft|sentence-transformers
  last_minors: [1.13]
  uses_cudnn: true
  cpu_path: true
  folders: [torch]
  imports_setuptools: true
  bundled: [torch/lib]
  variables: {TORCHINDUCTOR_COMPILE_THREADS: 1}
  full_precision: {TORCH_ALLOW_TF32_CUBLAS_OVERRIDE: 0}
  binaries:
    core: lib(torch(_cpu|_cuda|_cuda_cu|_cuda_cpp|_python)?|c10_cuda|caffe2_gpu)\.so(\.1)?
    kernels: true
    compiler: *nvrtc
    checks_cudnn: true
  # From PyTorch's RELEASE.md and its page of previous versions.
  builds:
    - {package: torch, versions: 2.11.., cuda: 13}
    - {package: torch, versions: 2.9..2.10, cuda: 13, index: cu130}
    - {package: torch, versions: 2.12.., cuda: 12, index: cu126}
    - {package: torch, versions: 2.11, cuda: 12.8..12.9, index: cu128}
    - {package: torch, versions: 2.11, cuda: 12, index: cu126}
    - {package: torch, versions: 2.1..2.10, cuda: 12}
    - {package: torch, versions: 2.2..2.7, cuda: 11, index: cu118}
    - {package: torch, versions: 2.1, cuda: 11.8, index: cu118, built_in: true}
    - {package: torch, versions: 1.13..2.0, cuda: 11}
    - {package: torch, versions: 1.5..1.12, cuda: 10.2, built_in: true}
    - {package: torch, versions: 1.3..1.4, cuda: 10.1, built_in: true}
    - {package: torch, versions: 1.2, cuda: 10.0, built_in: true}
    - {package: torch, versions: 1.0..1.1, cuda: 9.0, built_in: true}
    - {package: torch, versions: 1.12, cuda: 11.6, index: cu116, built_in: true}
    - {package: torch, versions: 1.10..1.12, cuda: 11.3, index: cu113, built_in: true}
    - {package: torch, versions: 1.8..1.10, cuda: 11.1, index: cu111, built_in: true}
    - {package: torch, versions: 1.7, cuda: 11.0, index: cu110, built_in: true}
    - {package: torch, versions: 1.5..1.8, cuda: 10.1, index: cu101, built_in: true}
    - {package: torch, versions: 1.4..1.7, cuda: 9.2, index: cu92, built_in: true}
  vendor_builds:
    - {package: torch, versions: 2.12..2.14, cuda: 13.2, index: cu132}
    - {package: torch, versions: 2.8, cuda: 12.9, index: cu129}
    - {package: torch, versions: 2.7, cuda: 12.8, index: cu128}
    - {package: torch, versions: 2.8..2.10, cuda: 12.6, index: cu126}
    - {package: torch, versions: 2.6, cuda: 12.6, index: cu126}
    - {package: torch, versions: 2.4, cuda: 12.4, index: cu124}
    - {package: torch, versions: 2.5, cuda: 12.1, index: cu121}
    - {package: torch, versions: 2.0, cuda: 11.8, index: cu118, built_in: true}
    - {package: torch, versions: 1.13, cuda: 11.6, index: cu116, built_in: true}

tensorflow:
  title: TensorFlow
  aliases: [tf, tensorflow-gpu]
  parts: tensorflow(-gpu|-cpu)?|tf-nightly(-gpu)?
  tied: tensorflow-(?!datasets|metadata|hub).+|tensorboard|(tf-)?keras
  built_on: tensorflow-(?!datasets|metadata).+|tf-.+|keras
  last_minors: [1.15]
  uses_cudnn: true
  cpu_path: true
  folders: [tensorflow, tensorflow_core]
  drop: [tensorrt, tensorrt-bindings, tensorrt-libs]
  lacks: [fp8, collective]
  variables: {TF_FORCE_GPU_ALLOW_GROWTH: "true", KERAS_BACKEND: tensorflow}
  binaries:
    core: (_pywrap_tensorflow_internal|libtensorflow_(cc|framework))\.so(\.\d)?
    loads: [cudart, cublas, cudnn]
    opener: libtensorflow_framework.so.2
    kernels: true
    checks_cudnn: true
  builds:
    - {package: tensorflow, extra: and-cuda, versions: 2.15.., cuda: 12}
    - package: tensorflow
      versions: 2.4..2.14
      cuda: 11
      libraries: [nvrtc, cufft, curand, cusolver, cusparse, cupti]
      wheels: [nvidia-cuda-nvcc-cu11]
    - {package: tensorflow, versions: 2.1..2.3, cuda: 10}
    - {package: tensorflow-gpu, versions: 1.13..2.0, cuda: 10}
    - {package: tensorflow-gpu, versions: 1.5..1.12, cuda: 9}
    - {package: tensorflow-gpu, versions: 1.0..1.4, cuda: 8}
  # From the tested build configurations in TensorFlow's documentation.
  tested:
    1.0..1.2: {cuda: 8.0, cudnn: 5.1}
    1.3..1.4: {cuda: 8.0, cudnn: 6}
    1.5..1.12: {cuda: 9.0, cudnn: 7}
    1.13..2.0: {cuda: 10.0, cudnn: 7.4}
    2.1..2.3: {cuda: 10.1, cudnn: 7.6}
    2.4: {cuda: 11.0, cudnn: 8.0}
    2.5..2.11: {cuda: 11.2, cudnn: 8.1}
    2.12..2.13: {cuda: 11.8, cudnn: 8.6}
    2.14: {cuda: 11.8, cudnn: 8.7}
    2.15: {cuda: 12.2, cudnn: 8.9}
    2.16..2.17: {cuda: 12.3, cudnn: 8.9}
    2.18..2.21: {cuda: 12.5, cudnn: 9.3}

jax:
  title: JAX
  parts: jax(lib|-cuda\d+-\w+)?
  built_on: flax|optax|dm-haiku|equinox|numpyro|chex
  uses_cudnn: true
  cpu_path: true
  folders: [jaxlib, jax_plugins, jax_cuda12_plugin, jax_cuda13_plugin]
  lacks: [collective]
  variables: {XLA_PYTHON_CLIENT_PREALLOCATE: "false"}
  # Older releases take a missing GPU for an error, even when asked for the CPU.
  cpu_variables: {JAX_PLATFORMS: cpu}
  binaries:
    core: (xla_cuda_plugin|xla_extension)\.so
    loads: [cublas, cudnn]
    kernels: true
    compiler: {title: ptxas, wheel: nvidia-cuda-nvcc}
    checks_cudnn: true
    checks_floors: [cudart, cublas, cufft, cusolver, cusparse, cupti]
  builds:
    - {package: jax, extra: cuda13, plugin: jax-cuda13-plugin, versions: 0.7.., cuda: 13}
    - {package: jax, extra: cuda12, plugin: jax-cuda12-plugin, versions: 0.4.22.., cuda: 12,
       libraries: [nvrtc]}

# What error messages mean. The first entry whose `text`, a regular expression, occurs in a
# probe's detail or output decides the cause. `error` marks trouble that is not the stack's fault.
# `advice` is left out where it depends on the GPU and is worked out from cuda.yaml.

- cause: unknown
  error: true
  text: the reference is unusable
  advice: >-
    This NumPy's BLAS misjudges the CPU. Set OPENBLAS_CORETYPE (Haswell, for one), or add a newer
    numpy under `packages:`.

- cause: disk
  error: true
  text: No space left on device|Disk quota exceeded
  advice: Free some disk, or move MATRIX_CACHE_DIR.

- cause: out-of-memory
  error: true
  text: died of SIGKILL|\bMemoryError\b|std::bad_alloc|can't allocate memory
  advice: The host ran out of memory, or something killed the probe. Free some and run again.

- cause: out-of-memory
  error: true
  text: >-
    cudaErrorMemoryAllocation|CUDA_ERROR_OUT_OF_MEMORY|STATUS_ALLOC_FAILED|OutOfMemoryError|out of
    memory|RESOURCE_EXHAUSTED|ResourceExhaustedError|DEVICE_ALLOCATION_FAILED
  advice: See what holds the GPU's memory with nvidia-smi, free it and run again.

- cause: gpu-not-visible
  error: true
  text: DevicesUnavailable|DEVICE_UNAVAILABLE|busy or unavailable
  advice: Another process has the GPU in exclusive mode. Run again when it is free.

- cause: hardware
  error: true
  text: ECCUncorrectable|ECC_UNCORRECTABLE|uncorrectable (ECC|NVLink)|fallen off the bus
  advice: Look for Xid lines in the kernel log; the GPU may need a reset or a repair.

- cause: driver-broken
  error: true
  text: >-
    SYSTEM_DRIVER_MISMATCH|SystemDriverMismatch|COMPAT_NOT_SUPPORTED|CompatNotSupported|SYSTEM_NOT_READY|SystemNotReady|JitCompilerNotFound|JIT_COMPILER_NOT_FOUND|Driver/library
    version mismatch
  advice: >-
    The driver's parts do not fit together. Reboot after a driver upgrade, and keep forward-
    compatibility copies of libcuda off the library path.

- cause: driver-too-old
  text: >-
    InsufficientDriver|driver version is insufficient|RequiresNewerDriver|UnsupportedPtxVersion|UNSUPPORTED_PTX_VERSION|unsupported
    toolchain|driver on your system is too old|unsatisfied condition: cuda>=

- cause: no-kernel
  text: >-
    no kernel image|NoKernelImage|NO_BINARY_FOR_GPU|INVALID_PTX|InvalidPtx|invalid device
    function|InvalidDeviceFunction|ARCH_MISMATCH|invalid value for --gpu-architecture|is not
    compatible with the current PyTorch|Ignoring visible gpu device

- cause: library-mismatch
  text: >-
    cuDNN version incompatibility|Loaded runtime CuDNN library|Outdated \w+ installation|SUBLIBRARY_VERSION_MISMATCH|Unable
    to use CUDA because
  advice: Use a version no older than the one that the framework was built with; `auto` picks it.

- cause: python-abi
  text: >-
    _ARRAY_API not found|numpy\.core\.\w+ failed to import|numpy\.dtype size changed|Numpy is not
    available|Descriptors cannot( not)? be created|undefined symbol: _?Py|module compiled against
    API version|GLIBC(XX)?_[\d.]+' not found|module 'numpy' has no attribute|cannot enable
    executable stack
  advice: >-
    A dependency or the base system does not suit this build. Pin the dependency under
    `packages:`, or choose another `python:` or `base:`.

- cause: library-mismatch
  text: undefined symbol|version `?[\w.]+'? not (found|defined)
  advice: >-
    The build needs other CUDA libraries than these. Use `cuda: auto`, or a release of the
    framework that was built for this CUDA.

- cause: library-missing
  text: >-
    cannot open shared object file|no such library in this cell|Could not (load dynamic|dlopen)
    library '?lib(cu|nvrtc)|Cannot dlopen some GPU libraries|Unable to load|SUBLIBRARY_LOADING_FAILED|DynamicLibNotFound|not
    found in the system path|libdevice not found|ModuleNotFoundError
  advice: Give the cell the CUDA and cuDNN that this build links against; `auto` picks them.

- cause: gpu-not-visible
  text: >-
    NoDevice|NO_DEVICE|no CUDA-capable device|No CUDA GPUs are available|Found no NVIDIA
    driver|fell back to the CPU|registered no GPU|CPU-only build|not on the GPU
  advice: The driver sees the GPU and the framework does not. Install the framework's CUDA build.

# How conda's packages differ from the index's. Every value is read as text.

# The index's name, where it is another.
names:
  pytorch: torch
  pytorch-gpu: torch
  tensorflow-base: tensorflow
  torchtriton: triton
  pyg: torch-geometric
  pytorch_geometric: torch-geometric
  pytorch-scatter: torch-scatter
  pytorch-sparse: torch-sparse
  pytorch-cluster: torch-cluster
  opencv: opencv-python-headless
  py-opencv: opencv-python-headless
  matplotlib-base: matplotlib
  numpy-base: numpy
  seaborn-base: seaborn
  pytables: tables
  msgpack-python: msgpack
  python-graphviz: graphviz
  py-xgboost: xgboost
  py-xgboost-gpu: xgboost
  ruamel_yaml: ruamel.yaml

# Regular expressions for those that are not Python packages, or are conda's own. Whatever the index
# has under such a name is something else.
not_python:
  - _.*|conda(-.*)?|anaconda(-.*)?|mamba|pip|python_abi|cpuonly|.*-mutex|.*_linux-64
  - lib(?!rosa|cst|clang$|sass).*|cuda-(?!python).*|cudatoolkit-dev|nccl|nsight.*|magma.*
  - mkl.*|blas|openblas|intel-openmp|llvm-openmp|openmpi|mpich|mpi|tbb|eigen|boost(-cpp)?
  - gcc|gxx|c-compiler|cxx-compiler|compilers|make|git(-lfs)?|curl|wget|unzip|nodejs|rust
  - ffmpeg|graphviz|hdf5|jpeg|openjpeg|freetype|qt|x264|sox|pandoc|openssl|ca-certificates
  - bzip2|xz|zlib|zstd|lz4-c|sqlite|tk|readline|ncurses|yaml|expat|gmp|icu|glib|pcre2?

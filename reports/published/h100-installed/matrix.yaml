# Resolved, installed and built into self-contained images on a machine with no network. The
# index was a folder of wheels, packed again from an installed environment, and `forge` was a
# folder of conda-forge's packages for Python.
matrix:
  include:
    - {framework: cupy==14.2, cuda: 13.0}
    - {framework: cublas, cuda: 13.0, cudnn: 9.19}
    - {framework: torch==2.11, cuda: 13.0}
channels: [./forge]

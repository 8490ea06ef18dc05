# One program, tests/gpu/saxpy.cu, built twice:
#   nvcc -cudart shared -gencode arch=compute_90,code=sm_90 saxpy.cu -o saxpy-sm90
#   nvcc -cudart shared -gencode arch=compute_80,code=sm_80 saxpy.cu -o saxpy-sm80
matrix:
  include:
    - name: built-for-sm90
      cuda: {path: cuda-13.0}
      checks: [{name: saxpy, run: ./saxpy-sm90}]
    - name: built-for-sm80
      cuda: {path: cuda-13.0}
      checks: [{name: saxpy, run: ./saxpy-sm80}]

# Installed from matrix.lock, and run with --link.
matrix:
  include:
    - name: torch-2.11
      framework: torch==2.11
      cuda: 13.0.2
      python: 3.12
      packages: [torchvision==0.26.0, torchaudio==2.11.0, bitsandbytes, onnxruntime-gpu, xgboost]
    - {name: torch-2.11-cudnn9.26, framework: torch==2.11, cuda: 13.0.2, cudnn: 9.26, python: 3.12}
    - {name: torch-2.14, framework: torch==2.14, cuda: 13.0.2, cudnn: 9.26, python: 3.12}
    - {name: tensorflow-1.14, framework: tensorflow==1.14}
    - {name: tensorflow-2.19, framework: tensorflow==2.19, python: 3.12}
    - {name: tensorflow-2.21, framework: tensorflow==2.21, python: 3.12}
    - {name: jax-0.4.35, framework: jax==0.4.35, cuda: 12.5, cudnn: 9.3, python: 3.12}
    - name: jax-0.11
      framework: jax==0.11.2
      cuda: 13.0.2
      cudnn: 9.19
      python: 3.12
    - {name: cupy-14.2, framework: cupy==14.2, cuda: 13.0.2, python: 3.12}
    - {name: cublas-13.4, cuda: 13.4, python: 3.12}
    - {name: cudf, framework: cupy==14.2, cuda: 13.0.2, python: 3.12, packages: [cudf-cu13, numpy<2.4]}
    - {name: ctranslate2, cuda: 12.5, python: 3.12, packages: [ctranslate2]}
    - {name: faiss, cuda: 12.5, python: 3.12, packages: [faiss-gpu-cu12==1.13.2]}

# What scripts/catalogue.py reads. Only names and ranges stand here; all else comes from the files.

# Each release since `since`, and the older ones in `also`.
since: 2022-10-01
every_release:
  - torch torchvision torchaudio triton xformers bitsandbytes
  - tensorflow jax jaxlib jax-cuda12-plugin jax-cuda12-pjrt jax-cuda13-plugin jax-cuda13-pjrt
  - cupy-cuda11x cupy-cuda12x cupy-cuda13x
  - nvidia-cuda-runtime* nvidia-cublas* nvidia-cuda-nvrtc* nvidia-cuda-nvcc* nvidia-cuda-cupti*
  - nvidia-cufft* nvidia-curand* nvidia-cusolver* nvidia-cusparse* nvidia-nvjitlink* nvidia-nvtx*
  - nvidia-cufile* nvidia-nvvm* nvidia-cusparselt-cu12 nvidia-cusparselt-cu13
  - onnxruntime-gpu ctranslate2 flash-attn mslk
# Of these, the last patch of each minor, and each release that a framework pins.
every_minor:
  - nvidia-cudnn-cu11 nvidia-cudnn-cu12 nvidia-cudnn-cu13 nvidia-nccl-cu11 nvidia-nccl-cu12
  - nvidia-nccl-cu13 nvidia-nvshmem-cu12 nvidia-nvshmem-cu13
  - xgboost xgboost-cu12 xgboost-cu13 faiss-gpu faiss-gpu-cu11 faiss-gpu-cu12 numba-cuda
  - llama-cpp-python tensorrt tensorrt-cu12 tensorrt-cu13 paddlepaddle-gpu vllm
  - cudf-cu12 cudf-cu13 libcudf-cu12 libcudf-cu13 pylibcudf-cu12 pylibcudf-cu13
also:
  torch: [1.3.1, 1.7.1, 1.8.1, 1.9.1, 1.10.2, 1.11.0, 1.12.1]
  torchvision: [0.8.2, 0.9.1, 0.10.1, 0.11.3, 0.12.0, 0.13.1]
  tensorflow: [2.3.4, 2.4.0, 2.4.1, 2.4.4, 2.5.3, 2.6.5, 2.7.4, 2.10.0]
  tensorflow-gpu: [1.14.0, 1.15.0, 1.15.5]
  faiss-gpu: [1.7.2]
# From the conda channels: each CUDA with the cuDNN releases that go with it.
conda:
  "10.0": ["7.6"]
  "10.1": ["7.6"]
  "10.2": ["7.6"]
  "11.0": ["8.0"]
  "11.1": ["8.1"]
  "11.2": ["8.1"]

# The newest release of each of these, and of all that they depend on, is read as well. One that
# has no GPU code is then taken to have none in any release.
common:
  - torchvision torchaudio xformers bitsandbytes onnxruntime-gpu ctranslate2 xgboost faiss-gpu-cu12
  - tensorflow jax flax optax numba-cuda paddlepaddle-gpu vllm cudf-cu12 cuda-toolkit[all]
  - transformers datasets accelerate peft diffusers timm sentence-transformers lightning einops
  - pandas scipy scikit-learn scikit-image matplotlib seaborn opencv-python opencv-python-headless
  - librosa soundfile wandb tensorboard hydra-core pytest ipython gradio docopt nltk
  - nvidia-cuda-cccl-cu12 nvidia-ml-py ultralytics albumentations tqdm fire

# The GPU packages that have a probe, probes/matrix_probes/packages/NAME.py. Every value is read as
# text; `a..b` is an inclusive range.
#
# distributions   the names that it is installed under, if not only its own
# framework       the one that it is built on; it is probed in that framework's cells
# releases        for each release of that framework, the one that is built for it. From the
#                 requirements in the wheels' metadata
# compiles        it needs a C compiler at run time, so a cell that we install gets one
#
# For `predict`, from the code that each runs when it is imported:
# same_cuda_minor the releases that refuse a framework of another CUDA minor; the rest, another major
# variants        a regular expression for its libraries of which it loads one, that of the
#                 framework's CUDA; the groups are the major and the minor
# nearest_variant the releases that else take the nearest of that major, the older first

torchvision:
  framework: torch
  same_cuda_minor: ..0.15
  releases: {1.4: 0.5, 1.5: 0.6, 1.6: 0.7, 1.7: 0.8, 1.8: 0.9, 1.9: 0.10, 1.10: 0.11, 1.11: 0.12,
    1.12: 0.13, 1.13: 0.14, 2.0: 0.15, 2.1: 0.16, 2.2: 0.17, 2.3: 0.18, 2.4: 0.19, 2.5: 0.20,
    2.6: 0.21, 2.7: 0.22, 2.8: 0.23, 2.9: 0.24, 2.10: 0.25, 2.11: 0.26, 2.12: 0.27, 2.13: 0.28,
    2.14..: 0.29}
torchaudio:
  framework: torch
  same_cuda_minor: ..2.11.0
  releases: {1.8: 0.8, 1.9: 0.9, 1.10: 0.10, 1.11: 0.11, 1.12: 0.12, 1.13: 0.13, 2.0: 2.0, 2.1: 2.1,
    2.2: 2.2, 2.3: 2.3, 2.4: 2.4, 2.5: 2.5, 2.6: 2.6, 2.7: 2.7, 2.8: 2.8, 2.9: 2.9, 2.10: 2.10,
    2.11..: 2.11}
triton: {framework: torch, distributions: [triton, pytorch-triton], compiles: true}
xformers:
  framework: torch
  releases: {2.1.0: 0.0.22.post7, 2.1.2: 0.0.23.post1, 2.2.0: 0.0.24, 2.2.2: 0.0.25.post1,
    2.3.0: 0.0.26.post1, 2.4.0: 0.0.27.post2, 2.5.1: 0.0.28.post3, 2.6.0: 0.0.29.post3,
    2.7.0: 0.0.30, 2.7.1: 0.0.31.post1, 2.8.0: 0.0.32.post2, 2.9.1: 0.0.33.post2}
flash-attn: {framework: torch}
bitsandbytes:
  framework: torch
  variants: libbitsandbytes_cuda(\d+)(\d)(?:_nocublaslt)?\.so
  nearest_variant: 0.50..
vllm: {framework: torch}
onnxruntime-gpu: {}
ctranslate2: {}
numba: {distributions: [numba, numba-cuda]}
xgboost: {distributions: [xgboost, xgboost-cu12, xgboost-cu13]}
faiss: {distributions: [faiss-gpu, faiss-gpu-cu11, faiss-gpu-cu12, faiss-gpu-cuvs]}
cudf: {distributions: [cudf, cudf-cu11, cudf-cu12, cudf-cu13]}

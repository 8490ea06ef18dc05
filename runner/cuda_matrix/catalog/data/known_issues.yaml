# Known issues of particular releases. Every value is read as text; `a..b` is an inclusive range.
# The probes' files have the work that triggers them, and docs/known-issues.md says which this project
# has reproduced. `predict` lists those that name a GPU.

# These need a narrow trigger, so a cell passes with them. A probe gives the `id` when its trigger
# goes wrong as reported, whatever the versions. `fixed_in` is left out where no fix is known.

- id: cublaslt-drops-terms
  summary: cuBLASLt silently leaves out the last terms of some long sums when it has a workspace
  fixed_in: cuBLAS 13.8.0.4 (CUDA 13.4 Update 1)
  workaround: Give cublasLtMatmul no workspace, or use cuBLAS 12.6.1 or older.
  source: https://github.com/facebookexperimental/triton/pull/2767

- id: attention-nan-gradient
  summary: >-
    cuDNN's attention gives NaN gradients with a mask, very negative scores and a length of 64
    modulo 128
  fixed_in: cuDNN 9.26
  workaround: >-
    Pad the length to a multiple of 128, or use another back end: in PyTorch,
    torch.backends.cuda.enable_cudnn_sdp(False).
  source: https://github.com/pytorch/pytorch/issues/196678

- id: ptxas-drops-abs
  summary: ptxas miscompiles XLA's gather at an index that is an absolute value
  fixed_in: ptxas 12.6.85 (CUDA 12.6.3)
  workaround: Install nvidia-cuda-nvcc-cu12 12.6.85 or newer; the other libraries may stay.
  source: https://github.com/jax-ml/jax/pull/25091

- id: fp8-scale-ignored
  summary: torch._scaled_mm ignores scale_result when its result is float8
  fixed_in: PyTorch 2.14
  workaround: Multiply the scale into scale_a, or take a wider result and convert it yourself.
  source: https://github.com/pytorch/pytorch/issues/190449

# These fail the cell.
#
# A failed probe matches when all that the entry gives holds:
#   probe, text   regular expressions, for its name and for its detail or output
#   outcomes      how it ended
#   cuda, cudnn, capability, gpu   the stack and the machine; `gpu` is a regular expression
# `fix` is the advice, and names the release with the fix where a report confirms one.

- probe: float32 131072 of 1x1x1
  outcomes: [wrong]
  cuda: 10.0
  summary: CUDA 10.0 computes only the first 65535 matmuls of a batch
  fix: Fixed in CUDA 10.1.
  source: https://github.com/tensorflow/tensorflow/issues/29374

- probe: "2097153"
  outcomes: [wrong]
  cuda: ..9.1
  summary: cuBLAS before 9.2 is silently wrong when a dimension is over 2^21
  fix: Fixed in CUDA 9.2.
  source: https://github.com/pytorch/pytorch/issues/22078

- probe: float16 \d+x\d+x14688
  outcomes: [crashed]
  text: SIGFPE
  cuda: 12.0..12.3
  summary: this cuBLAS dies of SIGFPE on some float16 shapes, as reported on the H20
  fix: Fixed in cuBLAS 12.4.5.8, which is in CUDA 12.4.1.
  source: https://github.com/pytorch/pytorch/issues/152017

- probe: bfloat16 (2x18432|18432x2)x1024
  outcomes: [crashed]
  text: SIGFPE
  cuda: 12.0..12.3
  summary: this cuBLAS dies of SIGFPE on some bfloat16 shapes, as reported on the H20
  fix: No fix is confirmed. Try CUDA 12.4.1, which fixes the same crash in float16.
  source: https://github.com/pytorch/pytorch/issues/133548

- probe: float16 (8388353x2|2x8388353)x1
  outcomes: [failed]
  cuda: ..10.0
  summary: old cuBLAS fails on a float16 matmul with a dimension near 2^23
  fix: No fix is confirmed. Try a newer CUDA.
  source: https://github.com/pytorch/pytorch/issues/24018

- probe: float16 1152 of
  outcomes: [failed]
  cuda: 9.1
  capability: 7.0
  summary: CUDA 9.1 fails on large float16 batches on Volta
  fix: No fix is confirmed; CUDA 9.0 does not have it.
  source: https://github.com/pytorch/pytorch/issues/7008

- probe: gemm|matmul
  outcomes: [failed]
  text: EXECUTION_FAILED|GEMM\w* launch failed
  cuda: 9.0
  capability: 7.5
  summary: CUDA 9.0 fails on small matmuls on Turing
  fix: Fixed in CUDA 10.0, and by NVIDIA's four patches for 9.0.
  source: https://github.com/tensorflow/tensorflow/issues/25403

- probe: convolution float16
  outcomes: [wrong]
  gpu: GTX 16[56]0
  summary: float16 convolutions give NaN on GTX 1650 and 1660 cards
  fix: No fix is confirmed; builds for CUDA 10.2 do not have it. Use float32 there.
  source: https://github.com/pytorch/pytorch/issues/58123

- probe: compiled-kernel
  outcomes: [failed]
  text: invalid value for --gpu-architecture
  cuda: ..11.7
  capability: 8.9..9.0
  summary: NVRTC before 11.8 cannot compile for this GPU
  fix: Fixed in CUDA 11.8.
  source: https://github.com/pytorch/pytorch/issues/87595

- probe: cudnn\.|convolution
  outcomes: [failed]
  cudnn: 9.11..
  capability: ..7.2
  cause: gpu-too-old
  summary: cuDNN 9.11 dropped the GPUs before Turing
  fix: Stay on cuDNN 9.10.
  source: https://github.com/pytorch/pytorch/issues/162574

- probe: 131072 of 1x1x1
  outcomes: [failed]
  text: /triton/runtime/build\.py
  cause: library-missing
  summary: this PyTorch compiles a kernel even for a plain bmm, and there is no C compiler that works
  fix: Install a C compiler and Python's headers, or set TORCH_DISABLE_NATIVE_JIT=1.
  source: https://github.com/pytorch/pytorch/issues/196977

- probe: convolution|training
  outcomes: [failed]
  text: (?s)(No valid config found|[Aa]utotun).*convBiasActivationForward
  cudnn: 9.0..9.5
  summary: XLA finds no way to run a convolution with a bias on this cuDNN
  fix: Use a newer cuDNN; 9.24 is reported to work.
  source: https://github.com/aws/deep-learning-containers/pull/6418

- probe: rfft
  outcomes: [failed]
  text: CUFFT_INTERNAL_ERROR
  cuda: 11.6..11.7
  capability: 8.9
  summary: cuFFT of CUDA 11.6 and 11.7 fails on this GPU
  fix: Fixed in CUDA 11.8.
  source: https://github.com/pytorch/pytorch/issues/88038

# These are of a package, and rule a cell out in `predict`. `packages` gives the releases of that one
# first, and then of the others that take part.

- packages: {flash-attn: 2..2}
  capability: ..7.5
  cause: gpu-too-old
  summary: FlashAttention 2 needs Ampere or newer
  fix: Use PyTorch's own attention.
  source: https://github.com/Dao-AILab/flash-attention#nvidia-cuda-support

- packages: {flash-attn: 2.5.7, torch: 2.3}
  cause: library-mismatch
  summary: the wheel that its build fetches for PyTorch 2.3 has an undefined symbol
  fix: Fixed in flash-attn 2.5.8.
  source: https://github.com/Dao-AILab/flash-attention/issues/931

- packages: {xformers: 0.0.31..0.0.32}
  capability: 10.0..
  summary: it takes its Hopper attention kernel on later GPUs too, and crashes
  fix: Use PyTorch's own attention.
  source: https://github.com/facebookresearch/xformers/issues/1329

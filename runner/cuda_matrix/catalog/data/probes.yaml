# The work that every cell does. Every value is read as text.
# A product is m x n x k: an (m, k) matrix times a (k, n) one. cuBLAS is column-major, so a
# row-major framework calls it with m and n swapped, and every product runs in both orders.
# A batch goes through both of cuBLAS's batched entry points.

products:
  # Shapes that users have reported. One faulty library errs on some, is silently wrong on others
  # and right on the rest, so no single shape is a test.
  - {m: 64, n: 128, k: 522, dtypes: [float32, float64, float16]}
  - {m: 1, n: 64, k: 4, dtypes: [float32, float64, float16]}
  - {m: 77439, n: 2, k: 3, dtypes: [float32, float64, float16]}
  - {m: 4096, n: 4096, k: 3, batch: 8, dtypes: [float32]}
  # Large enough for the tiled and tensor-core kernels.
  - {m: 1024, n: 1024, k: 1024, dtypes: [float32, float16, bfloat16]}
  - {m: 64, n: 128, k: 522, batch: 8, dtypes: [float32]}
  # The triggers of faults.yaml.
  - {m: 2, n: 2, k: 2, dtypes: [float32]}
  - {m: 1, n: 1, k: 1, batch: 131072, dtypes: [float32]}
  - {m: 2097153, n: 2, k: 2, dtypes: [float32]}
  - {m: 64, n: 1536, k: 14688, dtypes: [float16]}
  - {m: 2, n: 18432, k: 1024, dtypes: [bfloat16]}
  - {m: 8388353, n: 2, k: 1, dtypes: [float16]}
  - {m: 128, n: 160, k: 8, batch: 1152, dtypes: [float16]}

# The first is also the CPU control. The float16 ones are the layers of a fault in faults.yaml.
convolutions:
  - {batch: 2, inputs: 16, outputs: 32, size: 32, dtype: float32}
  - {batch: 1, inputs: 32, outputs: 64, size: 64, dtype: float16}
  - {batch: 1, inputs: 64, outputs: 128, size: 62, dtype: float16}
  - {batch: 1, inputs: 128, outputs: 256, size: 60, dtype: float16}

# JAX times its own kernels against cuBLAS's for every new shape, which takes up to 12 s each. It
# does so for this product and for the user's. For the others it is told to use the library.
tuned: {m: 64, n: 128, k: 522, dtypes: [float16]}

# The product that goes from one GPU to another and back.
across: {m: 1024, n: 1024, k: 64, dtypes: [float32]}

# On the CPU, after a failure or when there is no GPU.
control: {m: 64, n: 128, k: 522, dtypes: [float32]}

"""What a binary holds and needs, read without running it and with no CUDA toolkit."""

"""What is known of CUDA, GPUs, frameworks and error messages: `data/`, and typed views of it."""

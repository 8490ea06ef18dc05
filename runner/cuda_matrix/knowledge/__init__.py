"""What the tool knows about CUDA, frameworks and error messages: typed views of `data/`."""

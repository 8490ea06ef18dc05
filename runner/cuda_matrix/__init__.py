"""Which CUDA, cuDNN and framework combinations really work on this GPU and driver."""

__version__ = "0.1.0"

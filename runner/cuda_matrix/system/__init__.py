"""This machine's GPUs, binaries and libraries."""

"""Errors, files, locks, threads, redaction and progress events. Nothing here knows of CUDA."""

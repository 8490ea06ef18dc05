"""Calls NVIDIA's libraries through ctypes, with no framework in between."""

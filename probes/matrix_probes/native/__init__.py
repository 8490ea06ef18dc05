"""The rungs that call NVIDIA's libraries through ctypes, with no framework in between."""

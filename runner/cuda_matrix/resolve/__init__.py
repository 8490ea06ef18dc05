"""From a cell to a lock: the exact files to install. uv and py-rattler do the solving."""

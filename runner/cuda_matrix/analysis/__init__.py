"""From facts to findings. Pure functions, so that recorded observations can test them."""

"""From observations to a verdict. Pure functions, so that recorded observations can test them."""

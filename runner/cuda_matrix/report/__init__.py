"""Results, and what is shown of them."""

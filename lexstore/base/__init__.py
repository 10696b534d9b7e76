"""What every layer uses, and which knows none of them."""

"""Score measures and models against a reference."""

"""Search by meaning, with an encoder."""

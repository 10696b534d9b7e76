"""From a request for scores to the engine that answers it."""

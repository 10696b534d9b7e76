"""Score measures, models and methods against what people say."""

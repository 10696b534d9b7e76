"""Defaults, for those who must not import NumPy to show them."""

PROOFREADING_MEASURE = "walk"  # the most precise
PROOFREADING_THRESHOLD = 2.2  # chosen on Reuters

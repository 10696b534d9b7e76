"""The names of the methods, for those who must not import NumPy to list them."""

METHOD_NAMES = (
    *("combined", "first", "random", "mfs", "predominant"),
    *("lesk", "simple_lesk", "corpus_lesk", "bayes", "yarowsky"),
)

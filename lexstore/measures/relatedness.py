"""The measures of WordNet::Similarity that reach across parts of speech by links and by vectors."""

from .operators import Number
from .registry import Engine, measure

CHAINS = Engine(
    "chain", "wordnet", "lexstore.wordnet.chain_scorer:ChainScorer", seconds_a_pair=0.05
)
GLOSS_VECTORS = Engine(
    "gloss_vector",
    "wordnet",
    "lexstore.spaces.gloss_vectors:GlossVectorScorer",
    optional_kinds=("space",),
    needs_a_space=True,
    seconds_a_pair=0.1,
)

STRONG = 16
FEWEST_LINKS, MOST_LINKS = 2, 5
_PARTS = ("member", "part", "substance")
DIRECTIONS = {
    "U": ("hypernym", "instance_hypernym", *(f"mero_{part}" for part in _PARTS)),
    "D": ("hyponym", "instance_hyponym", "entails", "causes", *(f"holo_{x}" for x in _PARTS)),
    "H": ("also", "antonym", "attribute", "pertainym", "similar"),
}
# The allowed paths, by their runs of upward, downward and horizontal links.
SHAPES = ("U", "D", "H", "UD", "UH", "DH", "HD", "UHD")
# A path's shape so far, a further link's direction, and the shape that results.
MOVES = [
    (shape, direction, after)
    for shape in ("", *SHAPES)
    for direction in DIRECTIONS
    if (after := shape.removesuffix(direction) + direction) in SHAPES
]
# `nearest` ranks the query's relatives, and so many synsets whose definitions share the most words.
GLOSS_CANDIDATES = 100


@measure(CHAINS, range=(0, STRONG), symmetric=False, is_slow=True)
def hso(links_and_turns: Number) -> Number:
    """A short path with few turns, or 16 for a strong relation (Hirst and St-Onge 1998)."""
    return 8 - links_and_turns


@measure(GLOSS_VECTORS, range=(-1, 1), is_slow=True)
def gloss_vector(cosine: Number) -> Number:
    """The cosine of extended glosses, as sums of a space's rows (Patwardhan and Pedersen 2006)."""
    return cosine

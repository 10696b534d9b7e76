"""Paraphrases, typed neighbours, overlap and proofreading: their time and their quality."""

from harness import LEXSTORE, duration, process
from lexstore.evaluation.relations import evaluate_patterns, evaluate_placement
from lexstore.evaluation.texts import evaluate_overlap, evaluate_proofreading

# Twenty patterns, chosen before any run, and the paraphrases among their first ten that were
# judged right: one usually entails the other, with the same X and Y. Model-labelled.
RIGHT = {
    "write": "Y written by X; Y by X; X's Y; X compose Y",
    "found": "Y founded by X; X establish Y; X set up Y; X is founder of Y; Y established by X; "
    "X build Y",
    "defeat": "Y defeated by X; Y lose to X; X fight Y",
    "cause": "Y caused by X; X lead to Y; X result in Y; Y result from X; X contribute to Y",
    "contain": "Y found in X; X consist of Y; X have Y; X composed of Y",
    "marry": "X's marriage to Y; X is married to Y",
    "build": "Y built by X; X construct Y; X establish Y",
    "discover": "Y discovered by X; X find Y; X identify Y",
    "kill": "Y killed by X; Y killed in X; X destroy Y; Y die of X",
    "invade": "Y invaded by X; X conquer Y; X's invasion of Y; Y occupied by X; X occupy Y; "
    "Y conquered by X",
    "produce": "Y produced by X; X create Y; X cause Y; X generate Y",
    "eat": "X feed on Y; X consume Y; Y eaten by X; X prey on Y",
    "win": "X receive Y; X gain Y; X awarded Y",
    "become": "X serve as Y",
    "use": "Y used by X; Y used in X",
    "lead": "Y led by X; Y under X",
    "buy": "X own Y; X purchase Y; sell Y to X; X acquire Y; Y owned by X; Y sold to X; "
    "Y purchased by X",
    "is capital of": "X is city in Y; X is Y's city; X become capital of Y; X is city of Y; "
    "X is Y's capital; X is one of city in Y; X is seat of Y",
    "born in": "",
    "die of": "X die from Y; X diagnosed with Y; X contract Y; X suffer from Y; X suffer Y; "
    "Y kill X",
}
MEASURES = ["walk", "blend", "cosine", "extended_lesk", "path", "wup", "lch", "res", "lin", "jcn"]


def run(bench):
    _parsed(bench)
    _texts(bench)


def _parsed(bench):
    store, files = bench.store, sorted((bench.data / "corpora").glob("wikispeedia-parsed-*"))
    space = process([LEXSTORE, "load", "space", "bench-deps", *files, "--context", "dependency"])[0]
    build = ["build", "thesaurus", "bench-similar", "--from", "bench-deps", "-m", "lin_features"]
    peer = space + process([LEXSTORE, *build])[0]
    ours = process([LEXSTORE, "load", "paraphrases", "bench-rules", *files])[0]
    bench.times("`load paraphrases`", ours, "the space and its thesaurus", peer, 0.5)
    marks = [
        rule.paraphrase in right.split("; ")
        for words, right in RIGHT.items()
        for rule in store.paraphrases(f"X {words} Y", "bench-rules", 10)
    ]
    bench.report("paraphrases, precision at 10", f"{sum(marks) / len(marks):.2f}")
    elapsed = process([LEXSTORE, "load", "patterns", "bench-patterns", *files])[0]
    bench.report("`load patterns`", duration(elapsed))
    for once, twice in zip(
        *(sorted(evaluate_patterns(store, "bench-patterns", min_count=n)) for n in (1, 2)),
        strict=True,
    ):
        figures = f"{once.precision:.2f} of {once.pairs:,} pairs; seen twice, {twice.precision:.2f}"
        bench.report(f"precision of {once.pattern}", figures)
    for method, _, *shares in evaluate_placement(store, "bench-similar"):
        bench.report(f"placement by {method}", ", ".join(f"{share:.2f}" for share in shares))


def _texts(bench):
    elapsed, memory = process([LEXSTORE, "overlap", "nltk:reuters"])
    bench.report("`overlap`, Reuters", f"{duration(elapsed)}, {memory:.0f} MB")
    for rate in (0.5, 0.8):
        for row in evaluate_overlap(bench.store, "nltk:reuters", ["blend", "path"], rate=rate):
            bench.report(f"copies traced, {rate:.0%} reworded, {row.method}", f"{row.found:.2f}")
    for row in evaluate_proofreading(bench.store, "nltk:brown", MEASURES, documents=25):
        figures = f"P {row.precision:.2f}, R {row.recall:.2f}, {row.false_alarms:.1f} false alarms"
        bench.report(f"`proofread`, {row.measure}", figures)

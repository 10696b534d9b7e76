"""First use, loading wordnets and counting concepts, each as a whole process."""

import sys

from harness import LEXSTORE, duration, process

WN_ADD = """
import sys, wn
wn.config.data_directory = sys.argv[1]
wn.add(sys.argv[2], progress_handler=None)
"""
NLTK_IC = "from nltk.corpus import brown, wordnet; wordnet.ic(brown, False, 1.0)"


def run(bench):
    # Nothing is at hand: no NLTK data, no download, no compiled kernel.
    folders = ("LEXSTORE_HOME", "NLTK_DATA", "XDG_CACHE_HOME", "LEXSTORE_CACHE", "NUMBA_CACHE_DIR")
    fresh = {name: str(bench.scratch / f"first-{name}") for name in folders}
    try:
        elapsed, _ = process([LEXSTORE, "similarity", "car", "bicycle"], **fresh)
    finally:
        process([LEXSTORE, "server", "stop"], **fresh)
    bench.report("first use, with the download", duration(elapsed))

    lmf = bench.data / "wordnet/lmf/english-wordnet-2024.xml.gz"
    ours, _ = process([LEXSTORE, "load", "wordnet", "bench-oewn", lmf, "--replace"])
    peer, _ = process([sys.executable, "-c", WN_ADD, bench.scratch, lmf])
    bench.times("`load wordnet`, Open English WordNet 2024", ours, "`wn.add`", peer)

    ours, _ = process([LEXSTORE, "load", "counts", "bench-counts", "nltk:brown", "--replace"])
    peer, _ = process([sys.executable, "-c", NLTK_IC])
    bench.times("`load counts`, Brown", ours, "NLTK `ic()`", peer)

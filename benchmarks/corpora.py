"""The Wikispeedia corpus in the forms that the benchmarks of spaces read, unpacked once a run."""

import lzma
import re
import tarfile
from pathlib import Path

from harness import Bench


def tokens_file(bench: Bench) -> Path:
    """The articles' words in lower case, a paragraph a line: 14 million tokens."""
    path = bench.scratch / "wikispeedia.tokens"
    if not path.exists():
        archive = bench.data / "corpora/wikispeedia_articles_plaintext.tar.xz"
        with tarfile.open(archive, "r|xz") as articles, path.open("w") as out:
            for member in filter(tarfile.TarInfo.isfile, articles):
                for paragraph in articles.extractfile(member).read().decode().lower().split("\n\n"):
                    print(" ".join(re.findall(r"[^\W\d_]+", paragraph)), file=out)
    return path


def parsed_file(bench: Bench) -> Path:
    """The first half of the parsed articles: 7 million tokens of CoNLL-U."""
    path = bench.scratch / "wikispeedia.conllu"
    if not path.exists():
        packed = bench.data / "corpora/wikispeedia-parsed-1.conllu.xz"
        path.write_bytes(lzma.decompress(packed.read_bytes()))
    return path

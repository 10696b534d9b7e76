"""Runs benchmarks on a new embedded store, and prints a Markdown table for each.

python benchmarks/run.py DATA_FOLDER [NAME...]
"""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import lexstore
from harness import Bench
from lexstore.storage.database.embedded import EmbeddedServer


def main(data: Path, names: list[str]) -> None:
    available = sorted(file.stem[6:] for file in Path(__file__).parent.glob("bench_*.py"))
    if unknown := set(names) - set(available):
        sys.exit(f"Unknown benchmark {', '.join(unknown)}. Choose from: {', '.join(available)}.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.pop("LEXSTORE_URL", None)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["LEXSTORE_CACHE"] = str(scratch / "cache")
        os.environ.update(LEXSTORE_HOME=str(scratch / "home"), NLTK_DATA=str(data / "nltk_data"))
        try:
            for name in names or available:
                print(f"\n## {name}\n\n| Work | lexstore | Peer | Ratio | Target |\n{'|---' * 5}|")
                with lexstore.connect() as store:
                    import_module(f"bench_{name}").run(Bench(data, store, scratch))
        finally:
            EmbeddedServer(scratch / "home").stop()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])

"""Helpers that tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("LEXSTORE_DATA", ROOT.parent / "shared" / "data")).resolve()

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs the data sets in LEXSTORE_DATA")


def run_lexstore(*arguments, url=None, env=None, **options):
    """Run the command in a process of its own."""
    environment = {**os.environ, **({"LEXSTORE_URL": url} if url else {}), **(env or {})}
    command = [sys.executable, "-P", "-m", "lexstore", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, **options)


def sql_scores(store, a, b, measure, model=None, pos=None, lang=None, exact=False):
    """What `lex.similarities` answers, with NaN for NULL."""
    rows = store.sql(
        "SELECT score FROM lex.similarities(%s, %s, %s, %s, %s, %s, exact => %s) ORDER BY i",
        [list(a), list(b), measure, model, pos, lang, exact],
    )
    return [float("nan") if score is None else score for (score,) in rows]


def memory_scores(store, a, b, measure, model=None, **options):
    """What the compiled kernels answer. Without `preload`, a small batch would go to SQL."""
    store.preload(measure, model, **options)
    return store.similarities(a, b, measure, model, **options)

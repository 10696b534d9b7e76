import math
import random
from itertools import product
from urllib.parse import quote

import numpy as np
import pytest

from lexstore import BadFile
from lexstore.loaders.links import load_links
from support import memory_scores, sql_scores
from support.spaces import compile_only_for

PAGES = ["Zürich", "null", "C++", "50%Effort", *(f"Page_{n}" for n in range(8))]
LINKS = [tuple(random.Random(seed).choices(PAGES, k=2)) for seed in range(45)]


def link_overlap(a, b):
    x, y = ({t if s == page else s for s, t in LINKS if page in (s, t)} for page in (a, b))
    return 2 * len(x & y) / (len(x) + len(y))


def milne_witten(a, b):
    x, y = sorted(({s for s, t in LINKS if t == page} for page in (a, b)), key=len)
    return len(x & y) and max(1 - math.log(len(y) / len(x & y)) / math.log(len(PAGES) / len(x)), 0)


@pytest.mark.parametrize("reference", [link_overlap, milne_witten])
def test_measures_equal_their_definitions(store, tmp_path, reference, monkeypatch):
    measure, file = reference.__name__, tmp_path / "links.tsv"
    compile_only_for(measure, monkeypatch)
    file.write_text(
        "# FORMAT:  source  target\n\n" + "".join(f"{quote(s)}\t{t}\n" for s, t in LINKS)
    )
    assert load_links(store, "links", file).details["links"] == len(set(LINKS))
    a, b = zip(*product(PAGES, repeat=2), strict=True)
    for scores in (sql_scores, memory_scores):
        np.testing.assert_allclose(
            scores(store, a, b, measure), list(map(reference, a, b, strict=True)), atol=1e-12
        )
    assert store.explain("Z%C3%BCrich", "page 1", measure)[3:5] == ("Zürich", "Page_1")


def test_a_missing_title_names_its_line(store, tmp_path):
    (tmp_path / "links.csv").write_text("Source,Target\na,b\nb,c\nc,\n")
    with pytest.raises(BadFile, match="line 4: a title needs"):
        load_links(store, "links", tmp_path / "links.csv")

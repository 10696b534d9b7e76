import csv
import io
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect, sync_playwright

import lexstore
from lexstore.evaluation.ratings import evaluate_ratings
from lexstore.interfaces.web.app import create_app
from lexstore.loaders.paraphrases import load_paraphrases
from support import ROOT, run_lexstore
from support.wordnets import load_toy

MARKUP = "=<img src=x onerror=alert(1)> \"ёж\" & 'co' 100%s"
TOKEN = "0123456789abcdef"


@pytest.fixture(scope="module")
def store(module_starter, tmp_path_factory):
    synsets = {"00000001-n": (["top"], [], "all"), "00000002-n": ([MARKUP], ["00000001-n"], MARKUP)}
    load_toy(module_starter, tmp_path_factory.mktemp("toy"), synsets=synsets)
    examples = ROOT / "tests/docs/examples"
    evaluate_ratings(module_starter, examples / "ratings.csv", ["path", "jcn"], save="run")
    load_paraphrases(module_starter, "rules", examples / "parsed.conllu", min_count=1)
    return module_starter


@pytest.fixture(scope="module")
def client(store):
    command = [sys.executable, "-P", "-m", "lexstore", "serve", "--port", "0"]
    environment = os.environ | {"LEXSTORE_URL": store.database.server.url}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def page(client):
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except BrowserError:
            if os.environ.get("LEXSTORE_TEST_BROWSER"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        page, faults = browser.new_page(base_url=str(client.base_url)), []
        page.set_default_timeout(40_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        yield page
        browser.close()
        assert faults == []


def test_search_by_keyboard_and_click_through(page, store):
    page.goto("/")
    page.get_by_label("Word or synset").press_sequentially("violi")
    expect(page.locator("#suggestions option").first).to_have_attribute("value", "violin")
    page.keyboard.type("n\n")
    page.wait_for_selector("#neighbors")
    nearest = store.nearest("violin", "cosine")
    assert page.locator("#neighbors td.number").all_inner_texts() == [
        f"{s:.3f}" for _, s in nearest
    ]
    (path,) = store.wordnet().synset("violin.n.01").hypernym_paths()
    assert page.locator("#hierarchy text").all_text_contents() == list(map(str, path))
    page.locator("#hierarchy a").nth(-2).click()
    expect(page.locator(".sense p").first).to_have_text(path[-2].definition)


def test_compare_shows_the_scores_and_code_that_gives_them(page, store):
    page.goto("/compare?a=hill&b=coast&words=car,bus,xyzzy&measure=wup")
    cells = (
        page.locator(f"#scores {cell}").all_inner_texts() for cell in ("th[scope]", "td.number")
    )
    for measure, score in zip(*cells, strict=True):
        assert score == f"{store.similarity('hill', 'coast', measure.split()[0]):.4f}"
    ic = store.sql("SELECT lex.ic('hill.n.01')")[0][0]
    assert f"hill.n.01 IC {ic:.1f}" in page.locator("#paths text").all_text_contents()
    assert page.locator(".heat td a").all_inner_texts()[1:3] == [
        f"{store.similarity('car', 'bus', 'wup'):.2f}",
        "–",
    ]


@pytest.mark.parametrize(
    "address",
    [
        "word?word=bass",
        "compare?a=hill&b=it's&words=a,b",
        "text?text=A fresh bass.",
        "paraphrases?pattern=X wrote Y",
        "models",
    ],
)
def test_each_page_fits_a_phone_and_its_code_runs(page, store, client, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("pre.sql").count() > 0
    for statement in page.locator("pre.sql").all_text_contents():
        assert store.sql(statement)
    for program in page.locator("pre.python").all_text_contents():
        exec(program, {"store": store})
    for link in page.get_by_role("link", name="CSV").all():
        assert len(client.get(link.get_attribute("href")).text.splitlines()) > 1


def test_text_shows_each_words_sense(page, store):
    page.goto("/text")
    page.get_by_label("Passage").fill(text := "A <b>bass</b> swam in the lake")
    page.get_by_role("button").click()
    expect(page.locator(".passage")).to_have_text(text, timeout=60_000)
    shown = page.locator("#senses td:nth-child(2)").all_inner_texts()
    assert shown == [sense.synset for sense in store.disambiguate(text)]


def test_markup_stays_text_in_pages_and_downloads(page, client):
    page.goto("/word?word=top&model=toy")
    page.locator(".sense dd a").click()
    assert page.locator(".sense p").inner_text() == MARKUP and page.locator("img").count() == 0
    download = client.get("/api/lookup", params={"word": MARKUP, "model": "toy", "format": "csv"})
    (row,) = csv.DictReader(io.StringIO(download.content.decode("utf-8-sig")))
    assert row["definition"] == f"'{MARKUP}"


def test_the_api_answers_as_python_does(client, store):
    def score(a, b, measure):
        return client.get("/api/similarity", params={"a": a, "b": b, "measure": measure}).json()[
            "score"
        ]

    assert score("car", "bicycle", "lin") == store.similarity("car", "bicycle", "lin")
    assert (score("car", "auto", "jcn"), score("car", "xyzzy", "lin")) == ("Infinity", None)
    batch = client.post(
        "/api/similarities", json={"a": ["car", None], "b": ["auto", "x"], "measure": "path"}
    )
    assert batch.json() == {"scores": [1, None], "model": "pwn30"}
    assert client.get("/api/explain?a=hill&b=coast&measure=lin").json()["sense_a"] == "hill.n.01"
    assert (
        "/api/nearest" in client.get("/openapi.json").json()["paths"]
        and "/api/nearest" in client.get("/docs").text
    )


@pytest.mark.parametrize(
    ("address", "status", "reason"),
    [
        ("nearest?word=car&measure=lin&k=201", 422, "k: Input should be less than or equal to 200"),
        ("nearest?word=car&measure=lin&modle=x", 422, "Choose from: format, word"),
        ("similarity?a=car&b=bus&measure=linn", 404, "Choose from: blend"),
        ("similarity?a=car&measure=lin", 422, "b: Field required"),
        ("lookup?word=%00", 422, "word: "),
        pytest.param("disambiguate?text=" + "a" * 20_001, 422, "at most 20000", id="text"),
        pytest.param("matrix?measure=lin" + "&rows=a" * 101, 422, "at most 100", id="rows"),
    ],
)
def test_a_request_past_a_limit_gets_a_reason(client, address, status, reason):
    response = client.get(f"/api/{address}")
    assert response.status_code == status and reason in response.json()["error"]


def test_large_bodies_and_other_hosts_are_refused(client):
    pairs = {"a": ["a"] * 10_001, "b": ["a"] * 10_001, "measure": "lin"}
    assert client.post("/api/similarities", json=pairs).status_code == 422
    assert client.post("/api/similarities", content=b" " * 2_000_001).status_code == 413
    assert client.get("/api/models", headers={"Host": "other.example"}).status_code == 400


def test_other_addresses_need_a_token(store):
    refused = run_lexstore("serve", "--host", "0.0.0.0", url=store.database.server.url, timeout=60)
    assert "LEXSTORE_TOKEN" in refused.stderr
    client = TestClient(create_app(store, TOKEN, ["testserver"]))
    assert [client.get(path).status_code for path in ("/", "/api/models?token=wrong")] == [401, 401]
    assert client.get("/api/models", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
    assert str(client.get(f"/word?word=bass&token={TOKEN}").url).endswith("/word?word=bass")
    assert client.get("/models").is_success


def test_a_database_that_is_down_gives_503_until_it_is_back(databases, empty_template):
    name = databases.create(empty_template)
    with lexstore.connect(databases.url(name)) as store:
        client = TestClient(create_app(store, hosts=["testserver"]))
        assert "lexstore init" in client.get("/word?word=bass").text
        assert "lexstore load paraphrases" in client.get("/paraphrases").text
        databases.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        databases.execute(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        assert [client.get(path).status_code for path in ("/models", "/api/models")] == [503, 503]
        databases.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert client.get("/api/models").json() == []

"""The explorer: each page, and the API under 50 clients beside an empty route."""

import asyncio
import random
import socket
import subprocess
import sys
import time
from urllib.parse import urlencode

import httpx

from harness import duration, seconds

CLIENTS, SECONDS = 50, 6
SERVER = """
import socket, sys, uvicorn, lexstore
from lexstore.interfaces.web.app import create_app
app = create_app(lexstore.connect())
@app.get("/empty")
async def empty(): return {}
listener = socket.socket(fileno=int(sys.argv[1]))
uvicorn.Server(uvicorn.Config(app, http="h11", log_level="warning")).run([listener])
"""
PAGES = [
    "word?word=violin",
    "word?word=run",
    "compare?a=hill&b=coast",
    "compare?words=car,bus,bicycle,violin,cello,tea",
    "text?text=I caught a bass in the lake",
    "paraphrases?pattern=X write Y",
    "models",
    "api/suggest?prefix=co",
]


def run(bench):
    words = random.Random(0).sample(bench.store.wordnet().words("n"), 2000)
    pairs = zip(words[::2], words[1::2], strict=True)
    paths = [f"/api/similarity?{urlencode({'a': a, 'b': b, 'measure': 'lin'})}" for a, b in pairs]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, command = (
            listener.getsockname()[1],
            [sys.executable, "-c", SERVER, str(listener.fileno())],
        )
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                with httpx.Client(
                    base_url=f"http://127.0.0.1:{port}", timeout=99, trust_env=False
                ) as client:
                    client.get("empty")
                    for page in PAGES:
                        _page(bench, client, page)
                *_, ours, empty = (
                    asyncio.run(_rate(port, each)) for each in (paths, paths, ["/empty"])
                )
                bench.rates(
                    f"`/api/similarity`, {CLIENTS} clients", ours, "an empty route", empty, 0.5
                )
            finally:
                server.terminate()


def _page(bench, client, page):
    first, later = (seconds(lambda: client.get(page).raise_for_status(), n) for n in (1, 5))
    bench.report(f"`/{page}`", f"{duration(later)}; the first time, {duration(first)}")


async def _rate(port, paths):
    """A bare client, since any library's would be slower than the server."""
    deadline = time.perf_counter() + SECONDS

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        answers = 0
        while time.perf_counter() < deadline:
            writer.write(f"GET {random.choice(paths)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200")
            await reader.readuntil(b"}")
            answers += 1
        writer.close()
        return answers

    return sum(await asyncio.gather(*(client() for _ in range(CLIENTS)))) / SECONDS

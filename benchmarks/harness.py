"""Times lexstore beside a peer in the same run, and prints the ratio."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import lexstore

LEXSTORE = str(Path(sys.executable).with_name("lexstore"))


@dataclass
class Bench:
    """What each benchmark's `run` receives: the data sets, a new store and a scratch folder."""

    data: Path
    store: lexstore.Store
    scratch: Path

    def report(
        self, work: str, ours: str, peer: str = "", ratio: float | None = None, target: float = 0
    ) -> None:
        """Print one row. `ratio` is how many times better than the peer lexstore is."""
        shown = "" if ratio is None else f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.2f}×"
        verdict = f"{target:.3g}×{'' if (ratio or 0) >= target else ', missed'}" if target else ""
        print(f"| {work} | {ours} | {peer} | {shown} | {verdict} |", flush=True)

    def times(self, work: str, ours: float, peer_name: str, peer: float, target: float = 2) -> None:
        """Report two durations in seconds."""
        self.report(work, duration(ours), f"{peer_name}: {duration(peer)}", peer / ours, target)

    def rates(self, work: str, ours: float, peer_name: str, peer: float, target: float = 2) -> None:
        """Report two rates a second."""
        self.report(work, rate(ours), f"{peer_name}: {rate(peer)}", ours / peer, target)


def seconds(work: Callable[[], object], repeat: int = 3) -> float:
    """The shortest of several runs, so that caches are warm for lexstore and peers alike."""
    durations = []
    for _ in range(repeat):
        started = time.perf_counter()
        work()
        durations.append(time.perf_counter() - started)
    return min(durations)


def process(command: Sequence[object], **environment: str) -> tuple[float, float]:
    """Run a whole process. Returns its seconds and its peak memory in MB."""
    # A child's peak counts its parent's memory at the fork, so a small process starts it.
    launcher = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - started,"
        " resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", launcher, *map(str, command)], env=os.environ | environment
    )
    elapsed, megabytes = map(float, output.split())
    return elapsed, megabytes


def duration(elapsed: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if elapsed >= size:
            return f"{elapsed / size:.3g} {unit}"
    return f"{elapsed * 1e6:.3g} µs"


def rate(per_second: float) -> str:
    for unit, size in (("M", 1e6), ("k", 1e3)):
        if per_second >= size:
            return f"{per_second / size:.3g}{unit}/s"
    return f"{per_second:.3g}/s"

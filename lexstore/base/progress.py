"""Progress bars for long work, on standard error and only where a person is watching."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

Advance = Callable[[float], None]

_display: ContextVar["Progress | None"] = ContextVar("display", default=None)


_SECONDS_BEFORE_AN_ESTIMATE = 15


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Advance]:
    """Show a bar while the block runs, and yield the function that moves it. Tasks may nest."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda _: None
        return
    with ExitStack() as stack:
        display = _display.get() or stack.enter_context(_new_display())
        bar = display.add_task(description, total=total)
        stack.callback(display.remove_task, bar)
        yield lambda amount: display.advance(bar, amount)


@contextmanager
def estimated(description: str, total: float) -> Iterator[Advance]:
    """A task that may take minutes. If so, it says how many, and again as each quarter is done."""
    started, done, next_share = time.monotonic(), 0.0, 0.0

    with task(description, total) as move_bar:

        def advance(amount: float) -> None:
            nonlocal done, next_share
            move_bar(amount)
            done += amount
            elapsed, share = time.monotonic() - started, done / max(total, 1)
            if elapsed > _SECONDS_BEFORE_AN_ESTIMATE and share > next_share:
                next_share = share + 0.25
                if (minutes := round(elapsed * (1 - share) / share / 60)) > 0:
                    left = counted(minutes, "minutes")
                    say(f"{description}: {share:.0%} done, about {left} left.")

        yield advance


def say(message: str) -> None:
    """Tell the user of something that they did not ask for and should know."""
    print(message, file=sys.stderr, flush=True)


def counted(number: int, plural: str) -> str:
    """`2,048 words`, or `1 word`."""
    return f"{number:,} {plural.removesuffix('s') if number == 1 else plural}"


@contextmanager
def _new_display() -> Iterator["Progress"]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        token = _display.set(display)
        try:
            yield display
        finally:
            _display.reset(token)

"""Results on standard output; messages and progress on standard error."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, TextIO

from boxsolve.core.limits import Progress
from boxsolve.core.terminal import harmless, paint, unpainted

if TYPE_CHECKING:
    from rich import progress

_LOG_SECONDS = 10.0
_REDRAW_SECONDS = 0.05
_flushed_at = 0.0


def emit(text: str) -> None:
    """Print a result. Pass users' text through `harmless` first."""
    global _flushed_at
    sys.stdout.write((text if _shows_colour(sys.stdout) else unpainted(text)) + "\n")
    # Flushing every line would slow a large pack, and never flushing would hide a slow one.
    if (now := time.monotonic()) - _flushed_at > _REDRAW_SECONDS:
        sys.stdout.flush()
        _flushed_at = now


def say(text: str) -> None:
    """Print a message."""
    with suppress(OSError):  # this is found out again when the results are flushed at the end
        sys.stdout.flush()
    with suppress(OSError):  # a message that is lost changes no result, and so no exit status
        print(text if _shows_colour(sys.stderr) else unpainted(text), file=sys.stderr, flush=True)


@cache
def mention(wait: str) -> None:
    """Tell someone at a terminal, once, what they are waiting for."""
    if sys.stderr.isatty():
        say(paint(wait, "dim"))


def warn(text: str) -> None:
    """Print a warning, which may quote a user's text."""
    say(f"{paint('warning:', 'yellow')} {harmless(text)}")


def complain(text: str) -> None:
    """Print an error, which may quote a user's text."""
    say(f"{paint('error:', 'red')} {harmless(text)}")


@cache
def _shows_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar with the time left. Where there is no terminal, a line every ten seconds."""
    if not sys.stderr.isatty():
        yield _progress_log(label)
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task(label, total=None)
    drawn_at = 0.0

    def update(done: int, total: int | None) -> None:
        nonlocal drawn_at
        if (now := time.monotonic()) - drawn_at > _REDRAW_SECONDS:
            bar.update(task, completed=done, total=total)
            drawn_at = now

    _tickers.append(ticker := _Ticker(bar))
    ticker.start()
    try:
        yield update
    finally:
        _tickers.pop().stop()


class _Ticker:
    """Redraws a bar on a thread that can be ended, since a fork would copy the locks it holds."""

    def __init__(self, bar: "progress.Progress") -> None:
        self._bar = bar

    def start(self) -> None:
        self._bar.start()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._tick, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._bar.stop()

    def _tick(self) -> None:
        while not self._stopped.wait(2 * _REDRAW_SECONDS):
            self._bar.refresh()


_tickers: list[_Ticker] = []


def _pause() -> None:
    for ticker in reversed(_tickers):
        ticker.stop()


def _resume() -> None:
    for ticker in _tickers:
        ticker.start()


if sys.platform != "win32":
    os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_tickers.clear)


def _progress_log(label: str) -> Progress:
    began = logged_at = time.monotonic()

    def update(done: int, total: int | None) -> None:
        nonlocal logged_at
        if (now := time.monotonic()) - logged_at > _LOG_SECONDS:
            logged_at = now
            rest = ""
            if total and done:
                rest = f" of {total:,}, about {(now - began) * (total - done) / done:,.0f} s left"
            say(f"{label}: {done:,}{rest}")

    return update

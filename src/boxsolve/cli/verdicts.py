"""A result as `verify` and `solve` print it."""

from textwrap import indent
from typing import cast

from msgspec.json import encode as encode_json
from msgspec.json import format as format_json

from boxsolve.blackbox.display import terminal as boxes
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import EngineRun, Result
from boxsolve.core.terminal import harmless, paint
from boxsolve.nucleus.display import terminal as chambers
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.reading.json_text import json_line

_STATUS_STYLES = {0: "green", 3: "yellow"}


def title(puzzle: Puzzle, place: str | None = None) -> str:
    """The puzzle's name, or else where it came from or its id; and its game and size."""
    return f"{paint(harmless(puzzle.name or place or puzzle.id), 'bold')} ({puzzle.summary})"


def drawn(puzzle: Puzzle) -> str:
    """The puzzle as the player sees it."""
    return boxes.draw(puzzle) if isinstance(puzzle, Box) else chambers.draw(cast(Chamber, puzzle))


def headline(result: Result) -> str:
    """A result's answer in a few words."""
    if isinstance(result, BoxResult):
        return boxes.headline(result)
    return chambers.headline(cast(ChamberResult, result))


def details(result: Result) -> str:
    """A result's evidence, drawn."""
    if isinstance(result, BoxResult):
        return boxes.details(result)
    return chambers.details(cast(ChamberResult, result))


def written(
    result: Result, place: str | None = None, *, as_json: bool, in_full: bool, stats: bool
) -> str:
    """A line of JSON; or a line of text, followed `in_full` by the evidence."""
    if as_json:
        return as_line(result.to_json())
    verdict = paint(result.verdict, _STATUS_STYLES.get(result.verdict.exit_status, "red"))
    answer = ", ".join(filter(None, [verdict, headline(result)]))
    notes = [f"Note: {harmless(note)}." for note in result.notes]
    if result.certificate:
        notes.append(f"Certificate: {harmless(result.certificate)}")
    runs = result.engines + result.unfinished if stats else ()
    notes += [_statistics(run) for run in runs]
    if in_full:
        timed = " and ".join(f"{run.title} ({_duration(run.seconds)})" for run in result.engines)
        proofs = [f"{run.name} proved {run.proved}." for run in result.engines if run.proved]
        credits = [paint(line, "dim") for line in (f"By {timed}.", *proofs) if timed]
        lines = [answer, details(result), *notes, *credits]
        return "\n".join(
            [title(result.puzzle, place), *(indent(line, "  ") for line in lines if line)]
        )
    names = ", ".join([run.name for run in result.engines])
    label = harmless(result.puzzle.name or place or result.puzzle.id)
    first = f"{label}: {answer}" + (names and paint(f" [{names}]", "dim"))
    return "\n  ".join([first, *notes])


def as_line(data: dict[str, object]) -> str:
    """`json_line`, several times as quick on a result, whose numbers are all finite and plain."""
    if (line := format_json(encode_json(data), indent=0)).isascii():
        return line.decode()
    return json_line(data)


def logs(result: Result) -> str:
    """The engines' logs, which are messages and not results."""
    return "".join([run.log for run in result.engines + result.unfinished])


def _duration(seconds: float) -> str:
    return (
        f"{seconds:.1f} s"
        if seconds >= 1
        else f"{seconds * 1000:.{0 if seconds > 0.01 else 1}f} ms"
    )


def _statistics(run: EngineRun) -> str:
    figures = ", ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in run.statistics.items()
    )
    return f"{run.name}: {figures}"

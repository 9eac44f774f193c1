"""What goes to a worker, and what comes back to be stored."""

from typing import TYPE_CHECKING, NamedTuple

from boxsolve.core.errors import BoxsolveError
from boxsolve.core.verdict import Verdict

if TYPE_CHECKING:
    from boxsolve.jobs.load import RawPuzzle

OK, TIMEOUT, ERROR, CRASHED, DISAGREEMENT = STATUSES = (
    "ok",
    "timeout",
    "error",
    "crashed",
    "disagreement",
)

BETWEEN_ANSWERS = "|"
"""What parts the summary in a `claim_detail` from each of the answers after it."""

NO_PAR = 2**62
"""The `claim_least` of a chamber that no plan wins."""

TrialKey = tuple[int, int, int, int]
"""A trial's source, the board's number in it, its configuration and its repeat."""

Board = tuple[int, int, str, str | None, int | None, str, str]
"""A row of the `boards` table."""


class Crash(BoxsolveError):
    """A program that a trial started has died. The trial's status is `crashed`."""


class Row(NamedTuple):
    """A row of the `trials` table, but for its session."""

    source: int
    number: int
    configuration: int
    repeat: int
    status: str
    verdict: str | None
    message: str | None
    seconds: float | None = None
    cpu_seconds: float | None = None
    puzzle_id: str | None = None
    puzzle_json: str | None = None
    findings_json: str = "{}"
    statistics_json: str = "{}"
    claim_least: int | None = None
    claim_most: int | None = None
    claim_detail: str | None = None
    host: str = ""


Assignment = tuple[TrialKey, "RawPuzzle | str | None", Row | None]
"""A trial to run, its board, and perhaps its crash.

The board is a file's record, stored JSON, or None for one yet to be drawn. A trial that crashed is
not run again: it is assigned once more only to add its puzzle to its row.
"""


class Done(NamedTuple):
    """A trial that has ended."""

    row: Row
    board: Board | None = None
    """Its board, unless that is stored already."""
    warnings: tuple[str, ...] = ()


class Ended(NamedTuple):
    """A batch that a worker has finished with."""

    ran: int
    seconds: float
    unrun: list[Assignment]
    """What it hands back, because it crashed or its trials turned out slow."""


def crashed(trial: Assignment, cause: str, seconds: float | None = None, host: str = "") -> Row:
    """The row of a trial that took its worker with it."""
    return Row(*trial[0], CRASHED, Verdict.UNKNOWN.value, cause, seconds, host=host)


def storable(text: str) -> str:
    """A text with "?" for each lone surrogate, which neither SQLite nor Parquet takes."""
    return text.encode(errors="replace").decode()

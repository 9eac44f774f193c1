"""What `generate` and `hardest` ask of a game, and what they get back.

*Effort* is work that is counted and never timed, so that a seed gives one pack on every machine.
Its unit is the nominal second, which is about a real one on a desktop core.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle

Style = tuple[tuple[str, Any], ...]
"""Options, as keywords and values, that make one of the kinds of puzzle in a varied pack."""

Variety = Mapping[str, tuple[Style, ...]]
"""For each grade, the styles that take turns."""


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """What every puzzle of one shape in a pack must be. Each game adds its own."""

    shape: Any
    grades: tuple[str, ...] = ()
    """Those that will do. With none, puzzles are not graded. A search is given at most one."""
    uniform: bool = False
    unchecked: bool = False
    time_limit: float
    effort_limit: float
    """The effort that one puzzle may take, which follows from the time limit."""

    @staticmethod
    def likeness(puzzle: Any) -> Hashable:
        """What a puzzle shares with any that a player would take for a repeat of it."""
        twin_id: str = puzzle.twin_id
        return twin_id


class Candidate(NamedTuple):
    """A puzzle that meets the requirements, and what was learnt of it on the way."""

    puzzle: Puzzle
    likeness: Hashable
    facts: dict[str, Any]
    searched: bool = False


@dataclass
class Batch:
    """What became of some boards: each is a `Candidate`, or the reason for rejecting it."""

    outcomes: list[Candidate | str] = field(default_factory=list)
    effort: float = 0.0
    nearest: tuple[float, str] | None = None
    """How far short a search fell, and that in words."""
    stopped: str | None = None
    """The limit that cut the batch short."""
    no_more: bool = False
    """Whether it is proved that no further board meets the requirements."""


Fill = Callable[[Any, Random, Allowance, Batch], None]
"""Fills a batch for some requirements. All that it does follows from the random numbers."""


class Maker(NamedTuple):
    """A game's ways of meeting some requirements, loaded so that no clock counts that."""

    draw: Fill
    """Judges some boards that are drawn evenly from the shape, or else designed."""
    search: Fill
    """Changes one board step by step until it meets the requirements, or gives it up."""
    drawing_effort: float
    """The effort without a new puzzle after which drawing gives way to search."""
    load_search: Callable[[], None] = lambda: None
    designs: bool = False
    """Whether `draw` has a solver propose the boards, and remembers them from batch to batch."""


@dataclass
class Leg:
    """What one walker did in one round of a search for records."""

    steps: int = 0
    last: Any = None
    best: Any = None
    record: Candidate | None = None
    """The best board as a puzzle that is proved fit, with the measure among its facts."""


Walk = Callable[[Any, float, int, Random, Allowance], Leg]
"""Anneals from a board, or with None a new one, at a heat, for some steps or while time lasts."""


def is_on(options: Mapping[str, Any], switch: str) -> bool:
    """A switch's value, which is false if it is left out."""
    value = options.get(switch)
    if value is not None and not isinstance(value, bool):
        raise InvalidInput(f"{switch} must be true or false, not {quoted(value)}")
    return bool(value)

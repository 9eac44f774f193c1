"""What a game supplies so that its puzzles can be handed to other programs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, LimitReached, not_one_of
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.formats.tokens import Warn
from boxsolve.workflows.judging import solve_or_raise

SUFFIXES = {
    "json": (".jsonl", ".json", ".ndjson"),
    "text": (".txt",),
    "tatham": (),
    "dimacs": (".cnf", ".dimacs"),
    "pddl": (".pddl",),
    "cpsat": (".pbtxt", ".textproto", ".pb", ".bin"),
}
"""Each format, with the file endings that stand for it. The first is the one that we give."""

LISTS = ("json", "text", "tatham")
"""The formats in which one file holds any number of puzzles."""

_MODELS = ("dimacs", "cpsat")


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """A format and its options, checked before any puzzle is read."""

    to: str
    solution: bool = False
    rival: bool = False
    horizon: int | None = None
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        if not isinstance(self.to, str) or self.to not in SUFFIXES:
            raise not_one_of("format", self.to, SUFFIXES)
        for option, given, formats in (
            ("solution", self.solution, LISTS),
            ("rival", self.rival, _MODELS),
            ("horizon", self.horizon is not None, _MODELS),
        ):
            if given and self.to not in formats:
                raise InvalidInput(f"--{option} goes with {', '.join(formats)}, not {self.to}")
        if self.rival and self.horizon is not None:
            raise InvalidInput("--rival sets the horizon itself, to one pulse less than par")


class Question(NamedTuple):
    """A formula, what it means for it to be satisfiable, and the variables that give the answer."""

    formula: Any
    comments: list[str]
    names: dict[int, str]


class Exports(Protocol):
    """A game's `formats/exports` module."""

    @property
    def OWN_FORMATS(self) -> Mapping[str, Callable[[Any, Settings, Warn], list[str]]]:
        """The formats of this game alone. Each gives a puzzle's files, in the order of use."""

    def answered(
        self, puzzle: Any, settings: Settings, warn: Warn
    ) -> tuple[Puzzle, dict[str, str]]:
        """The puzzle with its key, and any more of its answer that a puzzle has no place for."""

    def question(self, puzzle: Any, request: ExportOptions, warn: Warn) -> Question:
        """The formula that DIMACS and CP-SAT files hold."""


def solved(puzzle: Puzzle, settings: Settings) -> Any:
    """A replayed result with a verdict, reached without the puzzle's key."""
    result = solve_or_raise(puzzle.without_key(), settings)
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(f"the answer is needed, and was not found ({'; '.join(result.notes)})")
    return result

"""What each game draws, and what is known of a puzzle that is to be printed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.drawing.paper import LEAST_TYPE
from boxsolve.drawing.shapes import Drawing
from boxsolve.games import game_named


class Plate(NamedTuple):
    """A board, in cells, with the words that go with it."""

    board: Drawing
    label_size: float
    """The size of the type that must be read on the board, in cells."""
    facts: str = ""
    """What the player is told, such as the atom count."""
    notes: tuple[str, ...] = ()
    """Such as rules that differ from the usual ones."""
    moves: str = ""
    """An answer that is written rather than drawn."""
    blanks: tuple[int, int] = (0, 0)
    """How many moves the player is to write down: at best, and at most."""

    def least_cell(self, least_type: float = LEAST_TYPE) -> float:
        """The smallest cell, in points, at which the board can be read."""
        return least_type / self.label_size


Legend = Sequence[tuple[Drawing, str]]
"""Symbols, each one cell high, and what they mean."""


class Picture(Protocol):
    """A game's `display/picture` module."""

    @property
    def RULES(self) -> tuple[str, ...]:
        """How to play, in a few paragraphs."""

    @property
    def TIPS(self) -> tuple[str, ...]:
        """How to go about solving. Each holds for every puzzle."""

    def question(self, puzzle: Any, result: Any | None, ruled: bool = False) -> Plate:
        """The puzzle as the player sees it. `result` adds what must be solved for, such as par."""

    def answers(self, result: Any, brief: bool) -> list[Plate]:
        """An answered result: one plate, or two that differ. A brief one repeats no given."""

    def storyboard(self, result: Any) -> list[Plate]:
        """An answered result at length: a leading plate, and frames that take it apart."""

    def example(self) -> Plate:
        """The rules at work."""

    def key(self, solution: bool) -> Legend:
        """The symbols of a puzzle, or of its answer."""

    def steps(self, puzzle: Any, steps: Sequence[Any]) -> Iterator[Plate]:
        """The start, and then each step of an explanation, with its tag as its facts."""

    def step_key(self) -> Legend:
        """The symbols of those steps."""

    @property
    def TAGS(self) -> Mapping[Any, str]:
        """What each of their tags means."""


_FAULTS = {
    Verdict.AMBIGUOUS: "Not fit to publish: it has more than one answer",
    Verdict.TRIVIAL: "Not fit to publish: it is won too soon",
    Verdict.IMPOSSIBLE: "Not fit to publish: it has no answer",
    Verdict.MISLABELLED: "Not fit to publish: its file claims a wrong answer",
    Verdict.UNKNOWN: "Not proved fit: a limit was reached first",
}


def fault_of(verdict: Verdict) -> str | None:
    """What is stamped on a puzzle with this verdict."""
    return None if verdict.fit else _FAULTS[verdict]


class Entry(NamedTuple):
    """A puzzle, and whatever has been worked out about it."""

    puzzle: Puzzle
    result: Result | None = None
    grade: str | None = None
    score: float | None = None
    warnings: tuple[str, ...] = ()
    nudges: tuple[str, ...] = ()
    """The first hint, in rising strength."""
    called: str = ""
    """How a warning refers to the puzzle."""

    @property
    def fault(self) -> str | None:
        """What is stamped on a puzzle that was solved and not found fit."""
        return None if self.result is None else fault_of(self.result.verdict)

    def plates(self, solution: bool, brief: bool = False) -> list[Plate]:
        """The answer, if it is wanted and there is one, and otherwise the question."""
        picture = game_named(self.puzzle.game).picture
        if solution and self.result is not None and self.result.answered:
            return picture.answers(self.result, brief)
        return [picture.question(self.puzzle, self.result)]

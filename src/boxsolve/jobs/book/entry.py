"""What is worked out about a puzzle that is to be drawn, and its game's pictures of it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from boxsolve.blackbox.display import picture as boxes
from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.explaining import Explanation
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.drawing.diagrams import Diagram, Guide
from boxsolve.jobs.explain import printed_hints
from boxsolve.jobs.grade import rate
from boxsolve.jobs.solve import solve_or_raise
from boxsolve.nucleus.display import picture as chambers
from boxsolve.nucleus.explain.steps import PulseStep
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult

_FAULTS = {
    Verdict.AMBIGUOUS: "Not fit to publish: it has more than one answer",
    Verdict.TRIVIAL: "Not fit to publish: it is won too soon",
    Verdict.IMPOSSIBLE: "Not fit to publish: it has no answer",
    Verdict.MISLABELLED: "Not fit to publish: its file claims a wrong answer",
    Verdict.UNKNOWN: "Not proved fit: a limit was reached first",
}


class Entry(NamedTuple):
    """A puzzle, and whatever has been worked out about it."""

    puzzle: Puzzle
    result: Result | None = None
    grade: str | None = None
    score: float | None = None
    warnings: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    """The printed hints, in rising strength."""
    called: str = ""
    """How a warning refers to the puzzle."""
    revealed: bool = False
    """Whether a picture shows its answer."""
    fault: str | None = None
    """What is stamped on a puzzle that was solved and not found fit."""

    @property
    def author(self) -> str:
        """Who made the puzzle, if its file says."""
        extra = self.puzzle.extra
        given = next((extra[name] for name in extra if name.lower() == "author"), None)
        names = given if isinstance(given, list) else [given]
        # A record in this place may hold an address, so only plain names are printed.
        return ", ".join(name.strip() for name in names if isinstance(name, str))

    def question(self, ruled: bool = False) -> Diagram:
        """The puzzle as the player sees it, with par where that is known."""
        if isinstance(self.puzzle, Box):
            return boxes.question(self.puzzle, ruled)
        assert isinstance(self.puzzle, Chamber) and isinstance(self.result, ChamberResult | None)
        return chambers.question(self.puzzle, self.result, ruled)

    def answers(self, brief: bool = False) -> list[Diagram]:
        """The answer, or two that differ, or the question if none is known."""
        if not (self.result and self.result.answered):
            return [self.question()]
        if isinstance(self.result, BoxResult):
            return boxes.answers(self.result, brief)
        assert isinstance(self.result, ChamberResult)
        return chambers.answers(self.result, brief)

    def storyboard(self) -> list[Diagram]:
        """A known answer at length: a leading diagram, and frames that take it apart."""
        if isinstance(self.result, BoxResult):
            return boxes.storyboard(self.result)
        assert isinstance(self.result, ChamberResult)
        return chambers.storyboard(self.result)


def solved_entry(
    given: Puzzle | Result, called: str, settings: Settings, *, graded: bool, hinted: bool
) -> Entry:
    """Solve a puzzle, unless its result is given, and find its grade and hints if wanted."""
    result = given if isinstance(given, Result) else solve_or_raise(given, settings)
    puzzle = given.puzzle if isinstance(given, Result) else given
    entry = Entry(puzzle, result, called=called, fault=fault_of(result.verdict))
    if entry.fault:
        warning = f"{called} is {result.verdict}, so it is stamped {entry.fault!r}"
        return entry._replace(warnings=("; ".join([warning, *result.notes]),))
    if graded:
        try:
            grade, score = rate(puzzle.without_key(), settings.allowance())
            entry = entry._replace(grade=grade, score=score)
        except LimitReached as limit:
            entry = entry._replace(warnings=(f"{called} has no grade: {limit}",))
    if hinted:
        try:
            entry = entry._replace(hints=printed_hints(puzzle, settings))
        except LimitReached as limit:
            entry = entry._replace(warnings=(*entry.warnings, f"{called} has no hints: {limit}"))
    return entry


def fault_of(verdict: Verdict) -> str | None:
    """What is stamped on a puzzle with this verdict."""
    return None if verdict.fit else _FAULTS[verdict]


def guide_to(puzzle: Puzzle) -> Guide:
    """The guide to a puzzle's game."""
    return boxes.guide() if isinstance(puzzle, Box) else chambers.guide()


def guides_to(entries: Iterable[Entry]) -> list[Guide]:
    """The guide to each game among the entries, in order of first appearance."""
    return list(map(guide_to, {entry.puzzle.game: entry.puzzle for entry in entries}.values()))


def step_diagrams(explanation: Explanation) -> Iterator[Diagram]:
    """The start, and then each step of an explanation, with its tag as its facts."""
    puzzle, steps = explanation.puzzle, explanation.steps
    if isinstance(puzzle, Box):
        return boxes.steps(puzzle, [step for step in steps if isinstance(step, BoxStep)])
    assert isinstance(puzzle, Chamber)
    return chambers.steps(puzzle, [step for step in steps if isinstance(step, PulseStep)])

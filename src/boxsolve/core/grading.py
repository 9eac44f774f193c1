"""What `grade` returns, and the names of the grades."""

from dataclasses import dataclass, field
from typing import NamedTuple

from boxsolve.core.errors import not_one_of
from boxsolve.core.notebook import Drawn
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.verdict import Verdict

GRADES = ("easy", "medium", "hard", "expert")


def grade_named(name: object) -> str:
    """The grade that a user names, in any case."""
    if not isinstance(name, str) or name.strip().lower() not in GRADES:
        raise not_one_of("grade", name, GRADES)
    return name.strip().lower()


class Rating(NamedTuple):
    """All that a book, a site or a generator needs of a `Grading`."""

    grade: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Grading(Drawn):
    """How hard a puzzle is for a model of a player. The model is not validated on people."""

    puzzle: Puzzle
    verdict: Verdict
    """What grading found on its way. It is one engine's word, where `verify` takes two."""
    model: int = 1
    """The version of the game's score. Scores and grades compare only within one model."""
    grade: str | None = None
    """Easy, medium, hard or expert. An ambiguous, impossible or trivial puzzle has none."""
    score: float | None = None
    """Higher is harder. Scores compare across sizes of one game, and not between games."""
    measures: dict[str, float] = field(default_factory=dict)
    """What the score is made from, and more. A puzzle shares them with its symmetric twins."""
    machine: dict[str, float] = field(default_factory=dict)
    """A solver's effort, which plays no part in the score."""
    reasons: tuple[str, ...] = ()
    """A few sentences on why it has this grade, or none."""

    def _gist(self) -> str:
        found = f"{self.grade}, score {self.score}" if self.grade else self.verdict
        return f"{found}, {self.puzzle._gist()}"

    def to_json(self) -> dict[str, object]:
        """The grading as `--json` prints it."""
        return {
            **identity(self.puzzle),
            "verdict": self.verdict.value,
            "grade": self.grade,
            "score": self.score,
            "model": self.model,
            "measures": self.measures,
            "machine": self.machine,
            "reasons": list(self.reasons),
        }

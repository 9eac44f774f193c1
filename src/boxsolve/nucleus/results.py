"""What engines claim about a chamber, and what `solve`, `verify` and `check` return for one."""

from dataclasses import dataclass

from boxsolve.core.engine import Answer
from boxsolve.core.results import Check, Result
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.puzzle import Chamber, State


@dataclass(slots=True)
class ChamberAnswer(Answer):
    """An engine's plan. `complete` claims that it is a shortest one, or that there is none."""

    plan: str | None = None
    complete: bool = False
    shortest_plans: int | None = None
    no_plan_within: int | None = None
    """From an engine that gave up: the most pulses that it proved to be too few."""

    @property
    def decides(self) -> bool:
        """Only a proved shortest plan, or proof that there is none, settles the verdict."""
        return self.complete


@dataclass(kw_only=True, slots=True)
class ChamberResult(Result):
    """The verdict on a chamber."""

    puzzle: Chamber
    plan: str | None = None
    """A shortest winning sequence of emitters."""
    shortest_plans: int | None = None
    """How many there are, where they were counted."""
    no_plan_within: int | None = None
    """Where the verdict is unknown: the most pulses that are proved to be too few."""

    @property
    def par(self) -> int | None:
        """The length of a shortest plan."""
        return None if self.plan is None else len(self.plan)

    @property
    def budget(self) -> int | None:
        """The pulses that a player may use."""
        return None if self.plan is None else self.puzzle.budget(len(self.plan))

    @property
    def answered(self) -> bool:
        """Whether a shortest plan was found."""
        return self.plan is not None

    @property
    def needs_refutation(self) -> bool:
        """Whether the chamber is said to have no plan, or no shorter one."""
        return self.verdict not in (Verdict.UNKNOWN, Verdict.DISAGREEMENT) and self.plan != ""

    def _findings(self) -> dict[str, object]:
        return {
            "par": self.par,
            "plan": self.plan,
            "budget": self.budget,
            "shortest_plans": self.shortest_plans,
            "no_plan_within": self.no_plan_within,
        }


@dataclass(kw_only=True, slots=True)
class ChamberCheck(Check):
    """The judgement of a player's pulses."""

    puzzle: Chamber
    plan: str
    states: tuple[State, ...]
    """The start, and the state after each pulse played. Play ends at a win."""
    won: bool
    """Whether the particles reached the rings, within the budget or not."""
    par: int | None
    budget: int | None

    @property
    def pulses(self) -> int:
        """The pulses played, which is the score of a win."""
        return len(self.states) - 1

    def _findings(self) -> dict[str, object]:
        return {
            "pulses": self.pulses,
            "won": self.won,
            "par": self.par,
            "budget": self.budget,
            "states": [[list(cell) for cell in state] for state in self.states],
        }

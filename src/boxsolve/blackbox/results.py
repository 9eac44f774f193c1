"""What engines claim about a box, and what `solve`, `verify` and `check` return for one."""

from dataclasses import dataclass
from typing import NamedTuple

from boxsolve.blackbox.ports import Layout, Outcome, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.engine import Answer
from boxsolve.core.results import Check, Result
from boxsolve.core.validation import listed
from boxsolve.core.verdict import Verdict


@dataclass(slots=True)
class BoxAnswer(Answer):
    """An engine's solutions. `complete` claims that there is no other."""

    solutions: tuple[Layout, ...] = ()
    complete: bool = False

    @property
    def decides(self) -> bool:
        """A whole list of solutions settles the verdict, and so do any two."""
        return self.complete or len(listed(self.solutions, "an engine's solutions")) > 1


@dataclass(kw_only=True, slots=True)
class BoxResult(Result):
    """The verdict on a box."""

    puzzle: Box
    solutions: tuple[Layout, ...] = ()
    complete: bool = False
    """Whether `solutions` is proved to hold every solution."""
    count: int | None = None
    """The number of solutions, where they were all listed or were counted."""
    conflict: tuple[Port, ...] | None = None
    """From `verify`, for an impossible box: ports that no layout of the stated atom count fits."""

    @property
    def answered(self) -> bool:
        """Whether a solution was found."""
        return bool(self.solutions)

    @property
    def needs_refutation(self) -> bool:
        """Whether the box is said to have no solution, or no second one."""
        return self.count in (0, 1) and self.verdict is not Verdict.DISAGREEMENT

    def _findings(self) -> dict[str, object]:
        return {
            "solutions": [[list(cell) for cell in layout] for layout in self.solutions],
            "complete": self.complete,
            "count": self.count,
            "conflict": None if self.conflict is None else [list(port) for port in self.conflict],
        }


class WrongRay(NamedTuple):
    """A port at which an answer fails, with the path that the answer implies."""

    port: Port
    expected: Outcome
    found: Outcome
    path: tuple[Cell, ...]


@dataclass(kw_only=True, slots=True)
class BoxCheck(Check):
    """The judgement of a player's atoms."""

    puzzle: Box
    atoms: Layout
    count_ok: bool
    wrong_rays: tuple[WrongRay, ...]

    @property
    def wrong_ports(self) -> tuple[Port, ...]:
        """The fired ports whose result the answer does not give."""
        return tuple(ray.port for ray in self.wrong_rays)

    def _findings(self) -> dict[str, object]:
        def plain(outcome: Outcome) -> object:
            return outcome if isinstance(outcome, str) else list(outcome)

        return {
            "atoms": [list(cell) for cell in self.atoms],
            "count_ok": self.count_ok,
            "wrong_ports": [list(port) for port in self.wrong_ports],
            "wrong_rays": [
                {
                    "port": list(ray.port),
                    "expected": plain(ray.expected),
                    "found": plain(ray.found),
                    "path": [list(cell) for cell in ray.path],
                }
                for ray in self.wrong_rays
            ],
        }

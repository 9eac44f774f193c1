"""A box's solutions, for work that cannot go on without them."""

from dataclasses import replace
from typing import cast

from boxsolve.blackbox.judge import fits, solve_or_raise
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.verdict import Verdict

WRONG_KEY = "The file's key is wrong."
IMPOSSIBLE = "No layout fits this table, so a result or the atom count is wrong."


def solved(box: Box, settings: Settings) -> BoxResult:
    """A result that is unique, ambiguous or impossible, whatever the key says. Any other raises."""
    result = solve_or_raise(box.without_key(), replace(settings, limit=2))
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(result.unfinished[0].stopped)
    return cast(BoxResult, result)


def against_key(box: Box, verdict: Verdict) -> Verdict:
    """The verdict, or "mislabelled" if the box has a solution and its key is not one."""
    has_solution = verdict in (Verdict.UNIQUE, Verdict.AMBIGUOUS)
    wrong_key = has_solution and box.atoms is not None and not fits(box, box.atoms)
    return Verdict.MISLABELLED if wrong_key else verdict

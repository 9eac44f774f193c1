"""A box's solutions, for work that cannot go on without them."""

from dataclasses import replace
from typing import cast

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.judging import solve_with
from boxsolve.core.verdict import Verdict


def solved(box: Box, settings: Settings) -> BoxResult:
    """A result that is unique, ambiguous or impossible, whatever the key says. Any other raises."""
    result = solve_with(box.without_key(), "auto", replace(settings, limit=2))
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(result.unfinished[0].stopped)
    if result.verdict is Verdict.DISAGREEMENT:
        raise Disagreement("; ".join(result.notes))
    return cast(BoxResult, result)

"""A chamber and its result, as an experiment records them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.puzzle import DEFAULT_RULES, Chamber
from boxsolve.nucleus.results import ChamberAnswer, ChamberResult

VARIATIONS: dict[str, tuple[object, ...]] = {
    **{option: (usual, not usual) for option, usual in vars(DEFAULT_RULES).items()},
    "particle_order": ("listed", "reversed"),
}

_NEVER = 2**62
"""The par of a chamber that no plan wins."""


def traits(chamber: Chamber) -> dict[str, Any]:
    """The size, the counts and the rule options."""
    return {
        "size": f"{chamber.rows}x{chamber.cols}",
        "particles": len(chamber.particles),
        "emitters": len(chamber.emitters),
        "walls": len(chamber.walls),
        **vars(chamber.rules),
    }


def varied(chamber: Chamber, changes: Mapping[str, Any]) -> Chamber:
    """The same board under other rules or in another order, where a claimed par no longer holds."""
    options = dict(changes)
    step = -1 if options.pop("particle_order", None) == "reversed" else 1
    rules, particles = replace(chamber.rules, **options), chamber.particles[::step]
    if (rules, particles) == (chamber.rules, chamber.particles):
        return chamber
    return replace(chamber, rules=rules, particles=particles, par=None)


def findings(result: ChamberResult) -> dict[str, object]:
    """Par and what goes with it."""
    return {
        "par": result.par,
        "plan": result.plan,
        "budget": result.budget,
        "shortest_plans": result.shortest_plans,
        "no_plan_within": result.no_plan_within,
    }


def met_its_bound(findings: Mapping[str, Any], asked: Mapping[str, Any]) -> bool:
    """Whether every plan of up to `max_pulses` was ruled out."""
    ruled_out = findings.get("no_plan_within")
    return ruled_out is not None and ruled_out >= asked["max_pulses"]


def claim(
    result: ChamberResult, answer: ChamberAnswer | None
) -> tuple[int, int | None, str, list[str]]:
    """Bounds on par, and the number of shortest plans where they were counted."""
    if result.verdict is Verdict.IMPOSSIBLE:
        return _NEVER, None, "", []
    if (par := result.par) is not None:
        return par, par, str(result.shortest_plans or ""), []
    least = 0 if result.no_plan_within is None else result.no_plan_within + 1
    # A result has no plan that is not proved shortest, but one that wins still bounds par.
    if answer and answer.plan is not None and result.verdict is Verdict.UNKNOWN:
        return least, len(answer.plan), "", [answer.plan]
    return least, None, "", []

"""How hard a chamber is: measures of its state graph, a score and a grade."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from boxsolve.core import players
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.explaining import sentence
from boxsolve.core.grading import GRADES, Grading, Rating
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.nucleus.graph.states import DEAD, StateSpace, explore, ring_flags
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber

MODEL = 1

BOUNDARIES = (7.5, 13.0, 21.0)
"""The least scores of medium, hard and expert, from experiments/calibration."""


def rate(chamber: Chamber, allowance: Allowance) -> Rating:
    """The grade and score alone, of a chamber that is known to be fair."""
    space = explore(_standard_twin(chamber), allowance, whole=False)
    if space.par is None:
        raise InvalidInput("no plan wins this chamber, so it has no grade")
    return _rating(space.par, _leaning_chance(space))


def grade(chamber: Chamber, settings: Settings) -> Grading:
    """Measure a chamber. One that is impossible or trivial has measures, and no score or grade."""
    space = explore(_standard_twin(chamber), settings.allowance())
    par, leaning = space.par, _leaning_chance(space)
    searched = len(space) if par is None else np.count_nonzero(space.depth <= par)
    grading = Grading(
        puzzle=chamber,
        verdict=space.result.verdict,
        model=MODEL,
        measures=_measures(space, leaning),
        machine={"states_searched": int(searched)},
    )
    notes = tuple(map(sentence, space.result.notes))
    if par is None:
        why = f"No plan wins: the particles can reach {counted(len(space), 'state')}, none won."
        return replace(grading, reasons=(why, *notes))
    if par < LEAST_FAIR_PAR:
        why = f"Par is {par}, and a fair board needs at least {LEAST_FAIR_PAR}."
        return replace(grading, reasons=(why, *notes))
    rating = _rating(par, leaning)
    reasons = _reasons(grading.measures, players.halvings(leaning), len(chamber.emitters))
    return replace(grading, grade=rating.grade, score=rating.score, reasons=(*reasons, *notes))


def _leaning_chance(space: StateSpace) -> Fraction:
    if space.par is None:
        return Fraction(0)
    moves = space.moves(space.chamber.budget(space.par))
    return players.win_chance(moves, players.leaning_odds(moves, space.looks), space.allowance)


def _rating(par: int, leaning: Fraction) -> Rating:
    score = players.score_of(par, leaning)
    return Rating(GRADES[bisect_right(BOUNDARIES, score)], score)


def _measures(space: StateSpace, leaning: Fraction) -> dict[str, float]:
    result, allowance = space.result, space.allowance
    size: dict[str, float] = {
        "states": len(space),
        "dead_share": int(np.count_nonzero(space.to_win == DEAD)) / len(space),
    }
    par, budget = result.par, result.budget
    if par is None or budget is None:
        return {"shortest_plans": 0, **size, "random_win_chance": 0.0, "leaning_win_chance": 0.0}
    moves, looks, places = space.moves(budget), space.looks, space.places
    is_ring = ring_flags(space.chamber)
    at_random = players.win_chance(moves, players.random_odds(moves), allowance)
    first = space.to_win[space.after[0]] if par else np.zeros(0)
    return {
        "par": par,
        "budget": budget,
        "shortest_plans": result.shortest_plans or 0,
        **size,
        "losing_first_moves": int(np.count_nonzero((first == DEAD) | (first >= budget))),
        "bottlenecks": _bottlenecks(space),
        "away_pulses": _fewest(space, lambda a, b: looks[b] > looks[a]),
        "unseating_pulses": _fewest(
            space, lambda a, b: any(is_ring[places[a]] > is_ring[places[b]])
        ),
        "random_win_chance": float(at_random),
        "leaning_win_chance": float(leaning),
    }


def _standard_twin(chamber: Chamber) -> Chamber:
    """One stand-in for all mirror images and letterings, so that even rounding is the same."""
    if chamber.rules.variant is not None:
        return chamber  # a variant may favour a side, or read an emitter's letter
    twins = chamber.twins()
    twin = min(twins, key=lambda each: (sorted(each.emitters), each.start, each.walls, each.rings))
    return replace(twin, emitters=tuple(sorted(twin.emitters)))


def _fewest(space: StateSpace, counts: Callable[[int, int], object]) -> int:
    """The fewest pulses in any one shortest plan that count, by the states before and after."""
    fewest: dict[int, int] = {}
    for state in np.flatnonzero(space.on_shortest_plan)[::-1].tolist():
        space.allowance.check()
        onward = [fewest[to] + bool(counts(state, to)) for _, to in space.best_pulses(state)]
        fewest[state] = min(onward, default=0)
    return fewest[0]


def _bottlenecks(space: StateSpace) -> int:
    """The states between the start and a win that every shortest plan crosses.

    Such a plan has one state at each depth, so they are those with no rival at their own.
    """
    widths = np.bincount(space.depth[space.on_shortest_plan])
    return int(np.count_nonzero(widths[1:-1] == 1))


def _reasons(measures: dict[str, float], halvings: float, emitters: int) -> tuple[str, str]:
    plans = int(measures["shortest_plans"])
    ways = "one plan only" if plans == 1 else f"{plans:,} plans" if plans < 10**9 else "many plans"
    if halvings < 3:
        often = f"{measures['leaning_win_chance']:.0%} of games"
    elif halvings < 20:
        often = f"1 game in {float(f'{2**halvings:.2g}'):,.0f}"
    else:
        often = "under 1 game in a million"
    headline = f"Par {measures['par']}, by {ways}; a player who heads for the rings wins {often}."
    traps = []
    if away := int(measures["away_pulses"]):
        traps.append(f"at least {counted(away, 'pulse')} must lead away from the rings")
    if unseating := int(measures["unseating_pulses"]):
        traps.append(f"at least {counted(unseating, 'pulse')} must take a particle off a ring")
    if losing := measures["losing_first_moves"]:
        traps.append(f"{losing} of the {emitters} first pulses lose{'s' if losing == 1 else ''}")
    detail = "; ".join(traps) or "no pulse need lead away from the rings, and no first pulse loses"
    return headline, sentence(detail)

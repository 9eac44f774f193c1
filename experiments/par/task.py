"""What a chamber's budget forgives."""

from dataclasses import replace
from functools import cache
from math import inf
from statistics import fmean

import boxsolve

MOST_SLACK = 12


def forgiveness(trial):
    """Two players' chances of winning, and the share of slips that each slack forgives.

    A slip is a pulse, from a state on a shortest plan, that moves something and is on no such plan.
    """
    measures = boxsolve.grade(trial.puzzle, time_limit=trial.settings.time_limit).measures
    par = int(measures["par"])
    slack, lost = trial.puzzle.budget(par) - par, list(pulses_lost(trial))
    wins = {player: measures[f"{player}_win_chance"] for player in ("random", "leaning")}
    found = {"par": par, "slack": slack, "wins": wins}
    if lost:
        slacks = {str(each): each for each in range(MOST_SLACK + 1)} | {"own": slack}
        forgiven = {name: fmean(cost <= each for cost in lost) for name, each in slacks.items()}
        found["forgiven"] = forgiven | {"ever": fmean(cost < inf for cost in lost)}
    return found


def pulses_lost(trial):
    """What each slip adds to the length of the game."""
    chamber = trial.puzzle

    @cache
    def starting(state):
        moved = [each._replace(at=at) for each, at in zip(chamber.particles, state, strict=True)]
        return replace(chamber, particles=moved)

    @cache
    def to_win(state):
        result = trial.solve(starting(state))
        if result.verdict == "unknown":
            raise boxsolve.LimitReached("a state was not decided")
        if result.verdict == "disagreement":
            raise boxsolve.Disagreement(result.notes[0])
        return inf if result.par is None else result.par

    layer = {chamber.start}
    for left in range(to_win(chamber.start), 0, -1):
        moves = [
            (at, boxsolve.replay(starting(at), x)[-1]) for at in layer for x in chamber.letters
        ]
        costs = [(after, to_win(after) + 1 - left) for at, after in moves if after != at]
        yield from (cost for _, cost in costs if cost)
        layer = {after for after, cost in costs if not cost}


boxsolve.register_task("forgiveness", forgiveness)

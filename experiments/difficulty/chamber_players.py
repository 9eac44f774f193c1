"""A chamber's grade, and how it goes for two players who share only the state graph with it."""

from functools import cache
from itertools import permutations
from random import Random

import boxsolve

LOOK_AHEAD = 3
MOST_PULSES = 5000


def players(trial):
    """The grade, score and par, with a column for each player."""
    chamber, limit = trial.puzzle, trial.settings.time_limit
    grading = boxsolve.grade(chamber, time_limit=limit)
    if grading.grade is None:
        raise boxsolve.LimitReached(grading.reasons[0])
    states = boxsolve.graph(chamber, time_limit=limit)
    return {
        "verdict": grading.verdict,
        "grade": grading.grade,
        "score": grading.score,
        "par": grading.measures["par"],
        "looks_ahead": int(looks_ahead(chamber, states)),
        "backtracker_pulses": backtrack(chamber, states, Random(trial.seed)),
    }


def looks_ahead(chamber, states):
    """Whether one wins who always makes for the best state within a few pulses."""

    @cache
    def prospect(state, depth):
        """The least distance from the rings within `depth` pulses, and how soon it comes."""
        here = min(
            sum(abs(a - c) + abs(b - d) for (a, b), (c, d) in zip(state, rings, strict=True))
            for rings in permutations(chamber.rings, len(state))
        )
        later = [prospect(after, depth - 1) for after in states[state]] if depth else []
        return min([(here, 0), *((distance, pulses + 1) for distance, pulses in later)])

    state = chamber.start
    for _ in range(states.graph["budget"]):
        moves = [after for after in states[state] if after != state]
        state = min(moves, key=lambda after: prospect(after, LOOK_AHEAD - 1), default=state)
    return states.nodes[state]["won"]


def backtrack(chamber, states, rng):
    """The pulses of one who has undo, and tries first whatever seats most particles."""
    rings, fired = set(chamber.rings), 0
    waiting, earliest = [(chamber.start, 0)], {}
    while waiting and fired < MOST_PULSES:
        state, used = waiting.pop()
        if states.nodes[state]["won"]:
            return fired
        if used < earliest.get(state, used + 1):
            earliest[state], fired = used, fired + 1
            if used < states.graph["budget"]:
                ahead = rng.sample(list(states[state]), len(states[state]))
                ahead.sort(key=lambda after: len(rings.intersection(after)))
                waiting += [(after, used + 1) for after in ahead]
    return MOST_PULSES


boxsolve.register_task("chamber_players", players)

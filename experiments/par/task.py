"""What a chamber's budget forgives, from its whole state graph."""

import numpy as np

import boxsolve
from boxsolve.nucleus.grade import players
from boxsolve.nucleus.graph.states import DEAD, explore

MOST_SLACK = 12


def forgiveness(trial):
    """Two players' chances of winning, and the share of slips that each slack forgives.

    A slip is a pulse, from a state on a shortest plan, that moves something and is on no such plan.
    """
    chamber = trial.puzzle
    space = explore(chamber, trial.settings.allowance())
    par, budget = space.par, chamber.budget(space.par)

    states = players.within_budget(space, budget)
    odds = {
        "random": players.random_odds(space, states),
        "leaning": players.leaning_odds(space, states, players.ring_distances(space)),
    }
    wins = {
        name: float(players.win_chance(space, states, each, budget)) for name, each in odds.items()
    }

    on_course = np.flatnonzero(space.on_shortest_plan & (space.to_win > 0))[:, None]
    after = space.after[on_course[:, 0]]
    left = np.where(space.to_win[after] == DEAD, np.inf, space.to_win[after])
    lost = left + 1 - space.to_win[on_course]
    lost = lost[(lost > 0) & (after != on_course)]
    found = {"par": par, "slack": budget - par, "wins": wins}
    if len(lost):
        forgiven = {str(slack): np.mean(lost <= slack) for slack in range(MOST_SLACK + 1)}
        own, ever = np.mean(lost <= budget - par), np.mean(lost < np.inf)
        found["forgiven"] = forgiven | {"own": own, "ever": ever}
    return found


boxsolve.register_task("forgiveness", forgiveness)

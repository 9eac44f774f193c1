"""What a strategy costs on every layout of a shape."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from boxsolve import Box
from boxsolve.blackbox.probe import strategy_kernel
from boxsolve.blackbox.probe.position import LOOK_AHEAD_LAYOUTS, Position
from boxsolve.blackbox.probe.tracer import tracer_of
from boxsolve.core.limits import Allowance


class Costs(NamedTuple):
    """How many layouts take each number of rays, and each number of points."""

    rays: Counter[int]
    points: Counter[int]


def opening(side: int, atoms: int) -> Position:
    """A blank square box."""
    tracer, blank = tracer_of(side, side, atoms, atoms), Box.from_table(side, side, atoms, {})
    return Position.of(tracer, blank, *tracer.fitting(tracer.wanted(blank), Allowance(None, None)))


def costs(start: Position, *, by_points: bool, looking_ahead: bool, first: int = 0) -> Costs:
    """Play every layout. With `first`, the opening ray is from the top of that column."""
    found, waiting = Costs(Counter(), Counter()), [(start, 0)]
    while waiting:
        position, rays = waiting.pop()
        if first and not rays:
            port = position.tracer.ports[first - 1]
        elif position.count > LOOK_AHEAD_LAYOUTS:
            port = position.choices(by_points)[0].port
        else:
            game = strategy_kernel.prepared(position.tables[position.chosen], by_points)
            so_far = rays, len(position.seen.table)
            played = strategy_kernel.play_all(game, looking_ahead)
            for counter, spent, more in zip(found, so_far, played, strict=True):
                layouts = np.bincount(spent + more, game.weights)
                counter.update({cost: int(n) for cost, n in enumerate(layouts) if n})
            continue
        number = position.tracer.ports.index(port)
        for outcome in np.flatnonzero(position.outcomes[number]):
            later = position.after(port, position.tracer.outcome(number, outcome))
            waiting.append((later, rays + 1))
    return found

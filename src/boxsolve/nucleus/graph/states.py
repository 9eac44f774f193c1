"""Every state that a chamber can reach, as arrays, which are far quicker to fill than networkx."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.engines import Attempt
from boxsolve.core.judging import undisputed
from boxsolve.core.limits import Allowance, Progress, no_progress
from boxsolve.core.players import DEAD as DEAD
from boxsolve.core.players import Moves, within_budget
from boxsolve.core.results import EngineRun
from boxsolve.nucleus.judge import conclude
from boxsolve.nucleus.puzzle import Chamber, State
from boxsolve.nucleus.results import ChamberAnswer, ChamberResult
from boxsolve.nucleus.rules import aim_in, is_open

Numbers = NDArray[np.int32]
Places = NDArray[np.int16]
Flags = NDArray[np.bool_]

# Work is done in slices of this many states, between which limits and Ctrl-C are noticed.
_SLICE = 2**14
# What the index of a state costs, and each of its pulses, with room for the measures' arrays.
_STATE_BYTES, _PULSE_BYTES = 200, 48


@dataclass(frozen=True, eq=False)
class StateSpace:
    """The reachable states, numbered as a breadth-first search meets them. The start is 0."""

    chamber: Chamber
    places: Places
    """[state, particle]: its cell, as an index into `cells`."""
    after: Numbers
    """[state, emitter]: where the pulse leads. A won state has no moves, and names itself."""
    depth: Numbers
    """The fewest pulses from the start."""
    to_win: Numbers
    """The fewest pulses to a win, or `DEAD`."""
    allowance: Allowance
    """What is left of the limits under which it was explored, for the work that follows."""

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def cells(self) -> list[Cell]:
        """The grid in reading order."""
        return all_cells(self.chamber.rows, self.chamber.cols)

    def state(self, number: int) -> State:
        """Where the particles are."""
        return tuple([self.cells[place] for place in self.places[number].tolist()])

    @property
    def par(self) -> int | None:
        """The length of a shortest plan."""
        return None if self.to_win[0] == DEAD else int(self.to_win[0])

    @cached_property
    def on_shortest_plan(self) -> Flags:
        """Whether some shortest plan passes through each state."""
        return np.asarray((self.to_win != DEAD) & (self.depth + self.to_win == self.to_win[0]))

    @cached_property
    def looks(self) -> Numbers:
        """How far each state looks from a win: each particle's steps to its nearest ring, added up.

        It ignores walls and charges, as a glance does.
        """
        offsets = np.array(self.cells)[:, None] - np.array(self.chamber.rings)
        nearest = np.abs(offsets).sum(axis=2).min(axis=1).astype(np.int32)
        return np.asarray(nearest[self.places].sum(axis=1, dtype=np.int32))

    @property
    def edge_count(self) -> int:
        """One for each emitter in each state short of a win, even where it moves nothing."""
        return int(np.count_nonzero(self.to_win)) * len(self.chamber.emitters)

    def moves(self, budget: int) -> Moves:
        """The pulses that a model of a player chooses among."""
        states = np.flatnonzero(within_budget(self.depth, self.to_win, budget)).astype(np.int32)
        source = np.repeat(states, self.after.shape[1])
        return Moves(source, self.after[states].ravel(), self.to_win, budget)

    def summary(self) -> dict[str, object]:
        """The verdict and the graph's counts, as `graph --json` prints them."""
        return {
            "verdict": self.result.verdict.value,
            "states": len(self),
            "edges": self.edge_count,
            "won_states": int(np.count_nonzero(self.to_win == 0)),
            "dead_states": int(np.count_nonzero(self.to_win == DEAD)),
            "max_depth": int(self.depth[-1]),
            "par": self.result.par,
            "budget": self.result.budget,
            "shortest_plans": self.result.shortest_plans,
        }

    def best_pulses(self, number: int) -> list[tuple[str, int]]:
        """The emitters that bring a win one pulse nearer, with the states that they lead to."""
        left = self.to_win[number]
        pulses = zip(self.chamber.letters, self.after[number].tolist(), strict=True)
        return [pulse for pulse in pulses if left > 0 and self.to_win[pulse[1]] == left - 1]

    @cached_property
    def result(self) -> ChamberResult:
        """The verdict that the states imply, with their first shortest plan replayed."""
        plan, number = "", 0
        while best := self.best_pulses(number):
            plan, number = plan + best[0][0], best[0][1]
        answer = ChamberAnswer(None if self.par is None else plan, True, self._count_plans())
        attempt = Attempt(EngineRun("the state graph", 0.0, {}), answer)
        return undisputed(conclude(self.chamber, [attempt]))

    def _count_plans(self) -> int:
        # Python's integers, as the count can pass 2**64.
        ways: dict[int, int] = {}
        for number in np.flatnonzero(self.on_shortest_plan)[::-1].tolist():
            self.allowance.check()
            ways[number] = sum([ways[after] for _, after in self.best_pulses(number)]) or 1
        return ways.get(0, 0)


def explore(
    chamber: Chamber, allowance: Allowance, progress: Progress = no_progress, *, whole: bool = True
) -> StateSpace:
    """Find every reachable state. Raises `LimitReached` where there are too many.

    Unless it is `whole`, the graph ends at the depth of the budget, which no player passes.
    """
    cells = all_cells(chamber.rows, chamber.cols)
    steps, is_ring = _steps(chamber, cells), ring_flags(chamber)
    particles, emitters = len(chamber.particles), len(chamber.emitters)
    as_key = np.dtype((np.void, 2 * particles))
    layer = np.array([[cells.index(cell) for cell in chamber.start]], np.int16)
    numbers = {layer.tobytes(): 0}
    layers: list[Places] = []
    afters, budget = [], None
    while len(layer):
        if not whole and budget is None and is_ring[layer].all(axis=1).any():
            budget = chamber.budget(len(layers))
        spent = len(layers) == budget
        layers.append(layer)
        deeper = []
        for first in range(0, len(layer), _SLICE):
            allowance.check()
            known = len(numbers)
            allowance.require(known * (_STATE_BYTES + _PULSE_BYTES * emitters))
            progress(known, None)
            states = layer[first : first + _SLICE]
            moved = _pulses(states, steps, chamber.rules.vacated_cells_free)
            over = is_ring[states].all(axis=1) | spent
            moved[over] = states[over, None]
            moved = moved.reshape(-1, particles)
            keys: list[Any] = moved.view(as_key).ravel().tolist()
            after = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
            afters.append(after)
            fresh = np.empty((len(numbers) - known, particles), np.int16)
            is_new = after >= known
            fresh[after[is_new] - known] = moved[is_new]
            deeper.append(fresh)
        layer = np.concatenate(deeper)
    places, after = np.concatenate(layers), np.concatenate(afters).reshape(-1, emitters)
    depth = np.repeat(np.arange(len(layers), dtype=np.int32), [len(each) for each in layers])
    to_win = _distances(after, np.asarray(is_ring[places].all(axis=1)), allowance)
    return StateSpace(chamber, places, after, depth, to_win, allowance)


def ring_flags(chamber: Chamber) -> Flags:
    """Whether each cell, in reading order, is a ring."""
    rings = set(chamber.rings)
    return np.array([cell in rings for cell in all_cells(chamber.rows, chamber.cols)])


def _steps(chamber: Chamber, cells: list[Cell]) -> list[Places]:
    """For each particle, [cell, emitter]: where it would go if it were alone."""
    open_places = {cell: place for place, cell in enumerate(cells) if is_open(chamber, cell)}
    by_charge = {
        charge: np.array(
            [
                [
                    open_places.get(aim_in(chamber, cell, charge, emitter), place)
                    for emitter in chamber.emitters
                ]
                for place, cell in enumerate(cells)
            ],
            np.int16,
        )
        for charge in {particle.charge for particle in chamber.particles}
    }
    return [by_charge[particle.charge] for particle in chamber.particles]


def _pulses(states: Places, steps: list[Places], vacated_cells_free: bool) -> Places:
    """[state, emitter, particle]: its cell after the pulse."""
    before = [states[:, particle, None] for particle in range(len(steps))]
    now = list(before)
    for particle, step in enumerate(steps):
        wanted = step[states[:, particle]]
        taken = np.zeros(wanted.shape, np.bool_)
        for other in now if vacated_cells_free else now + before[:particle]:
            taken |= wanted == other
        now[particle] = np.where(taken, before[particle], wanted)
    return np.stack(now, axis=2)


def _distances(after: Numbers, won: Flags, allowance: Allowance) -> Numbers:
    """The fewest pulses to a win, found outward from the won states."""
    to_win = np.where(won, 0, DEAD).astype(np.int32)
    waiting, distance, found = np.flatnonzero(~won), 0, bool(won.any())
    while found:
        reached = to_win == distance
        distance += 1
        found = False
        for first in range(0, len(waiting), _SLICE):
            allowance.check()
            states = waiting[first : first + _SLICE]
            rows = np.flatnonzero(reached.take(after.take(states, axis=0))) // after.shape[1]
            to_win[states[rows]] = distance
            found = found or len(rows) > 0
        waiting = waiting[to_win[waiting] == DEAD]
    return to_win

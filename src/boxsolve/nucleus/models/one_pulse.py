"""One pulse as a Boolean formula, which checks a search's depth labels and its plan.

It shares nothing about movement with the simulator, the kernel or the other encodings. The labels
are not trusted: any that would hide a plan make the formula satisfiable. docs/proofs.md gives the
argument. Where the labels would be too many, pulses in a row make a second encoding of a horizon.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from operator import getitem

from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.models.encoded import ChamberEncoding
from boxsolve.nucleus.puzzle import Chamber, State
from boxsolve.solvers.formula import FALSE, TRUE, Formula

IMPLEMENTATION = "one-pulse"
NEVER = 10**9
"""The pulses needed for what cannot be done, and so the par of a chamber that no plan wins."""

Labels = Mapping[State, int]
"""For some states, the pulses that it takes to reach them."""

Place = dict[Cell, int]
"""For each cell, the literal that puts one thing there."""


@dataclass(frozen=True)
class LabelCheck:
    """A formula whose solutions are the pulses that the labels do not account for."""

    formula: Formula
    before: list[Place]
    fire: dict[str, int]
    after: list[Place]

    def counterexample(self, holds: Callable[[int], bool]) -> tuple[State, str, State]:
        """The state, the emitter and the next state in a solver's solution."""
        before, after = (
            tuple(cell for place in places for cell, there in place.items() if holds(there))
            for places in (self.before, self.after)
        )
        return before, next(letter for letter, fires in self.fire.items() if holds(fires)), after


class OnePulse:
    """One chamber's rules, as clauses between a state and the next."""

    def __init__(self, chamber: Chamber) -> None:
        self.chamber = chamber
        floor = set(all_cells(chamber.rows, chamber.cols)) - set(chamber.walls)
        enterable = floor - set(chamber.emitters) if chamber.rules.emitters_block else floor
        charges = [particle.charge for particle in chamber.particles]
        targets = {
            charge: {
                cell: [_target(chamber, cell, charge, at, enterable) for at in chamber.emitters]
                for cell in floor
            }
            for charge in set(charges)
        }
        self._targets = [targets[charge] for charge in charges]
        # A win meets every goal: each particle is on a ring, and unless there are rings to spare,
        # each ring holds a particle. A goal gives each particle the cells in which it meets it.
        particles, rings = range(len(charges)), chamber.rings
        goals = [[rings if each == one else () for each in particles] for one in particles]
        goals += [[(ring,)] * len(charges) for ring in rings if len(rings) == len(charges)]
        self._distances = [
            _distances(own, [goal[particle] for goal in goals])
            for particle, own in enumerate(self._targets)
        ]
        self._goals = range(len(goals))

    def pulses_needed(self, state: State) -> int:
        """No plan from this state is shorter, as no particle is quicker than it would be alone."""
        needed: int = max(map(min, zip(*map(getitem, self._distances, state), strict=True)))
        return needed

    def encode_plan(self, plan: str) -> Formula:
        """A formula that can be satisfied exactly when the plan ends in a win."""
        formula = Formula()
        places = [{cell: TRUE} for cell in self.chamber.start]
        for letter in plan:
            places = self._pulse(formula, places, {letter: TRUE})
        for place in places:
            formula.add(*(place.get(ring, FALSE) for ring in self.chamber.rings))
        return formula

    def encode(self, horizon: int, *, exactly: bool, allowance: Allowance) -> ChamberEncoding:
        """Pulses in a row: the plans of `horizon` pulses, or unless `exactly`, of at most that."""
        formula, letters = Formula(), self.chamber.letters
        fire = [[formula.variable() for _ in letters] for _ in range(horizon)]
        rests = [FALSE if exactly else formula.variable() for _ in range(horizon)]
        for now, later in pairwise(rests):
            formula.add(-now, later)
        at = [self._within(formula, [{cell: TRUE} for cell in self.chamber.start], horizon)]
        for done, (fires, rest) in enumerate(zip(fire, rests, strict=True), 1):
            allowance.check()
            formula.count_between([*fires, rest], 1, 1)
            after = self._pulse(formula, at[-1], dict(zip(letters, fires, strict=True)), rest)
            at.append(self._within(formula, after, horizon - done))
        return ChamberEncoding(formula, fire, at)

    def _within(self, formula: Formula, places: list[Place], pulses: int) -> list[Place]:
        """Keep every goal within so many pulses, and drop the cells that this rules out."""
        for goal in self._goals:
            formula.add(*[there for far, there in self._ways(places, goal) if far <= pulses])
        # Goal n is that particle n is on a ring, so its clause is what forbids a dropped cell.
        return [
            {cell: there for cell, there in place.items() if distances[cell][own] <= pulses}
            for own, (distances, place) in enumerate(zip(self._distances, places, strict=True))
        ]

    def _ways(self, places: list[Place], goal: int) -> list[tuple[int, int]]:
        """For each particle in each of its cells, its distance from a goal and its literal."""
        return [
            (distances[cell][goal], there)
            for distances, place in zip(self._distances, places, strict=True)
            for cell, there in place.items()
        ]

    def encode_labels(self, labels: Labels, par: int, allowance: Allowance) -> LabelCheck:
        """A formula that can be satisfied if some plan is shorter than `par`, whatever the labels.

        It asks for a labelled state, a depth from its label to par - 2, and a pulse. That must lead
        to a state which could still win in time, and is won or not labelled within depth + 1.
        """
        formula, start, rings = Formula(), self.chamber.start, set(self.chamber.rings)
        if par == NEVER:  # depth does not matter then, so there is only the one
            labels = dict.fromkeys(labels, 0)
        deepest = 0 if par == NEVER else par - 2
        at_least = [formula.variable() for _ in range(deepest)]
        for less, more in pairwise(at_least):
            formula.add(less, -more)

        def depth_from(least: int) -> int:
            return TRUE if least <= 0 else FALSE if least > deepest else at_least[least - 1]

        sources = {state: label for state, label in labels.items() if label <= deepest}
        before = [_one_of(formula, cells) for cells in zip(start, *sources, strict=True)]
        fire = {letter: formula.variable() for letter in self.chamber.letters}
        formula.count_between(fire.values(), 1, 1)
        after = self._pulse(formula, before, fire)
        check = LabelCheck(formula, before, fire, after)
        if par > 0 and (rings.issuperset(start) or labels.get(start) != 0):
            return check  # the argument has no footing, and the formula as it stands says so
        if par < 2:
            formula.add(FALSE)  # a shorter plan has no pulse
        _add_one_of_states(formula, before, sources, allowance)
        for state, label in sources.items():
            formula.add(*[-there for there in map(getitem, before, state)], depth_from(label))
        for state, label in labels.items():
            allowance.check()
            if not rings.issuperset(state):
                there = [place.get(cell, FALSE) for place, cell in zip(after, state, strict=True)]
                formula.add(*[-literal for literal in there], -depth_from(label - 1))
        for goal in self._goals:
            ways = self._ways(after, goal)
            for too_far in sorted({distance for distance, _ in ways} | {NEVER}):
                nearer = [there for distance, there in ways if distance < too_far]
                formula.add(-depth_from(par - 1 - too_far), *nearer)
        return check

    def _pulse(
        self, formula: Formula, before: list[Place], fire: Mapping[str, int], rest: int = FALSE
    ) -> list[Place]:
        """The particles' places after a pulse, or a `rest` in its place. The clauses fix them."""
        after: list[Place] = []
        emitters = [(self.chamber.letters.index(letter), fires) for letter, fires in fire.items()]
        for particle, (now, targets) in enumerate(zip(before, self._targets, strict=True)):
            others = after + before[particle + 1 :]
            if not self.chamber.rules.vacated_cells_free:
                others += before[:particle]
            steps: list[tuple[Cell, int, Cell, list[int]]] = []
            cells = set()
            for cell in now:
                if rest != FALSE:
                    steps.append((cell, rest, cell, []))
                    cells.add(cell)
                for emitter, fires in emitters:
                    target = targets[cell][emitter]
                    blocks = [each[target] for each in others if target in each and target != cell]
                    steps.append((cell, fires, target, blocks))
                    cells |= {target, cell} if blocks else {target}
            then = _one_of(formula, cells)
            for cell, fires, target, blocks in steps:
                formula.add(-now[cell], -fires, then[target], *blocks)
                for block in blocks:
                    formula.add(-now[cell], -fires, -block, then[cell])
                if blocks:  # implied, but it holds before the other particles are placed
                    formula.add(-now[cell], -fires, then[target], then[cell])
            after.append(then)
        return after


def _target(chamber: Chamber, cell: Cell, charge: str, emitter: Cell, enterable: set[Cell]) -> Cell:
    """Where a pulse puts a particle that no other one blocks."""
    if chamber.variant_aims:
        target = chamber.variant_aims[cell, charge, emitter]
    else:
        gaps = emitter[0] - cell[0], emitter[1] - cell[1]
        axis = 1 if abs(gaps[1]) == max(map(abs, gaps)) else 0
        step = min(max(gaps[axis], -1), 1) * {"-": 1, "+": -1}[charge]
        target = (cell[0], cell[1] + step) if axis else (cell[0] + step, cell[1])
    return target if target in enterable else cell


def _distances(
    targets: Mapping[Cell, list[Cell]], goals: Iterable[Iterable[Cell]]
) -> dict[Cell, list[int]]:
    """For each cell, the fewest steps from it to each goal."""
    origins = defaultdict(set)
    for cell, ends in targets.items():
        for end in ends:
            origins[end].add(cell)
    distances: dict[Cell, list[int]] = {cell: [] for cell in targets}
    for goal in goals:
        steps = dict.fromkeys(goal, 0)
        for cell in (queue := list(steps)):
            for origin in origins[cell].difference(steps):
                steps[origin] = steps[cell] + 1
                queue.append(origin)
        for cell, row in distances.items():
            row.append(steps.get(cell, NEVER))
    return distances


def _one_of(formula: Formula, cells: Iterable[Cell]) -> Place:
    place = {cell: formula.variable() for cell in sorted(set(cells))}
    formula.count_between(place.values(), 1, 1)
    return place


def _add_one_of_states(
    formula: Formula, places: list[Place], states: Iterable[State], allowance: Allowance
) -> None:
    """A trie of clauses: where the first few particles are leaves the next one certain cells."""
    branches: dict[State, set[Cell]] = defaultdict(set)
    for state in states:
        allowance.check()
        for particle, cell in enumerate(state):
            branches[state[:particle]].add(cell)
    for stem, cells in branches.items():
        elsewhere = [-there for there in map(getitem, places, stem)]
        formula.add(*elsewhere, *[places[len(stem)][cell] for cell in sorted(cells)])

"""Unfiring ports: sets of rays, as small as may be, that leave a box with one solution.

A detour is one ray, though it marks two ports. A *rival* is any other layout of the stated count,
and the rays whose result it changes *expose* it. A set of rays will do when it exposes every rival.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from boxsolve.blackbox.models.lean import encode_switched
from boxsolve.blackbox.ports import Layout, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import table_of
from boxsolve.blackbox.shapes import rays_of
from boxsolve.core.cells import cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.sat import Sat

Rays = frozenset[Port]


class Thinned(NamedTuple):
    """A box with one solution, in which every ray left is needed."""

    box: Box
    rays: int
    least: int
    """No smaller set of rays will do. Where this equals `rays`, they are proved the fewest."""
    effort: float


def sat_effort(clauses: int, conflicts: float, solves: float = 1) -> float:
    """CaDiCaL's work on a box, in nominal seconds."""
    return clauses * (4e-6 + 3.5e-9 * conflicts + 3e-8 * solves)


def minimal_rays(box: Box, rng: Random, allowance: Allowance) -> Thinned:
    """Unfire rays in a random order until all that are left are needed.

    The box must hold its key, and have no other solution.
    """
    with _rivals_of(box, allowance) as rivals:
        kept = rivals.shrunk(rivals.rays, rng)
        return Thinned(box.with_ports(kept), len(kept), min(len(kept), 1), rivals.effort)


def fewest_rays(box: Box, rng: Random, allowance: Allowance, effort: float) -> Thinned:
    """The smallest set of rays that will do, or the smallest found within `effort`.

    CP-SAT picks the fewest rays that expose every rival met so far, which bounds the answer from
    below. CaDiCaL looks for a rival that they miss. This goes on until there is none.
    """
    from ortools.sat.python import cp_model

    from boxsolve.solvers.cpsat import CpSat

    with _rivals_of(box, allowance) as rivals:
        best = rivals.shrunk(rivals.rays, rng)
        least, modelled = min(len(best), 1), 0  # if any ray is needed, an empty set will not do
        model = cp_model.CpModel()
        fired = {ray: model.new_bool_var(str(ray)) for ray in rivals.rays}
        model.minimize(sum(fired.values()))
        cpsat = CpSat(model, Settings())

        def spent() -> float:
            return rivals.effort + cpsat.statistics["deterministic_time"]

        while least < len(best) and spent() < effort:
            for exposing in rivals.met[modelled:]:
                model.add_bool_or([fired[ray] for ray in sorted(exposing)])
            modelled = len(rivals.met)
            if not cpsat.solve(allowance):
                raise Disagreement("cpsat finds that no set of rays will do, though one does")
            chosen = [ray for ray, variable in fired.items() if cpsat.holds(variable.index + 1)]
            least = len(chosen)
            if least < len(best):
                best = min(best, rivals.shrunk(rivals.completed(chosen, rng), rng), key=len)
        return Thinned(box.with_ports(best), len(best), least, spent())


@contextmanager
def _rivals_of(box: Box, allowance: Allowance) -> Iterator["Rivals"]:
    if box.atoms is None:
        raise InvalidInput("a box needs its key before ports can be unfired")
    rivals = Rivals(box, box.atoms, allowance)
    with rivals.solver:
        if rivals.exposing_one_that_fits(rivals.rays) is not None:
            raise InvalidInput("the box has a solution besides its key, so no port can be unfired")
        yield rivals


class Rivals:
    """Finds rivals, and remembers the rays that expose each."""

    def __init__(self, box: Box, key: Layout, allowance: Allowance) -> None:
        self.box, self.table, self.allowance = box, box.table, allowance
        self.rays = rays_of(box)
        self.met: list[Rays] = []
        self.encoding = encode_switched(box)
        self.solver = Sat(self.encoding.formula)
        self.solver.add(self.encoding.excluding(key))
        self._enough: Rays = frozenset(self.rays)

    @property
    def effort(self) -> float:
        counts = self.solver.statistics
        return sat_effort(len(self.encoding.formula.clauses), counts["conflicts"], counts["solves"])

    def exposing_one_that_fits(self, rays: Collection[Port]) -> Rays | None:
        """The rays that expose some rival that `rays` miss. None if they miss none."""
        fired, switch = frozenset(rays), self.encoding.switch
        if self._enough < fired:
            return None
        for exposing in self.met:
            if exposing.isdisjoint(fired):
                return exposing
        if not self.solver.solve(self.allowance, [switch[ray] for ray in sorted(fired)]):
            core = set(self.solver.core())
            self._enough = frozenset(ray for ray in fired if switch[ray] in core)
            return None
        rival = self.encoding.layout(self.solver.holds)
        table = table_of(self.box.rows, self.box.cols, rival, self.box.rules)
        exposing = frozenset(ray for ray in self.rays if table[ray] != self.table[ray])
        if not exposing.isdisjoint(fired):
            raise Disagreement(f"sat's answer fails its replay: {cell_names(rival)}")
        self.met.append(exposing)
        return exposing

    def shrunk(self, rays: list[Port], rng: Random) -> list[Port]:
        """Of rays that will do, some that are all needed."""
        for ray in rng.sample(rays, len(rays)):
            rest = [other for other in rays if other != ray]
            if self.exposing_one_that_fits(rest) is None:
                rays = rest
        return rays

    def completed(self, rays: list[Port], rng: Random) -> list[Port]:
        """These rays, with more until they will do."""
        while (exposing := self.exposing_one_that_fits(rays)) is not None:
            rays = [*rays, rng.choice(sorted(exposing))]
        return rays

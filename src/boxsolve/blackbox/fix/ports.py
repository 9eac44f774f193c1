"""Mending a table that no layout gives, or that its key does not.

Every ray that a layout gets wrong costs at least one port. So CP-SAT's optimum, the fewest rays to
switch off, is a lower bound. CaDiCaL lists the layouts within a bound, and each is costed exactly.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from boxsolve.blackbox.fix.retyping import Typed, new_key
from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.models.lean import encode_switched
from boxsolve.blackbox.ports import Layout, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import fire, table_of
from boxsolve.core.cells import cell_names
from boxsolve.core.edits import Candidate
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat import CpSat, index_of, to_model
from boxsolve.solvers.sat import Sat


class PortMender:
    """Changes ports. Where the result is not the key's table, the new key is one more edit."""

    def __init__(self, typed: Typed) -> None:
        self._typed, self._marks, self._key = typed, typed.marks, typed.keywords["atoms"]
        self._ends: dict[int, list[Port]] = defaultdict(list)
        for port, mark in self._marks.items():
            if isinstance(mark, int):
                self._ends[mark].append(port)
        self._surplus = sum(max(len(ports) - 2, 0) for ports in self._ends.values())
        self._least_off: dict[Box, int] = {}
        self.most = self.proves = len(self._marks) + 1

    def of_size(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        """The key's own table first, since its author most likely meant it."""
        yield from (each for each in self.by_key() if len(each.edits) == size)
        off = size - self._surplus - (self._key is not None)
        for box in self._pairings() if off >= 0 else ():
            if box not in self._least_off:
                self._least_off[box] = _fewest_off(box, allowance)
            if self._least_off[box] <= off:
                candidates = map(self._candidate, self._layouts(box, off, allowance))
                yield from (each for each in candidates if len(each.edits) == size)

    def roughly(self, allowance: Allowance) -> Iterator[Candidate]:
        """The key's table, and that of a layout which keeps rays for as long as any layout can."""
        yield from self.by_key()
        encoding = encode_switched(next(self._pairings()), allowance)
        rays = list(dict.fromkeys(encoding.switch.values()))
        with Sat() as solver:
            solver.load(encoding.formula, allowance)
            for order in (rays, rays[::-1]):
                kept: list[int] = []
                for ray in order:
                    kept += [ray] * solver.solve(allowance, [*kept, ray])
                solver.solve(allowance, kept)
                yield self._candidate(encoding.layout(solver.holds))

    def by_key(self) -> Iterator[Candidate]:
        """The key's own table, if there is a key of the right count."""
        if self._key is not None:
            candidate = self._candidate(self._key)
            box = self._typed.box(dict.fromkeys(self._marks), None)
            if box.least_atoms <= len(self._key) <= box.most_atoms:
                yield candidate

    def _candidate(self, layout: Layout) -> Candidate:
        edits, marks = self._typed.retyped(layout)
        if self._key not in (None, layout):
            edits += (new_key(layout),)
        return Candidate(edits, self._typed.box(marks, layout))

    def _pairings(self) -> Iterator[Box]:
        """The sound tables that come of keeping two ports of each number, and unfiring the rest."""
        odd = [ports for ports in self._ends.values() if len(ports) != 2]
        for pairs in product(*(combinations(ports, 2) if ports[1:] else [()] for ports in odd)):
            unfired = set().union(*odd).difference(*pairs)
            yield self._typed.box(self._marks | dict.fromkeys(unfired), None)

    def _layouts(self, box: Box, off: int, allowance: Allowance) -> Iterator[Layout]:
        """A layout for every table that differs from the box's in at most `off` rays."""
        encoding = encode_switched(box, allowance)
        encoding.formula.count_between([-ray for ray in set(encoding.switch.values())], 0, off)
        with Sat() as solver:
            solver.load(encoding.formula, allowance)
            while solver.solve(allowance):
                layout = encoding.layout(solver.holds)
                right = dict(
                    box.table.items() & table_of(box.rows, box.cols, layout, box.rules).items()
                )
                if any(
                    solver.holds(on) and port not in right for port, on in encoding.switch.items()
                ):
                    raise Disagreement(f"sat's answer fails its replay: {cell_names(layout)}")
                yield layout
                solver.add(encoding.excluding(layout))
                solver.add(self._another_table(box, encoding, layout, set(right)))

    def _another_table(
        self, box: Box, encoding: BoxEncoding, layout: Layout, right: set[Port]
    ) -> list[int]:
        """The clause that a ray now right is off, or that some other ray meets other atoms."""
        atoms = set(layout)
        seen = {
            (row + down, col + across)
            for port, mark in self._marks.items()
            if mark is not None and port not in right
            for row, col in fire(box.rows, box.cols, atoms, port, box.rules).path
            for down, across in product((-1, 0, 1), repeat=2)
        }
        differs = [-on if at in atoms else on for at, on in encoding.atom.items() if at in seen]
        return [*sorted({-encoding.switch[port] for port in right}), *differs]


def _fewest_off(box: Box, allowance: Allowance) -> int:
    """The fewest rays of a table that a layout can get wrong."""
    encoding = encode_switched(box, allowance)
    rays = sorted(set(encoding.switch.values()))
    model = to_model(encoding.formula, allowance)
    model.maximize(sum(model.get_bool_var_from_proto_index(index_of(ray)) for ray in rays))
    # Slips are few, so raising the bound core by core beats lowering it solution by solution.
    solver = CpSat(model, Settings(parameters={"optimize_with_core": True}))
    if not solver.solve(allowance):
        raise Disagreement("cpsat finds no layout for a table with every ray switched off")
    allowance.check()  # a search that a limit stopped may hold a solution that is not the best
    return sum(not solver.holds(ray) for ray in rays)

"""A chamber as a constraint programmer would state it. Read this encoding first.

Each pulse has an integer variable for the emitter that it fires, and one for each particle's cell.
A table gives the cell that a particle wants. An element constraint then gives it that cell, or
leaves it where it was if another particle is in the way.
"""

from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, IntVar

from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.models.encoded import ChamberEncoding
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.cpsat import literal_of, to_model
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.model_formula import ModelFormula


class Encoder:
    """Writes one chamber's model for any horizon."""

    def __init__(self, chamber: Chamber) -> None:
        self.chamber = chamber
        self.floor = [at for at in all_cells(chamber.rows, chamber.cols) if at not in chamber.walls]
        self.number = {cell: number for number, cell in enumerate(self.floor)}
        self.rest = len(chamber.emitters)
        """What a pulse fires once a short plan is over."""
        self.wishes = {charge: self._wishes(charge) for charge in "-+"}

    def stranded(self) -> bool:
        """This encoding leaves all reasoning to the solver."""
        return False

    def encode(self, horizon: int, *, exactly: bool, allowance: Allowance) -> ChamberEncoding:
        """The plans of `horizon` pulses, or unless `exactly`, of at most that many."""
        model = to_model(Formula())
        fired = [model.new_int_var(0, self.rest - exactly, "") for _ in range(horizon)]
        fires = [_indicators(model, emitter, self.rest + 1) for emitter in fired]
        for now, later in pairwise(fires):
            model.add_implication(now[self.rest], later[self.rest])

        cells = [[model.new_constant(self.number[cell]) for cell in self.chamber.start]]
        for emitter in fired:
            allowance.check()
            cells.append(self._add_pulse(model, emitter, cells[-1]))

        rings = [[self.number[ring]] for ring in self.chamber.rings]
        for cell in cells[-1]:
            model.add_allowed_assignments([cell], rings)

        fire = [[literal_of(on) for on in pulse[: self.rest]] for pulse in fires]
        at = []
        for moment in cells:
            allowance.check()
            places = [_indicators(model, cell, len(self.floor)) for cell in moment]
            at.append([dict(zip(self.floor, map(literal_of, p), strict=True)) for p in places])
        return ChamberEncoding(ModelFormula("integer", model, determined=True), fire, at)

    def _add_pulse(self, model: CpModel, emitter: IntVar, before: list[IntVar]) -> list[IntVar]:
        """The particles' cells after each has tried its step, in list order."""
        after: list[IntVar] = []
        for turn, particle in enumerate(self.chamber.particles):
            wish, cell = (model.new_int_var(0, len(self.floor) - 1, "") for _ in range(2))
            model.add_allowed_assignments(
                [before[turn], emitter, wish], self.wishes[particle.charge]
            )
            in_the_way = after + before[turn + 1 :]
            if not self.chamber.rules.vacated_cells_free:
                in_the_way += before[:turn]
            model.add_element(_is_among(model, wish, in_the_way), [wish, before[turn]], cell)
            after.append(cell)
        return after

    def _wishes(self, charge: str) -> list[tuple[int, int, int]]:
        """Rows of a cell, an emitter, and where that sends a particle which is on its own."""
        solid = self.chamber.emitters if self.chamber.rules.emitters_block else ()
        variant, rows = self.chamber.variant_aims, []
        for cell, here in self.number.items():
            for emitter, source in enumerate(self.chamber.emitters):
                wish = variant[cell, charge, source] if variant else _step(cell, charge, source)
                rows.append((here, emitter, here if wish in solid else self.number.get(wish, here)))
            rows.append((here, self.rest, here))
        return rows


def _step(cell: Cell, charge: str, emitter: Cell) -> Cell:
    """One step along the axis on which the emitter is further. A tie goes along the row."""
    attraction = 1 if charge == "-" else -1
    rows_apart, cols_apart = emitter[0] - cell[0], emitter[1] - cell[1]
    if abs(rows_apart) <= abs(cols_apart):
        return cell[0], cell[1] + attraction * max(-1, min(cols_apart, 1))
    return cell[0] + attraction * max(-1, min(rows_apart, 1)), cell[1]


def _is_among(model: CpModel, variable: IntVar, others: list[IntVar]) -> IntVar:
    """A Boolean that is true exactly when the variable equals one of the others."""
    equal = [model.new_bool_var("") for _ in others]
    for same, other in zip(equal, others, strict=True):
        model.add(variable == other).only_enforce_if(same)
        model.add(variable != other).only_enforce_if(~same)
    among = model.new_bool_var("")
    model.add_max_equality(among, [0, *equal])
    return among


def _indicators(model: CpModel, variable: IntVar, values: int) -> list[IntVar]:
    """A Boolean for each value from 0, which is how `fire` and `at` show a variable."""
    indicators = [model.new_bool_var("") for _ in range(values)]
    model.add_map_domain(variable, indicators)
    return indicators

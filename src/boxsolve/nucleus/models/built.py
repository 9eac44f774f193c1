"""A chamber's `CpModel` with its variables, as researchers are given it."""

from dataclasses import dataclass

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from boxsolve.core.cells import Cell, all_cells, cell_name
from boxsolve.nucleus.models.encoded import ChamberEncoding
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.cpsat import named_variable, require_solution, to_model
from boxsolve.solvers.formula import FALSE


@dataclass(frozen=True)
class ChamberModel:
    """Add constraints to `model`, solve it with your own `CpSolver`, and read the `plan`.

    Its solutions are the sequences of at most `horizon` pulses that end with every particle on a
    ring. A shorter one fires nothing in its last pulses.
    """

    model: CpModel
    fire: dict[tuple[int, str], IntVar]
    """`fire[1, "D"]` is true when the first pulse fires D."""
    at: dict[tuple[int, int, Cell], IntVar]
    """`at[3, 1, (2, 4)]` is true when, after three pulses, the first particle is at (2, 4)."""

    def plan(self, solver: CpSolver) -> str:
        """The plan that `solver` found."""
        require_solution(solver)
        return "".join(letter for (_, letter), on in self.fire.items() if solver.boolean_value(on))


def as_model(chamber: Chamber, encoded: ChamberEncoding) -> ChamberModel:
    """The model and its variables."""
    model = to_model(encoded.formula)
    fire = {
        (pulse, letter): named_variable(model, literal, f"fire_{pulse}_{letter}")
        for pulse, literals in enumerate(encoded.fire, 1)
        for letter, literal in zip(chamber.letters, literals, strict=True)
    }
    at = {
        (pulses, particle, cell): named_variable(
            model, place.get(cell, FALSE), f"at_{pulses}_{particle}_{cell_name(cell)}"
        )
        for pulses, places in enumerate(encoded.at)
        for particle, place in enumerate(places, 1)
        for cell in all_cells(chamber.rows, chamber.cols)
    }
    return ChamberModel(model, fire, at)

"""A box's `CpModel` with its variables, as researchers are given it."""

from dataclasses import dataclass

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.ports import Layout
from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.validation import grid_cells
from boxsolve.solvers.cpsat import named_variable, require_solution, to_model


@dataclass(frozen=True)
class BoxModel:
    """Add constraints to `model`, solve it with your own `CpSolver`, and read the `layout`.

    The atoms do not determine the model's other variables, so list solutions with `exclude` rather
    than with CP-SAT's `enumerate_all_solutions`.
    """

    model: CpModel
    atom: dict[Cell, IntVar]
    """For each cell, whether it holds an atom."""

    def layout(self, solver: CpSolver) -> Layout:
        """The atoms of the solution that `solver` found."""
        require_solution(solver)
        return tuple(cell for cell, atom in self.atom.items() if solver.boolean_value(atom))

    def exclude(self, layout: Layout) -> None:
        """Rule out one layout, so that solving again finds another."""
        atoms = grid_cells(layout, "the layout", *max(self.atom))
        self.model.add_bool_or([~atom if at in atoms else atom for at, atom in self.atom.items()])


def as_model(encoded: BoxEncoding) -> BoxModel:
    """The model and its variables."""
    model = to_model(encoded.formula)
    atom = {at: named_variable(model, n, f"atom_{cell_name(at)}") for at, n in encoded.atom.items()}
    return BoxModel(model, atom)

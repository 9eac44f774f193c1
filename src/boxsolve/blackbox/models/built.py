"""A box's `CpModel` with its variables, as researchers are given it to add to."""

from collections.abc import Callable, Mapping
from functools import cached_property

from ortools.sat.python.cp_model import CpSolver, IntVar

from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, all_cells, cell_name
from boxsolve.core.encodings import Encoding
from boxsolve.core.limits import Allowance
from boxsolve.core.validation import grid_cells
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.open_model import Built, Variables, require_solution, with_additions


class BoxModel(Built):
    """Add constraints to `model`, solve it with `solver()`, and read the `layout`.

    The atoms do not determine the model's other variables, so list solutions with `exclude` rather
    than with CP-SAT's `enumerate_all_solutions`.
    """

    def __init__(self, encoded: BoxEncoding) -> None:
        super().__init__(encoded.formula)
        self._atom = encoded.atom

    @cached_property
    def atom(self) -> Mapping[Cell, IntVar]:
        """For each cell, whether it holds an atom."""
        return Variables(self.model, self._atom, lambda cell: f"atom_{cell_name(cell)}")

    def layout(self, solver: CpSolver) -> Layout:
        """The atoms of the solution that `solver` found."""
        require_solution(solver)
        return tuple(cell for cell, atom in self.atom.items() if solver.boolean_value(atom))

    def exclude(self, layout: Layout) -> None:
        """Rule out one layout, so that solving again finds another."""
        atoms = grid_cells(layout, "the layout", *max(self.atom))
        self.model.add_bool_or([~atom if at in atoms else atom for at, atom in self.atom.items()])


def as_model(encoded: BoxEncoding) -> BoxModel:
    """The whole model, and its variables."""
    built = BoxModel(encoded)
    built.model.complete()
    built.atom = dict(built.atom)
    return built


def encode_extended(
    name: str,
    base: Encoding[BoxEncoding] | None,
    extend: Callable[[BoxModel, Box], None],
    box: Box,
    allowance: Allowance,
) -> BoxEncoding:
    """The box in a user's encoding."""
    encoded = base.encode(box, allowance) if base else _bare(box)
    extend(built := BoxModel(encoded), box)
    return BoxEncoding(with_additions(built, name), encoded.atom)


def _bare(box: Box) -> BoxEncoding:
    formula = Formula()
    return BoxEncoding(formula, {at: formula.variable() for at in all_cells(box.rows, box.cols)})

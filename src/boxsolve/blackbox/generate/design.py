"""Layouts to order: CP-SAT proposes one after another, until it proves that none is left."""

from random import Random

from ortools.sat.python import cp_model

from boxsolve.blackbox.generate.requirements import Design
from boxsolve.blackbox.models.design import DesignModel, design_model
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout
from boxsolve.blackbox.rules import table_of
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import cell_names
from boxsolve.core.errors import Disagreement, InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat_parameters import configured_solver
from boxsolve.solvers.watch import watched

# Nominal seconds: to load one cell of the model, and for a unit of CP-SAT's deterministic time.
_A_CELL_LOADED, _A_UNIT = 2e-4, 2.0
_UNITS_IN_RANDOM_ORDER = 0.05


class Designer:
    """Proposes each layout of a design once. All that it does follows from the `rng`s."""

    def __init__(self, shape: Shape, design: Design) -> None:
        self._shape, self._design = shape, design
        self._built: DesignModel | None = None
        self.effort = 0.0
        self.finished = False
        """Whether it is proved that every layout has been proposed."""
        self.in_doubt = False
        """Whether some layout was turned down without a proof that it could not do."""

    def propose(self, rng: Random, allowance: Allowance, effort_limit: float) -> Layout | None:
        """A new layout, unless there is none or the effort runs out."""
        built = self._built = self._built or self._build(allowance)
        atoms = rng.sample(list(built.atom.values()), len(built.atom))
        count = rng.randint(self._shape.least_atoms, self._shape.most_atoms)
        # Left to itself, CP-SAT gives near copies of one layout, so it starts from random cells.
        built.model.proto.search_strategy.clear()
        for part, value in (
            (atoms[:count], cp_model.SELECT_MAX_VALUE),
            (atoms[count:], cp_model.SELECT_MIN_VALUE),
        ):
            built.model.add_decision_strategy(part, cp_model.CHOOSE_FIRST, value)
        for branching, units in (
            ("FIXED_SEARCH", _UNITS_IN_RANDOM_ORDER),
            ("AUTOMATIC_SEARCH", effort_limit / _A_UNIT),
        ):
            solver = configured_solver(
                {
                    "search_branching": branching,
                    "max_deterministic_time": units,
                    "catch_sigint_signal": False,
                }
            )
            status = watched(lambda: solver.solve(built.model), solver.stop_search, allowance)  # noqa: B023
            self.effort += _A_CELL_LOADED * len(atoms) + _A_UNIT * solver.deterministic_time
            if status == cp_model.MODEL_INVALID:
                raise InvalidInput(f"CP-SAT refuses the model: {solver.solution_info()}")
            if status == cp_model.INFEASIBLE:
                self.finished = True
                return None
            if status != cp_model.UNKNOWN:
                return self._taken(built, solver)
        return None

    def _taken(self, built: DesignModel, solver: cp_model.CpSolver) -> Layout:
        """The solver's layout, replayed on the simulator and ruled out for the future."""
        shape = self._shape
        layout = tuple(at for at, atom in built.atom.items() if solver.boolean_value(atom))
        for port, outcome in table_of(shape.rows, shape.cols, layout, shape.rules).items():
            if solver.value(built.result[port]) != built.code(outcome):
                raise Disagreement(f"a designed layout fails its replay: {cell_names(layout)}")
        built.model.add_bool_or(
            [~atom if at in layout else atom for at, atom in built.atom.items()]
        )
        return layout

    def _build(self, allowance: Allowance) -> DesignModel:
        shape, design = self._shape, self._design
        exits = design.require is not None
        built = design_model(shape.rows, shape.cols, shape.rules, allowance, exits)
        model, atom, ports = built.model, built.atom, len(built.result)
        model.add_linear_constraint(sum(atom.values()), shape.least_atoms, shape.most_atoms)
        model.add_bool_and(
            [*(atom[at] for at in design.atoms), *(~atom[at] for at in design.empty)]
        )
        if design.symmetry:
            for at in atom:
                model.add(atom[at] == atom[design.symmetry.cell(at, shape.rows, shape.cols)])
        if design.counts:
            counts = {
                "hits": sum(built.gives(port, HIT) for port in built.result),
                "reflections": sum(built.gives(port, REFLECTION) for port in built.result),
                "detours": model.new_int_var(0, ports // 2, "detours"),
            }
            model.add(counts["hits"] + counts["reflections"] + 2 * counts["detours"] == ports)
            for what, (least, most) in design.counts.items():
                model.add(counts[what] >= least)
                model.add(counts[what] <= (ports if most is None else most))
        returned = design.require and design.require(built)
        if isinstance(returned, cp_model.BoundedLinearExpression | cp_model.LinearExpr):
            raise InvalidInput("require returned a condition; give that to built.model.add(…)")
        return built

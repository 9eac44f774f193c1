"""A chamber's `CpModel` with its variables, as researchers are given it to add to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar

from boxsolve.core.cells import Cell, all_cells, cell_name
from boxsolve.core.encodings import Encoding
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.models.encoded import ChamberEncoder, ChamberEncoding
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.cpsat import named_variable, require_solution, to_model
from boxsolve.solvers.cpsat_parameters import configured_solver
from boxsolve.solvers.formula import FALSE, Formula
from boxsolve.solvers.model_formula import ModelFormula


@dataclass(frozen=True)
class ChamberModel:
    """Add constraints to `model`, solve it with `solver()`, and read the `plan`.

    Its solutions are the sequences of at most `horizon` pulses that end with every particle on a
    ring. A shorter one fires nothing in its last pulses.
    """

    model: CpModel
    fire: dict[tuple[int, str], IntVar]
    """`fire[1, "D"]` is true when the first pulse fires D."""
    at: dict[tuple[int, int, Cell], IntVar]
    """`at[3, 1, (2, 4)]` is true when, after three pulses, the first particle is at (2, 4)."""

    @property
    def horizon(self) -> int:
        """The most pulses in a plan."""
        return next(reversed(self.at))[0]

    def solver(self, **parameters: object) -> CpSolver:
        """A solver with the parameters that the `cpsat` engine uses, and these on top."""
        return configured_solver(parameters)

    def plan(self, solver: CpSolver) -> str:
        """The plan that `solver` found."""
        require_solution(solver)
        return "".join(letter for (_, letter), on in self.fire.items() if solver.boolean_value(on))


def as_model(
    chamber: Chamber, encoded: ChamberEncoding, allowance: Allowance | None = None
) -> ChamberModel:
    """The model and its variables."""
    model = to_model(encoded.formula, allowance)
    fire = {
        (pulse, letter): named_variable(model, literal, f"fire_{pulse}_{letter}")
        for pulse, literals in enumerate(encoded.fire, 1)
        for letter, literal in zip(chamber.letters, literals, strict=True)
    }
    at, never = {}, named_variable(model, FALSE, "")
    for pulses, places in enumerate(encoded.at):
        for particle, place in enumerate(places, 1):
            for cell in all_cells(chamber.rows, chamber.cols):
                at[pulses, particle, cell] = never
            for cell, literal in place.items():
                name = f"at_{pulses}_{particle}_{cell_name(cell)}"
                at[pulses, particle, cell] = named_variable(model, literal, name)
    return ChamberModel(model, fire, at)


class ExtendedEncoder:
    """Writes a chamber in a user's encoding."""

    def __init__(
        self,
        name: str,
        base: Encoding[ChamberEncoder] | None,
        extend: Callable[..., None],
        chamber: Chamber,
    ) -> None:
        self._name, self._extend, self._chamber = name, extend, chamber
        self._base = base.encode(chamber) if base else None

    def stranded(self) -> bool:
        """More constraints cannot make a plan where the base has none."""
        return self._base is not None and self._base.stranded()

    def encode(self, horizon: int, *, exactly: bool, allowance: Allowance) -> ChamberEncoding:
        """The base's formula for a horizon, with the user's additions."""
        if self._base is None:
            encoded = self._bare(horizon, exactly)
        else:
            encoded = self._base.encode(horizon, exactly=exactly, allowance=allowance)
        if exactly and [] in encoded.formula.clauses:
            return encoded  # no solver will be asked, so the user is not charged for this horizon
        built = as_model(self._chamber, encoded, allowance)
        self._extend(built, self._chamber)
        return replace(encoded, formula=ModelFormula(self._name, built.model, encoded.formula))

    def _bare(self, horizon: int, exactly: bool) -> ChamberEncoding:
        """The variables, with no rule of the game. A pulse fires no more than one emitter."""
        chamber, formula = self._chamber, Formula()
        fire = [[formula.variable() for _ in chamber.emitters] for _ in range(horizon)]
        for pulse in fire:
            formula.count_between(pulse, int(exactly), 1)
        cells = all_cells(chamber.rows, chamber.cols)
        at = [
            [{cell: formula.variable() for cell in cells} for _ in chamber.particles]
            for _ in range(horizon + 1)
        ]
        return ChamberEncoding(formula, fire, at)

"""A chamber's `CpModel` with its variables, as researchers are given it to add to."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from ortools.sat.python.cp_model import CpSolver, IntVar

from boxsolve.core.cells import Cell, all_cells, cell_name
from boxsolve.core.encodings import Encoding
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.models.encoded import ChamberEncoder, ChamberEncoding
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.formula import FALSE, Formula
from boxsolve.solvers.open_model import Built, Variables, require_solution, with_additions


class ChamberModel(Built):
    """Add constraints to `model`, solve it with `solver()`, and read the `plan`.

    Its solutions are the sequences of `horizon` pulses that end with every particle on a ring. With
    `rests` they may be shorter, and then fire nothing in their last pulses.
    """

    def __init__(self, chamber: Chamber, encoded: ChamberEncoding, *, rests: bool) -> None:
        super().__init__(encoded.formula)
        self._chamber, self._encoded = chamber, encoded
        self.rests = rests
        """Whether a plan may be shorter than the horizon. If not, every pulse fires an emitter."""

    @property
    def horizon(self) -> int:
        """The most pulses in a plan."""
        return len(self._encoded.fire)

    @cached_property
    def fire(self) -> Mapping[tuple[int, str], IntVar]:
        """`fire[1, "D"]` is true when the first pulse fires D."""
        literals = {
            (pulse, letter): literal
            for pulse, fires in enumerate(self._encoded.fire, 1)
            for letter, literal in zip(self._chamber.letters, fires, strict=True)
        }
        return Variables(self.model, literals, lambda key: f"fire_{key[0]}_{key[1]}")

    @cached_property
    def at(self) -> Mapping[tuple[int, int, Cell], IntVar]:
        """`at[3, 1, (2, 4)]` is true when, after three pulses, the first particle is at (2, 4)."""
        cells = all_cells(self._chamber.rows, self._chamber.cols)
        literals = {
            (pulses, particle, cell): place.get(cell, FALSE)
            for pulses, places in enumerate(self._encoded.at)
            for particle, place in enumerate(places, 1)
            for cell in cells
        }
        return Variables(
            self.model, literals, lambda key: f"at_{key[0]}_{key[1]}_{cell_name(key[2])}"
        )

    def plan(self, solver: CpSolver) -> str:
        """The plan that `solver` found."""
        require_solution(solver)
        return "".join(letter for (_, letter), on in self.fire.items() if solver.boolean_value(on))


def as_model(chamber: Chamber, encoded: ChamberEncoding) -> ChamberModel:
    """The whole model of the plans within a horizon, and its variables."""
    built = ChamberModel(chamber, encoded, rests=True)
    built.model.complete()
    built.fire, built.at = dict(built.fire), dict(built.at)
    return built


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
        if exactly and encoded.formula.refuted:
            return encoded  # no solver will be asked, so the user is not charged for this horizon
        built = ChamberModel(self._chamber, encoded, rests=not exactly)
        self._extend(built, self._chamber)
        return replace(encoded, formula=with_additions(built, self._name))

    def _bare(self, horizon: int, exactly: bool) -> ChamberEncoding:
        """The variables, with no rule of the game. A pulse fires no more than one emitter."""
        chamber, formula = self._chamber, Formula()
        formula.determined = False
        fire = [[formula.variable() for _ in chamber.emitters] for _ in range(horizon)]
        for pulse in fire:
            formula.count_between(pulse, int(exactly), 1)
        cells = all_cells(chamber.rows, chamber.cols)
        at = [
            [{cell: formula.variable() for cell in cells} for _ in chamber.particles]
            for _ in range(horizon + 1)
        ]
        return ChamberEncoding(formula, fire, at)

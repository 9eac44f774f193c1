"""Every box of one shape at once, as a CP-SAT model in which the ports' results are variables.

A ray's *fate* is the result that it will come to. It has one for each cell and heading, equal to
that of the ray's next cell and heading. A ray that turns round retraces its path, so its fate is a
reflection. No ray from a port loops, so the atoms determine every result. Nothing about movement
is shared with the simulator.
"""

from dataclasses import dataclass
from itertools import product

from ortools.sat.python.cp_model import CpModel, IntVar

from boxsolve.blackbox.ports import HIT, REFLECTION, BoxRules, Outcome, Port, port_cells
from boxsolve.core.cells import Cell, all_cells, cell_name
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import Allowance

_INWARD = {"top": (1, 0), "right": (0, -1), "bottom": (-1, 0), "left": (0, 1)}
_HIT, _REFLECTION, _DETOUR = range(3)


@dataclass(frozen=True)
class DesignModel:
    """What `require` is given, to add constraints to `model`."""

    model: CpModel
    atom: dict[Cell, IntVar]
    """For each cell, whether it holds an atom."""
    result: dict[Port, IntVar]
    """For each port, such as ("top", 1), the `code` of its ray's outcome."""
    _codes: dict[Outcome, int]

    def code(self, outcome: Outcome) -> int:
        """The number for "H", for "R", or for a detour that comes out at a given port."""
        if outcome not in tuple(self._codes):
            raise InvalidInput(f"a result is 'H', 'R' or a port of the box, not {quoted(outcome)}")
        return self._codes[outcome]

    def gives(self, port: Port, outcome: Outcome) -> IntVar:
        """A Boolean that is true just when a port's ray has this outcome."""
        holds, code = self.model.new_bool_var(""), self.code(outcome)
        self.model.add(self.result[port] == code).only_enforce_if(holds)
        self.model.add(self.result[port] != code).only_enforce_if(~holds)
        return holds


def design_model(
    rows: int, cols: int, rules: BoxRules, allowance: Allowance, exits: bool = True
) -> DesignModel:
    """The model, for any number of atoms. Without `exits` all detours share a code, for speed."""
    model, ports = CpModel(), port_cells(rows, cols)
    codes: dict[Outcome, int] = {HIT: _HIT, REFLECTION: _REFLECTION}
    codes |= {port: _DETOUR + number * exits for number, port in enumerate(ports)}
    most, nothing = max(codes.values()), model.new_constant(0)
    atom = {at: model.new_bool_var(f"atom_{cell_name(at)}") for at in all_cells(rows, cols)}
    result = {port: model.new_int_var(0, most, f"result_{port}") for port in ports}

    states = list(product(atom, _INWARD.values()))
    fate: dict[tuple[Cell, Cell], IntVar | int] = {
        state: model.new_int_var(0, most, "") for state in states
    }
    for port, at in ports.items():
        down, across = _INWARD[port.side]
        fate[at, (-down, -across)] = codes[port]

    def in_front(at: Cell, heading: Cell) -> tuple[IntVar | int, IntVar, IntVar, IntVar]:
        """The fate of a ray that advances, and the atoms ahead, on its left and on its right."""
        down, across = heading
        row, col = at[0] + down, at[1] + across
        cells = (row, col), (row - across, col + down), (row + across, col - down)
        ahead, left, right = (atom.get(cell, nothing) for cell in cells)
        return fate[(row, col), heading], ahead, left, right

    for at, (down, across) in states:
        allowance.check()
        here = fate[at, (down, across)]
        onward, ahead, left, right = in_front(at, (down, across))
        model.add(here == _HIT).only_enforce_if(ahead)
        model.add(here == _REFLECTION).only_enforce_if(~ahead, left, right)
        model.add(here == fate[at, (across, -down)]).only_enforce_if(~ahead, left, ~right)
        model.add(here == fate[at, (-across, down)]).only_enforce_if(~ahead, ~left, right)
        model.add(here == onward).only_enforce_if(~ahead, ~left, ~right)

    for port, at in ports.items():
        onward, ahead, left, right = in_front(at, _INWARD[port.side])
        hit = [ahead, ~left, ~right] if rules.reflection_first else [ahead]
        model.add(result[port] == _HIT).only_enforce_if(hit)
        for beside in (left, right):
            reflected = [beside] if rules.reflection_first else [beside, ~ahead]
            model.add(result[port] == _REFLECTION).only_enforce_if(reflected)
        model.add(result[port] == onward).only_enforce_if(~ahead, ~left, ~right)
    return DesignModel(model, atom, result, codes)

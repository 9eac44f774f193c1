"""A box as a constraint programmer would state it. Read this encoding first.

Wherever a ray may be, and whichever way it faces, an integer variable holds its *fate*: the port by
which it will leave, or a hit. The three cells in front choose its action, by a table, and the
action chooses whose fate it shares, by an element constraint. The puzzle fixes those at the ports.
"""

from itertools import product

from ortools.sat.python.cp_model import CpModel, IntVar

from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.ports import HIT, REFLECTION, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat import literal_of, to_model
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.model_formula import ModelFormula

Heading = tuple[int, int]
Row = tuple[int, int, int, int]

HEADINGS: list[Heading] = [(-1, 0), (0, 1), (1, 0), (0, -1)]
NORTH, EAST, SOUTH, WEST = HEADINGS
ADVANCE, TURN_RIGHT, TURN_LEFT, TURN_ROUND, STOP = range(5)
ABSORBED = 0
"""The fate of a hit. The ports are numbered from 1."""

ACTIONS = [
    # Atoms ahead, on the left and on the right, and what the ray then does.
    (0, 0, 0, ADVANCE),
    (0, 1, 0, TURN_RIGHT),
    (0, 0, 1, TURN_LEFT),
    (0, 1, 1, TURN_ROUND),
    *[(1, left, right, STOP) for left, right in product((0, 1), repeat=2)],
]
REFLECTION_FIRST = [
    # Under that rule, a ray at its port turns back from an atom on either side, come what may.
    (ahead, left, right, TURN_ROUND if left or right else action)
    for ahead, left, right, action in ACTIONS
]


def encode(box: Box, allowance: Allowance) -> BoxEncoding:
    """The box as a model."""
    model = to_model(Formula())
    ports = _ports(box)
    number = {port: number for number, port in enumerate(ports, 1)}

    atom = {cell: model.new_bool_var("") for cell in all_cells(box.rows, box.cols)}
    model.add_linear_constraint(sum(atom.values()), box.least_atoms, box.most_atoms)

    fate: dict[tuple[Cell, Heading], IntVar | int] = {
        state: model.new_int_var(ABSORBED, len(ports), "") for state in product(atom, HEADINGS)
    }
    for port, (cell, inward) in ports.items():
        fate[cell, _right_of(_right_of(inward))] = number[port]  # it has left the box

    for cell, heading in product(atom, HEADINGS):
        allowance.check()
        right = _right_of(heading)
        back = _right_of(right)
        onward = fate[_next(cell, heading), heading]
        fates = [onward, fate[cell, right], fate[cell, _right_of(back)], fate[cell, back], ABSORBED]
        model.add_element(_action(model, atom, cell, heading, ACTIONS), fates, fate[cell, heading])

    at_port = REFLECTION_FIRST if box.rules.reflection_first else ACTIONS
    for port, outcome in box.table.items():
        cell, inward = ports[port]
        own = number[port]
        fates = [fate[_next(cell, inward), inward], own, own, own, ABSORBED]  # a turn reflects it
        seen = ABSORBED if outcome == HIT else own if outcome == REFLECTION else number[outcome]
        model.add_element(_action(model, atom, cell, inward, at_port), fates, seen)

    literals = {cell: literal_of(variable) for cell, variable in atom.items()}
    return BoxEncoding(ModelFormula("integer", model), literals)


def _action(
    model: CpModel, atom: dict[Cell, IntVar], cell: Cell, heading: Heading, actions: list[Row]
) -> IntVar:
    """What a ray does in a cell. There are no atoms outside the box."""
    ahead, (down, across) = _next(cell, heading), _right_of(heading)
    in_front = [ahead, _next(ahead, (-down, -across)), _next(ahead, (down, across))]
    action = model.new_int_var(ADVANCE, STOP, "")
    model.add_allowed_assignments([*(atom.get(at, 0) for at in in_front), action], actions)
    return action


def _ports(box: Box) -> dict[Port, tuple[Cell, Heading]]:
    """Each port's cell, just outside the box, and the heading into the box."""
    ports = {}
    for col in range(1, box.cols + 1):
        ports[Port("top", col)] = (0, col), SOUTH
        ports[Port("bottom", col)] = (box.rows + 1, col), NORTH
    for row in range(1, box.rows + 1):
        ports[Port("left", row)] = (row, 0), EAST
        ports[Port("right", row)] = (row, box.cols + 1), WEST
    return ports


def _next(cell: Cell, heading: Heading) -> Cell:
    return cell[0] + heading[0], cell[1] + heading[1]


def _right_of(heading: Heading) -> Heading:
    return heading[1], -heading[0]

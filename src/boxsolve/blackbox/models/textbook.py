"""A box as clauses that follow its rays step by step, with nothing worked out beforehand.

This is the second opinion on the lean encoding, so it takes its movement from the rules alone.
A *layer* has a variable for each step from a cell to the next, meaning "one of my rays takes it".
The hits have one layer, the reflections one, and each detour its own.
"""

from typing import NamedTuple

from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.ports import HIT, REFLECTION, Outcome, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.solvers.formula import FALSE, TRUE, Formula

Step = tuple[Cell, Cell]
"""The cell that a ray leaves, and the one that it enters."""

Layer = dict[Step, int]
"""A step that is left out may not be taken."""


class _View(NamedTuple):
    """The three atoms that a ray looks for, and the steps that it can take next."""

    ahead: int
    left: int
    right: int
    onward: Step
    leftward: Step
    rightward: Step


def encode(box: Box, allowance: Allowance) -> BoxEncoding:
    """The box as a formula."""
    formula = Formula()
    atom = {cell: formula.variable() for cell in all_cells(box.rows, box.cols)}
    formula.count_between(atom.values(), box.least_atoms, box.most_atoms)
    after = {
        ((row - down, col - across), (row, col)): _view(atom, (row, col), down, across)
        for row, col in atom
        for down, across in ((-1, 0), (0, 1), (1, 0), (0, -1))
    }
    for outcome, ports in _groups(box):
        allowance.check()
        starts = [_view_from_port(box, atom, port) for port in ports]
        if isinstance(outcome, Port):
            # A detour takes the same steps from either end, so the two directions share a variable.
            # That makes it propagate from both, and lets it leave by its own two ports.
            layer = {step: TRUE for view in starts for step in (view.onward, view.onward[::-1])}
            for step in after:
                if step[0] in atom and step not in layer:
                    layer[step] = layer[step[::-1]] = formula.variable()
        else:
            layer = {step: formula.variable() for step in after}
        for view in starts:
            _add_entry(formula, view, layer, outcome, box.rules.reflection_first)
        for step, view in after.items():
            if step in layer:
                _add_move(formula, layer[step], view, layer, outcome)
    return BoxEncoding(formula, atom)


def _groups(box: Box) -> list[tuple[Outcome, list[Port]]]:
    """For each layer, how its rays end and the ports at which they start."""
    groups: dict[Outcome, list[Port]] = {}
    for port, outcome in box.table.items():
        ending = outcome if isinstance(outcome, str) else max(port, outcome)
        groups.setdefault(ending, []).append(port)
    return list(groups.items())


def _view(atom: dict[Cell, int], cell: Cell, down: int, across: int) -> _View:
    row, col = cell
    ahead = (row + down, col + across)
    return _View(
        atom.get(ahead, FALSE),
        atom.get((ahead[0] - across, ahead[1] + down), FALSE),
        atom.get((ahead[0] + across, ahead[1] - down), FALSE),
        (cell, ahead),
        (cell, (row - across, col + down)),
        (cell, (row + across, col - down)),
    )


def _view_from_port(box: Box, atom: dict[Cell, int], port: Port) -> _View:
    cell, down, across = {
        "top": ((0, port.number), 1, 0),
        "bottom": ((box.rows + 1, port.number), -1, 0),
        "left": ((port.number, 0), 0, 1),
        "right": ((port.number, box.cols + 1), 0, -1),
    }[port.side]
    return _view(atom, cell, down, across)


def _add_entry(
    formula: Formula, view: _View, layer: Layer, outcome: Outcome, reflection_first: bool
) -> None:
    """A ray at its port is a hit or a reflection, whichever comes first, or else it enters."""
    if reflection_first:
        hit, reflections = [view.ahead, -view.left, -view.right], [[view.left], [view.right]]
    else:
        hit, reflections = [view.ahead], [[-view.ahead, view.left], [-view.ahead, view.right]]
    forbidden = ([] if outcome == HIT else [hit]) + ([] if outcome == REFLECTION else reflections)
    for sight in forbidden:
        formula.add(*(-seen for seen in sight))
    formula.add(view.ahead, view.left, view.right, layer[view.onward])


def _add_move(formula: Formula, taken: int, view: _View, layer: Layer, outcome: Outcome) -> None:
    """A ray inside is a hit, or else it turns round, turns away or advances."""
    hits, left, right, onward, leftward, rightward = view
    if outcome != HIT:
        formula.add(-taken, -hits)
        hits = FALSE
    if outcome != REFLECTION:  # a ray that turns round retraces its path to its own port
        formula.add(-taken, hits, -left, -right)
    # A ray that turns faces three cells which it has already seen empty, so it steps at once.
    formula.add(-taken, hits, -left, right, layer.get(rightward, FALSE))
    formula.add(-taken, hits, left, -right, layer.get(leftward, FALSE))
    formula.add(-taken, hits, left, right, layer.get(onward, FALSE))

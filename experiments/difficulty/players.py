"""Players that `grade` knows nothing of. They share only the simulators with it."""

from boxsolve.blackbox.ports import HIT, REFLECTION, Port, port_cells
from boxsolve.blackbox.rules import INWARD


def glance(box):
    """The atoms that two patterns on the ring show, outside the cells that the ring clears."""
    table, outside = box.table, port_cells(box.rows, box.cols)
    cleared, shown = set(), set()
    for port, outcome in table.items():
        (row, col), (down, across) = outside[port], INWARD[port.side]
        first = row + down, col + across
        if outcome == HIT:
            beside = [table.get(Port(port.side, port.number + by), REFLECTION) for by in (-1, 1)]
            if beside == [REFLECTION, REFLECTION]:
                shown.add(first)
        elif outcome == REFLECTION:
            cleared.add(first)
        else:
            (far_row, far_col), (far_down, far_across) = outside[outcome], INWARD[outcome.side]
            facing = (far_down, far_across) == (-down, -across)
            length = max(box.rows, box.cols) if facing and port.number == outcome.number else 1
            cleared |= {
                (row + far * down + by * across, col + far * across + by * down)
                for far in range(1, length + 1)
                for by in (-1, 0, 1)
            }
            if down and far_across:
                shown.add((far_row + down, col + far_across))
    inside = {(row, col) for row, col in shown if 0 < row <= box.rows and 0 < col <= box.cols}
    return inside - cleared

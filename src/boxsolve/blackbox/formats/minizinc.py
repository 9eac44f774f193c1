"""A box as data for the MiniZinc model that stands beside this file."""

from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Outcome, port_cells
from boxsolve.blackbox.puzzle import Box


def data(box: Box, excluded: list[Layout]) -> dict[str, object]:
    """The model's parameters."""
    ports = list(port_cells(box.rows, box.cols))
    code: dict[Outcome | None, object] = {None: "UNFIRED", HIT: "HIT"}
    code |= {port: number for number, port in enumerate(ports, 1)}
    outcomes = {port: box.table.get(port) for port in ports}
    return {
        "rows": box.rows,
        "cols": box.cols,
        "least_atoms": box.least_atoms,
        "most_atoms": box.most_atoms,
        "reflection_first": box.rules.reflection_first,
        "result": [code[port if seen == REFLECTION else seen] for port, seen in outcomes.items()],
        "excluded": [{(row - 1) * box.cols + col for row, col in each} for each in excluded],
    }

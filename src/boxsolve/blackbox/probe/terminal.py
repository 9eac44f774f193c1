"""A position of the classic game, and a whole game, for a terminal."""

from collections.abc import Iterator

from boxsolve.blackbox.ports import HIT, REFLECTION, Port, port_cells
from boxsolve.blackbox.probe.results import Probe
from boxsolve.core.cells import Cell, cell_names
from boxsolve.core.census import large_number
from boxsolve.core.numbers import number
from boxsolve.core.terminal import aligned, counted, paint

_RESULTS = {HIT: "a hit", REFLECTION: "a reflection"}


def standing(probe: Probe) -> str:
    """How many layouts fit, and whether that settles the box."""
    if not probe.layouts:
        return "no layout fits these rays"
    count = large_number(probe.layouts if probe.exact else _two_figures(probe.layouts))
    fit = "1 layout fits" if probe.layouts == 1 else f"{count} layouts fit"
    settled = {True: ", and the box is settled", False: "", None: ", which may settle it"}
    return f"{'' if probe.exact else 'about '}{fit}{settled[probe.settled]}"


def score(probe: Probe) -> str:
    """Such as "7 rays, 10 points"."""
    return f"{counted(probe.rays, 'ray')}, {counted(probe.points, 'point')}"


def chance_label(probe: Probe, cell: Cell) -> str:
    """A cell's chance as a percentage. Only a proof makes it none or all."""
    return str(min(99, round(100 * probe.chances[cell])) or "<1")


def advice(probe: Probe) -> str:
    """Each cell's chance of an atom, and the ports worth firing."""
    lines = [f"After {score(probe)}, {standing(probe)}."]
    if probe.layouts:
        lines += [_grid(probe), "Chances of an atom, in percent. O is an atom, and . is empty."]
    if probe.atoms:
        lines.append(f"Certain atoms: {cell_names(probe.atoms)}")
    if probe.next:
        lines += [f"Fire {paint(str(probe.next), 'bold')}, which is marked *.", *_choices(probe)]
    return "\n".join([*lines, *(f"Note: {note}." for note in probe.notes)])


def moves(probe: Probe) -> str:
    """Each ray of a game with its result, and the box as the game left it."""
    table = probe.seen.table
    lines = [
        f"{turn:>3}. {port}: {_RESULTS.get(str(table[port])) or f'a detour to {table[port]}'}"
        for turn, port in enumerate(probe.fired, 1)
    ]
    return "\n".join([*lines, advice(probe)])


def _choices(probe: Probe) -> Iterator[str]:
    ahead = f"  {probe.by} to settle" if probe.choices[0].to_settle else ""
    yield paint(f"  port        bits  points  layouts left{ahead}", "dim")
    for port, bits, left, points, to_settle in probe.choices:
        layouts = number(left) if left < 1e300 else large_number(int(left))
        rest = f"{to_settle:{len(ahead)}.2f}" if to_settle else ""
        yield f"  {port!s:<10}{bits:6.2f}{points:8.2f}{layouts:>14}{rest}"


def _grid(probe: Probe) -> str:
    box = probe.seen
    shown = {cell: chance_label(probe, cell) for cell in probe.chances}
    shown |= dict.fromkeys(probe.empty, paint(".", "dim"))
    shown |= dict.fromkeys(probe.atoms, paint("O", "bold"))
    shown |= {(-1, col): paint(f"c{col}", "dim") for col in range(1, box.cols + 1)}
    shown |= {(row, -1): paint(f"r{row}", "dim") for row in range(1, box.rows + 1)}
    marks = box.marks
    for port, cell in port_cells(box.rows, box.cols).items():
        shown[cell] = _port(marks[port], port, probe)
    rows, cols = range(-1, box.rows + 2), range(-1, box.cols + 2)
    return aligned([[shown.get((row, col), "") for col in cols] for row in rows])


def _port(mark: object, port: Port, probe: Probe) -> str:
    """Brackets keep a detour's number from being read as a chance."""
    if port == probe.next:
        return paint("*", "red")
    return paint("?", "dim") if mark is None else paint(f"[{mark}]", "green")


def _two_figures(count: int) -> int:
    return round(count, 2 - len(str(count)))

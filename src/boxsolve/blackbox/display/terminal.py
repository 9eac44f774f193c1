"""Boxes, their verdicts and players' answers, drawn for a terminal."""

from collections.abc import Collection, Mapping

from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Mark, Outcome, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxCheck, BoxResult
from boxsolve.core.cells import Cell, cell_name, cell_names
from boxsolve.core.terminal import aligned, counted, paint, side_by_side

_ATOM, _EMPTY = paint("O", "bold"), paint(".", "dim")
_STYLES: dict[Mark, str] = {HIT: "yellow", REFLECTION: "cyan", None: "dim"}
_MOST_DRAWN = 2


def draw(box: Box) -> str:
    """The box as the player sees it, with the rule if that is not the usual one."""
    return grid(box, {}) + _rule(box)


def headline(result: BoxResult) -> str:
    """The solution, or how many there are."""
    solutions = result.solutions
    if result.complete and len(solutions) == 1:
        return cell_names(solutions[0]) or "no atoms"
    if result.count is not None:
        return counted(result.count, "solution") if result.count else "no solution"
    return f"at least {counted(len(solutions), 'solution')}" if solutions else ""


def details(result: BoxResult) -> str:
    """The solution; two that differ; or the ports that contradict each other."""
    return (_evidence(result) + _rule(result.puzzle)).lstrip("\n")


def _evidence(result: BoxResult) -> str:
    box, solutions = result.puzzle, result.solutions
    if result.conflict is not None:
        table = box.table
        rays = [p for p in result.conflict if isinstance(end := table[p], str) or p < end]
        listing = "".join(f"\n  {port}: {_described(table[port])}" for port in rays)
        return (
            f"{grid(box, {}, flagged=result.conflict)}\n"
            f"No layout of {atom_count(box)} gives all of these:"
            f"{listing}"
        )
    if len(solutions) < 2:
        return grid(box, dict.fromkeys(solutions[0], _ATOM)) if solutions else ""
    one, other = solutions[:_MOST_DRAWN]
    differing = sorted(set(one) ^ set(other))
    lines = [
        side_by_side([_rival(box, one, differing), _rival(box, other, differing)]),
        f"These differ at {cell_names(differing)}: * is an atom there, and x is none.",
    ]
    if len(solutions) > _MOST_DRAWN:
        lines += [f"{n}. {cell_names(each) or 'no atoms'}" for n, each in enumerate(solutions, 1)]
    return "\n".join(lines)


def judgement(check: BoxCheck) -> str:
    """The player's atoms, and each port that they get wrong with the path that they imply."""
    box = check.puzzle
    lines = [grid(box, dict.fromkeys(check.atoms, _ATOM), flagged=check.wrong_ports) + _rule(box)]
    if not check.count_ok:
        lines.append(f"The answer has {counted(len(check.atoms), 'atom')}, not {atom_count(box)}.")
    for port, expected, found, path in check.wrong_rays:
        inside = [cell for cell in path if 0 < cell[0] <= box.rows and 0 < cell[1] <= box.cols]
        route = " ".join(map(cell_name, inside)) or "turned back at the port"
        shown, given = _described(expected), _described(found)
        lines.append(f"{port} shows {shown}, but these atoms give {given}: {route}")
    return "\n".join(lines)


def _rival(box: Box, layout: Layout, differing: list[Cell]) -> str:
    marked = {cell: paint("*" if cell in layout else "x", "red") for cell in differing}
    return grid(box, dict.fromkeys(layout, _ATOM) | marked)


def grid(box: Box, contents: Mapping[Cell, str], flagged: Collection[Port] = ()) -> str:
    """The ring of results round the cells. A flagged port gets a mark, for want of colour."""
    rows = [
        [
            contents.get((row, col), _EMPTY) if 0 < row <= box.rows and 0 < col <= box.cols else ""
            for col in range(box.cols + 2)
        ]
        for row in range(box.rows + 2)
    ]
    cells = port_cells(box.rows, box.cols)
    for port, mark in box.marks.items():
        row, col = cells[port]
        style = _STYLES.get(mark, "green")
        text = box.detour_letters.get(mark, str(mark)) if isinstance(mark, int) else mark or "?"
        rows[row][col] = paint(f"!{text}", "red") if port in flagged else paint(text, style)
    return aligned(rows)


def _rule(box: Box) -> str:
    return "\nreflection_first: yes" if box.rules.reflection_first else ""


def _described(outcome: Outcome) -> str:
    if isinstance(outcome, str):
        return "a hit" if outcome == HIT else "a reflection"
    return f"a detour to {outcome}"


def atom_count(box: Box) -> str:
    """Such as "5 atoms" or "3 to 5 atoms"."""
    if box.least_atoms == box.most_atoms:
        return counted(box.least_atoms, "atom")
    return f"{box.least_atoms} to {box.most_atoms} atoms"

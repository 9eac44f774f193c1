"""Each cell's chance of an atom, as a picture."""

from pathlib import Path

from boxsolve.blackbox.ports import port_cells
from boxsolve.blackbox.probe.results import Probe
from boxsolve.blackbox.probe.terminal import chance_label, standing
from boxsolve.blackbox.rules import INWARD
from boxsolve.core.cells import Cell
from boxsolve.drawing import shapes
from boxsolve.drawing.fonts import paragraph
from boxsolve.drawing.images import write_image
from boxsolve.drawing.shapes import BLUE, INK, RUST, SLATE, WHITE, Drawing, Element, Lines, centre

_CELL, _MARGIN, _LEAST_WIDTH = 36, 14, 330


def write_chances(probe: Probe, path: Path) -> None:
    """Write the picture as SVG or PNG."""
    title = f"Chances of an atom in {probe.seen.summary}"
    write_image(chances(probe), title, path)


def chances(probe: Probe) -> Drawing:
    """The box, shaded by chance, with an arrow at the port to fire."""
    board = shapes.scaled(_board(probe), _CELL)
    width = max(board.width, _LEAST_WIDTH)
    words = "Numbers in the cells are chances of an atom, in percent. A disc is a certain atom, "
    words += "and a blank cell is certainly empty."
    words += f" Fire {probe.next}, at the arrow." if probe.next else ""
    parts = [paragraph(f"{probe.seen.summary}: {standing(probe)}", "sans-bold", 12, width), board]
    if probe.layouts:
        parts.append(paragraph(words, "sans", 10, width, SLATE))
    page = shapes.stacked(parts, 6)
    return shapes.padded(page, _MARGIN)


def _board(probe: Probe) -> Drawing:
    box, certain = probe.seen, {*probe.atoms, *probe.empty}
    open_cells = [cell for cell in probe.chances if probe.layouts and cell not in certain]
    parts = [part for cell in open_cells for part in _shaded(probe, cell)]
    parts += shapes.grid(box.rows, box.cols)
    parts += [shapes.Disc(centre(cell), 0.33, INK) for cell in probe.atoms]
    parts += shapes.rulers(box.rows, box.cols, 1.2, 0.28)
    marks = box.marks
    for port, cell in port_cells(box.rows, box.cols).items():
        (x, y), (down, across) = centre(cell), INWARD[port.side]
        if port == probe.next:
            parts.append(shapes.arrowhead((x, y), (x + across * 0.35, y + down * 0.35), 0.6, RUST))
        elif marks[port] is not None:
            parts.append(shapes.label((x, y), str(marks[port]), 0.48, "sans-bold"))
    return shapes.framed(box.rows, box.cols, parts, 0.95, 0.7)


def _shaded(probe: Probe, cell: Cell) -> list[Element]:
    # Most chances are small, and the square root keeps them apart.
    depth = probe.chances[cell] ** 0.5
    tint = bytes(round(255 - (255 - part) * depth) for part in bytes.fromhex(BLUE[1:]))
    ink = WHITE if depth > 0.7 else INK
    return [
        Lines([shapes.square(cell)], fill=f"#{tint.hex()}"),
        shapes.label(centre(cell), chance_label(probe, cell), 0.32, fill=ink),
    ]

"""What a picture is made of. y runs down. A board's unit is a cell, and a page's a point."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import dist
from typing import Literal, NamedTuple

from boxsolve.core.cells import Cell

Point = tuple[float, float]
Face = Literal["sans", "sans-bold", "serif", "serif-bold", "serif-italic"]

# No meaning rests on hue: things that must be told apart also differ in shape or in darkness.
INK = "#1b1f24"
SLATE = "#555d66"
GREY = "#9aa1a9"
SILVER = "#cdd2d8"
MIST = "#e4e7eb"
WHITE = "#ffffff"
BLUE = "#1d5a9e"
RUST = "#b5411a"
GREEN = "#63a884"
CREAM = "#fdf0cb"

_LARGE_GRID = 15
_HAIRLINE = 0.3
HALF_CAPITAL = 0.365


class Lines(NamedTuple):
    """Polylines in one style. With a fill they are polygons."""

    runs: Sequence[Sequence[Point]]
    stroke: str | None = None
    width: float = 0.0
    fill: str | None = None
    dashes: tuple[float, ...] = ()


class Disc(NamedTuple):
    """A circle."""

    at: Point
    radius: float
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.0


class Text(NamedTuple):
    """One line, never read as markup. `at` is on its baseline."""

    at: Point
    text: str
    size: float
    face: Face = "serif"
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "start"


class Placed(NamedTuple):
    """A drawing within another, with its top left corner at `at`."""

    drawing: "Drawing"
    at: Point
    scale: float = 1.0


Element = Lines | Disc | Text | Placed


class Drawing(NamedTuple):
    """Shapes in the order in which they are painted."""

    width: float
    height: float
    shapes: Sequence[Element]


def flattened(
    drawing: Drawing, origin: Point = (0.0, 0.0), scale: float = 1.0
) -> Iterator[Lines | Disc | Text]:
    """Every shape in the outermost drawing's units, with no line too thin to print."""

    def moved(point: Point) -> Point:
        return origin[0] + point[0] * scale, origin[1] + point[1] * scale

    for shape in drawing.shapes:
        if isinstance(shape, Placed):
            yield from flattened(shape.drawing, moved(shape.at), scale * shape.scale)
        elif isinstance(shape, Text):
            yield shape._replace(at=moved(shape.at), size=shape.size * scale)
        elif isinstance(shape, Disc):
            width = max(shape.width * scale, _HAIRLINE)
            yield shape._replace(at=moved(shape.at), radius=shape.radius * scale, width=width)
        elif shape.runs:
            yield shape._replace(
                runs=[[moved(point) for point in run] for run in shape.runs],
                width=max(shape.width * scale, _HAIRLINE),
                dashes=tuple(dash * scale for dash in shape.dashes),
            )


def centre(cell: Cell) -> Point:
    """The middle of a cell, where the grid's top left corner is the origin."""
    return cell[1] - 0.5, cell[0] - 0.5


def rectangle(x: float, y: float, width: float, height: float) -> list[Point]:
    """The corners of a rectangle, for a filled `Lines`."""
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def square(cell: Cell, side: float = 1.0) -> list[Point]:
    """The corners of a square in the middle of a cell."""
    x, y = centre(cell)
    return rectangle(x - side / 2, y - side / 2, side, side)


def label(at: Point, text: str, size: float, face: Face = "sans", fill: str = INK) -> Text:
    """Capitals or digits, centred on a point."""
    return Text((at[0], at[1] + size * HALF_CAPITAL), text, size, face, fill, "middle")


def grid(rows: int, cols: int, colour: str = GREY) -> list[Element]:
    """The lines between cells, and the frame. Every fifth line of a large grid guides the eye."""

    def every(step: int) -> list[list[Point]]:
        across: list[list[Point]] = [[(0, row), (cols, row)] for row in range(step, rows, step)]
        return across + [[(col, 0), (col, rows)] for col in range(step, cols, step)]

    guides = every(5) if min(rows, cols) >= _LARGE_GRID else []
    frame = [*rectangle(0, 0, cols, rows), (0, 0)]
    return [Lines(every(1), colour, 0.02), Lines(guides, SLATE, 0.05), Lines([frame], INK, 0.06)]


def rulers(
    rows: int, cols: int, distance: float, size: float, all_round: bool = False
) -> list[Element]:
    """The names of the rows and columns, in italics, so that none is taken for part of a puzzle.

    They stand `distance` above and to the left, and a large grid has every fifth; or else every
    one stands at both its ends.
    """

    def named(count: int) -> range:
        step = 5 if count >= _LARGE_GRID and not all_round else 1
        return range(step, count + 1, step)

    ys, xs = (-distance, rows + distance), (-distance - size / 4, cols + distance + size / 4)
    ends = range(1 + all_round)
    names = [((col - 0.5, ys[end]), f"c{col}") for end in ends for col in named(cols)]
    names += [((xs[end], row - 0.5), f"r{row}") for end in ends for row in named(rows)]
    return [label(at, name, size, "serif-italic", SLATE) for at, name in names]


def framed(
    rows: int, cols: int, shapes: Iterable[Element], margin: float, ruler_margin: float = 0.0
) -> Drawing:
    """A board with room all round it, and more for its rulers, which leave it in the middle."""
    corner = margin + ruler_margin
    board = Placed(Drawing(cols, rows, list(shapes)), (corner, corner))
    return Drawing(cols + 2 * corner, rows + corner + margin, [board])


def centred(drawing: Drawing, width: float) -> Drawing:
    """A drawing in the middle of a greater width."""
    return Drawing(width, drawing.height, [Placed(drawing, ((width - drawing.width) / 2, 0))])


def padded(drawing: Drawing, margin: float) -> Drawing:
    """A drawing with a margin all round it."""
    width, height = drawing.width + 2 * margin, drawing.height + 2 * margin
    return Drawing(width, height, [Placed(drawing, (margin, margin))])


def lowered(drawing: Drawing, drop: float) -> Drawing:
    """A drawing with space above it."""
    return Drawing(drawing.width, drop + drawing.height, [Placed(drawing, (0, drop))])


def in_a_row(drawings: Sequence[Drawing], gap: float) -> Drawing:
    """Drawings next to each other, level at the top. Each is one of the row's shapes."""
    shapes, x = [], 0.0
    for drawing in drawings:
        shapes.append(Placed(drawing, (x, 0)))
        x += drawing.width + gap
    return Drawing(x - gap, max(drawing.height for drawing in drawings), shapes)


def in_rows(drawings: Iterable[Drawing], gap: float, width: float) -> list[Drawing]:
    """Drawings in reading order, with as many in each row as the width allows."""
    rows: list[list[Drawing]] = []
    for drawing in drawings:
        if not rows or in_a_row([*rows[-1], drawing], gap).width > width + 0.01:
            rows.append([])
        rows[-1].append(drawing)
    return [in_a_row(row, gap) for row in rows]


def stacked(drawings: Sequence[Drawing], gap: float) -> Drawing:
    """Drawings one below another, level at the left."""
    shapes, y = [], 0.0
    for drawing in drawings:
        shapes.append(Placed(drawing, (0, y)))
        y += drawing.height + gap
    return Drawing(max(drawing.width for drawing in drawings), y - gap, shapes)


def scaled(drawing: Drawing, scale: float) -> Drawing:
    """A drawing at another size."""
    return Drawing(drawing.width * scale, drawing.height * scale, [Placed(drawing, (0, 0), scale)])


def toward(start: Point, end: Point, distance: float) -> Point:
    """The point at `distance` from `start`, on the way to `end`."""
    share = distance / dist(start, end)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def rounded(points: Sequence[Point], radius: float) -> list[Point]:
    """A route with curved corners, so that two that touch are not taken to cross."""
    route = [points[0]]
    for (before, corner), (_, after) in pairwise(pairwise(points)):
        start = toward(corner, before, min(radius, dist(corner, before) / 2))
        end = toward(corner, after, min(radius, dist(corner, after) / 2))
        if dist(start, corner) + dist(corner, end) - dist(start, end) < 1e-9:
            continue
        for t in (0, 0.2, 0.4, 0.6, 0.8, 1):
            a, b, c = (1 - t) ** 2, 2 * t * (1 - t), t**2
            route.append(
                (
                    a * start[0] + b * corner[0] + c * end[0],
                    a * start[1] + b * corner[1] + c * end[1],
                )
            )
    return [*route, points[-1]]


def arrowhead(tail: Point, tip: Point, length: float, fill: str) -> Lines:
    """A triangle at `tip`, pointing away from `tail`."""
    x, y = toward(tip, tail, length)
    across, down = (tip[1] - y) * 0.5, (x - tip[0]) * 0.5
    return Lines([[tip, (x + across, y + down), (x - across, y - down)]], fill=fill)

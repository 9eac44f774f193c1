"""Sizes of paper, the ways to divide a page, and what a press can print."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.drawing.shapes import (
    BLUE,
    HALF_CAPITAL,
    INK,
    RUST,
    WHITE,
    Disc,
    Drawing,
    Lines,
    Text,
    flattened,
)

INCH = 72.0
"""In points, as every length here is."""

PAPERS = {"a4": "210x297mm", "a5": "148x210mm", "letter": "8.5x11in", "legal": "8.5x14in"}
INKS = ("colour", "black")
GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 9: (3, 3), 12: (3, 4)}
"""Columns and rows, by the number of puzzles on a page."""

EDGE = INCH / 2 + 2
"""The least margin. Printers want half an inch, and lines and italics overhang a little."""
LEAST_TYPE = 7.0
LARGE_TYPE = 16.0
LEAST_LINE = 0.75

_UNITS = {"in": INCH, '"': INCH, "mm": INCH / 25.4, "cm": INCH / 2.54, "pt": 1.0}
_NUMBER = r"(\d{0,5}[.,]?\d{1,5})"
_UNIT = f"({'|'.join(_UNITS)})"
_SIDES = 4 * INCH, 40 * INCH
_NARROWEST_BODY = 2.5 * INCH
_SHORTEST_LARGE_PRINT = 5.5 * INCH
_WIDEST_BOOK = 8 * INCH
"""Wider paper is taken for loose sheets, and has no gutter unless one is asked for."""
_USUAL_GUTTER = INCH / 4
_BLACK = "#000000"
_PALEST_TINT = 225
"""A paler grey may not show at all."""


@dataclass(frozen=True)
class Paper:
    """The page, and the limits of what is printed on it."""

    width: float
    height: float
    gutter: float = 0.0
    """What is added to the inner margin."""
    black: bool = False
    least_type: float = LEAST_TYPE

    @property
    def margin(self) -> float:
        """The outer margin."""
        return min(max(0.08 * self.width, EDGE), 48.0)

    @property
    def measure(self) -> float:
        """The width between the margins."""
        return self.width - 2 * self.margin - self.gutter

    def left(self, page: int) -> float:
        """A page's left margin. Odd pages are bound on the left."""
        return self.margin + self.gutter * (page % 2)

    def type(self, size: float) -> float:
        """The size at which to set what would be `size` in ordinary print."""
        return max(size, self.least_type + (size - 10.5) * 0.7, self.least_type)

    def printed(self, page: Drawing) -> Iterator[Lines | Disc | Text]:
        """A page's shapes in the chosen inks, with no type too small and no line too thin."""
        for shape in flattened(page):
            if isinstance(shape, Text):
                size = max(shape.size, self.least_type)
                # Only the labels on boards are ever enlarged, and they are set by their middles.
                at = shape.at[0], shape.at[1] + (size - shape.size) * HALF_CAPITAL
                # Small letters in a tint would break up into its dots.
                colour = INK if self.black and shape.fill != WHITE else shape.fill
                yield shape._replace(at=at, size=size, fill=_inked(colour, self.black))
            else:
                yield shape._replace(
                    width=max(shape.width, LEAST_LINE),
                    fill=shape.fill and _inked(shape.fill, self.black),
                    stroke=shape.stroke and _inked(shape.stroke, self.black),
                )


def paper_for(named: object, gutter: object, black: bool, large_print: bool) -> Paper:
    """A page from its size and gutter as users give them. None is the usual gutter.

    >>> paper_for("6x9in", "0.5 in", False, False)
    Paper(width=432.0, height=648.0, gutter=36.0, black=False, least_type=7.0)
    """
    name = _squeezed(named)
    size = re.fullmatch(f"{_NUMBER}{_UNIT}?[x×]{_NUMBER}{_UNIT}", PAPERS.get(name, name))
    if size is None:
        raise InvalidInput(
            f"unknown paper {quoted(named)}; give {', '.join(PAPERS)}, "
            "or a size with its unit, such as 6x9in or 129x198mm"
        )
    width, height = _points(size[1], size[2] or size[4]), _points(size[3], size[4])
    if not _SIDES[0] <= min(width, height) <= max(width, height) <= _SIDES[1]:
        raise InvalidInput(f"each side of the paper is from 4 to 40 inches, unlike {quoted(named)}")
    if large_print and height < _SHORTEST_LARGE_PRINT:
        raise InvalidInput(f"large print needs a page 5.5 inches high, unlike {quoted(named)}")
    if gutter is None:
        inner = _USUAL_GUTTER if width <= _WIDEST_BOOK else 0.0
    elif length := re.fullmatch(f"{_NUMBER}{_UNIT}|0[.,]?0*", _squeezed(gutter)):
        inner = _points(length[1], length[2]) if length[1] else 0.0
    else:
        raise InvalidInput(f"a gutter has a unit, as in 0.25in or 6mm, unlike {quoted(gutter)}")
    paper = Paper(width, height, inner, black, LARGE_TYPE if large_print else LEAST_TYPE)
    if paper.measure < _NARROWEST_BODY:
        raise InvalidInput(f"a gutter of {quoted(gutter)} leaves under 2.5 inches to print on")
    return paper


def _squeezed(given: object) -> str:
    return "".join(str(given).lower().split())


def _points(number: str, unit: str) -> float:
    return round(float(number.replace(",", ".")) * _UNITS[unit], 2)


@cache
def _inked(colour: str, black: bool) -> str:
    if colour == INK or (black and colour in (BLUE, RUST)):
        return _BLACK
    if not black or colour == WHITE:
        return colour
    red, green, blue = bytes.fromhex(colour[1:])
    return "#" + 3 * f"{min(round(0.3 * red + 0.59 * green + 0.11 * blue), _PALEST_TINT):02x}"

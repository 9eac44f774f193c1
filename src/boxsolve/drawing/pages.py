"""Filling pages with lines of text and rows of puzzles."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from boxsolve.drawing.fonts import wrapped
from boxsolve.drawing.shapes import Drawing, Element, Face, Placed, Text


class Page(NamedTuple):
    """A page or its body, with the level and text of each bookmark that leads to it."""

    drawing: Drawing
    bookmarks: tuple[tuple[int, str], ...] = ()
    numbers: tuple[int, ...] = ()
    """The puzzles that begin on it."""
    crowded: tuple[int, ...] = ()
    """Those of them whose labels do not fit their cells."""
    head: str = ""
    """Its running head. A page with none has no number either."""


class Block(NamedTuple):
    """What no page break may divide."""

    drawing: Drawing
    above: float = 0.0
    """The space before it, except at the top of a page."""
    keep: bool = False
    """Whether it stays on a page with the next."""
    numbers: tuple[int, ...] = ()
    """The puzzles that begin in it."""


def lines_of(
    text: str, face: Face, size: float, width: float, above: float, tag: str = "", indent: float = 0
) -> list[Block]:
    """A paragraph that leaves no line alone on a page. A `tag` hangs in its indent."""
    lines = wrapped(text, face, size, width - indent)
    blocks = []
    for place, line in enumerate(lines):
        shapes: list[Element] = [Text((indent, size * 0.9), line, size, face)]
        if tag and not place:
            shapes.insert(
                0, Text((indent - size * 0.6, size * 0.9), tag, size, "serif-bold", anchor="end")
            )
        keep = place in (0, len(lines) - 2) and len(lines) > 1
        blocks.append(Block(Drawing(width, size * 1.3, shapes), 0 if place else above, keep))
    return blocks


def flowed(blocks: Iterable[Block], width: float, height: float) -> list[Page]:
    """Blocks one below another, on as many pages as they take."""
    pages: list[list[tuple[Block, float]]] = []
    down = height + 1
    for group in _kept_together(blocks):
        needed = sum(block.above + block.drawing.height for block in group)
        for place, block in enumerate(group):
            room = needed if not place and needed <= height else block.above + block.drawing.height
            if down + room > height + 0.01:
                pages.append([])
                down = -block.above
            pages[-1].append((block, down + block.above))
            down += block.above + block.drawing.height
    return [
        Page(
            Drawing(width, height, [Placed(block.drawing, (0, y)) for block, y in page]),
            numbers=tuple(number for block, _ in page for number in block.numbers),
        )
        for page in pages
    ]


def _kept_together(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    group = []
    for block in blocks:
        group.append(block)
        if not block.keep:
            yield group
            group = []
    yield group

"""Drawings as PNG and PDF, through matplotlib's renderers.

One artist paints a whole page. An artist for each shape would cost far more than the painting, and
would read a name such as "$5 and $6" as mathematics.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path as FilePath
from typing import Any, cast

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from boxsolve.core.limits import Progress
from boxsolve.drawing.fonts import any_weight, font_for, width_of
from boxsolve.drawing.shapes import Disc, Drawing, Lines, Text, flattened

_POINTS_AN_INCH = 72
_DOTS_AN_INCH = 200
_MOST_PIXELS = 50e6
_LONGEST_SIDE = 32_000
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def write_png(drawing: Drawing, path: FilePath, title: str) -> None:
    """Write a drawing in points. A huge one gets fewer dots to the inch, so that it opens."""
    most = min(
        (_MOST_PIXELS / (drawing.width * drawing.height)) ** 0.5,
        _LONGEST_SIDE / max(drawing.width, drawing.height),
    )
    dpi = min(_DOTS_AN_INCH, most * _POINTS_AN_INCH)
    with _own_style(), path.open("wb") as file:
        metadata = {"Title": title, "Software": "boxsolve"}
        _figure(drawing).savefig(file, format="png", dpi=dpi, metadata=metadata)


def write_pdf(pages: Sequence[Drawing], path: FilePath, title: str, progress: Progress) -> None:
    """Write pages in points, with their fonts embedded. The same pages give the same bytes."""
    from matplotlib.backends.backend_pdf import PdfPages

    metadata = {"Title": title, "Creator": "boxsolve", "CreationDate": None}
    with _own_style(), path.open("wb") as file:
        pdf: Any = PdfPages(file, metadata=metadata)  # matplotlib leaves its methods untyped
        for done, page in enumerate(pages, 1):
            pdf.savefig(_figure(page))
            progress(done, len(pages))
        # Closing embeds the fonts, which is slow, so a book that was interrupted is not closed.
        pdf.close()


@contextmanager
def _own_style() -> Iterator[None]:
    """Set aside the user's matplotlib settings, and its warnings, which callers word better."""
    style = {"pdf.fonttype": 42, "text.hinting": "no_hinting", "path.simplify": False}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings(), any_weight():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _figure(drawing: Drawing) -> Figure:
    figure = Figure(figsize=(drawing.width / _POINTS_AN_INCH, drawing.height / _POINTS_AN_INCH))
    figure.add_artist(_Page(drawing))
    return figure


class _Page(Artist):
    def __init__(self, drawing: Drawing) -> None:
        super().__init__()
        self._drawing = drawing

    def draw(self, renderer: RendererBase) -> None:
        dots = cast(float, renderer.points_to_pixels(1.0))
        from_top = Affine2D().scale(dots)
        from_bottom = Affine2D().translate(0, -self._drawing.height).scale(dots, -dots)
        for shape in flattened(self._drawing):
            if isinstance(shape, Text):
                _write(renderer, shape, from_top if renderer.flipy() else from_bottom)
            else:
                _paint(renderer, shape, from_bottom)


def _write(renderer: RendererBase, text: Text, transform: Affine2D) -> None:
    shift = _ANCHORS[text.anchor] * width_of(text.text, text.face, text.size)
    x, y = transform.transform((text.at[0] - shift, text.at[1]))
    pen = renderer.new_gc()
    pen.set_foreground(text.fill)
    renderer.draw_text(pen, x, y, text.text, font_for(text.text, text.face, text.size), 0)
    pen.restore()


def _paint(renderer: RendererBase, shape: Lines | Disc, transform: Affine2D) -> None:
    pen = renderer.new_gc()
    pen.set_foreground(shape.stroke or "black")
    pen.set_linewidth(shape.width if shape.stroke else 0)
    pen.set_capstyle("round")
    pen.set_joinstyle("round")
    pen.set_snap(False)
    if isinstance(shape, Disc):
        path = Path.circle(shape.at, shape.radius)
    else:
        pen.set_dashes(0, shape.dashes or None)
        closed = shape.fill is not None
        runs = [Path([*run, run[0]] if closed else run, closed=closed) for run in shape.runs]
        path = Path.make_compound_path(*runs)
    renderer.draw_path(pen, path, transform, to_rgba(shape.fill) if shape.fill else None)
    pen.restore()

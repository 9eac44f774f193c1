"""A drawing as PNG, on matplotlib's bare renderer, which a figure's settings do not reach."""

from pathlib import Path as FilePath
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image, PngImagePlugin

from boxsolve.drawing.fonts import outline, start_of
from boxsolve.drawing.paper import INCH
from boxsolve.drawing.shapes import WHITE, Disc, Drawing, Lines, Text, flattened, rectangle

_DOTS_AN_INCH = 200
_MOST_PIXELS = 50e6
_LONGEST_SIDE = 32_000


def write_png(drawing: Drawing, path: FilePath, title: str) -> None:
    """Write a drawing in points. A huge one gets fewer dots to the inch, so that it opens."""
    width, height, _ = drawing
    dots = min(
        _DOTS_AN_INCH / INCH,
        (_MOST_PIXELS / (width * height)) ** 0.5,
        _LONGEST_SIDE / max(width, height),
    )
    agg: Any = RendererAgg  # matplotlib leaves its methods untyped
    renderer = agg(int(width * dots), int(height * dots), dots * INCH)
    from_bottom = Affine2D().translate(0, -height).scale(dots, -dots)
    for shape in [Lines([rectangle(0, 0, width, height)], fill=WHITE), *flattened(drawing)]:
        _paint(renderer, shape, from_bottom)
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Title", title)
    metadata.add_text("Software", "boxsolve")
    image = Image.fromarray(np.asarray(renderer.buffer_rgba()))
    with path.open("wb") as file:
        image.save(file, "png", pnginfo=metadata, dpi=(dots * INCH, dots * INCH))


def _paint(renderer: RendererBase, shape: Lines | Disc | Text, transform: Transform) -> None:
    pen = renderer.new_gc()
    pen.set_linewidth(0)
    pen.set_capstyle("round")
    pen.set_joinstyle("round")
    pen.set_snap(False)
    if isinstance(shape, Text):
        path = outline(shape.text, shape.face)
        transform = (
            Affine2D().scale(shape.size, -shape.size).translate(*start_of(shape)) + transform
        )
    elif isinstance(shape, Disc):
        path = Path.circle(shape.at, shape.radius)
    else:
        pen.set_dashes(0, shape.dashes or None)
        closed = shape.fill is not None
        runs = [Path([*run, run[0]] if closed else run, closed=closed) for run in shape.runs]
        path = Path.make_compound_path(*runs)
    if not isinstance(shape, Text) and shape.stroke:
        pen.set_foreground(shape.stroke)
        pen.set_linewidth(shape.width)
    path.should_simplify = False
    renderer.draw_path(pen, path, transform, to_rgba(shape.fill) if shape.fill else None)

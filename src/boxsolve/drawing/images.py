"""A drawing as an SVG or a PNG file."""

from pathlib import Path as FilePath
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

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
# Each list holds fonts of about the same widths, as lines are wrapped before the viewer sees them.
_SANS = "'DejaVu Sans',Verdana,sans-serif"
_SERIF = "'Times New Roman','Liberation Serif',STIXGeneral,Times,serif"


class Svg(str):
    """The text of an SVG file, which a notebook shows as the picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def write_image(drawing: Drawing, title: str, path: FilePath) -> None:
    """Write a drawing in points: as a PNG if the name says so, and otherwise as an SVG."""
    if path.suffix.lower() == ".png":
        _write_png(drawing, title, path)
    else:
        path.write_text(as_svg(drawing, title) + "\n", encoding="utf-8")


def as_svg(drawing: Drawing, title: str) -> Svg:
    """A drawing in points. Its text stays text, so the viewer finds a font for any script."""
    width, height = _number(drawing.width), _number(drawing.height)
    root = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "width": f"{width}pt",
            "height": f"{height}pt",
            "viewBox": f"0 0 {width} {height}",
            "role": "img",
            "font-family": _SANS,
            "stroke-linecap": "round",
            "stroke-linejoin": "round",
        },
    )
    SubElement(root, "title").text = title
    SubElement(root, "rect", width=width, height=height, fill=WHITE)
    for shape in flattened(drawing):
        root.append(_text(shape) if isinstance(shape, Text) else _figure(shape))
    return Svg(tostring(root, encoding="unicode"))


def _figure(shape: Lines | Disc) -> Element:
    if isinstance(shape, Disc):
        x, y = map(_number, shape.at)
        element = Element("circle", cx=x, cy=y, r=_number(shape.radius))
    else:
        runs = ("L".join(f"{_number(x)} {_number(y)}" for x, y in run) for run in shape.runs)
        element = Element("path", d="".join(f"M{run}{'Z' if shape.fill else ''}" for run in runs))
        if shape.dashes:
            element.set("stroke-dasharray", " ".join(map(_number, shape.dashes)))
    element.set("fill", shape.fill or "none")
    if shape.stroke:
        element.set("stroke", shape.stroke)
        element.set("stroke-width", _number(shape.width))
    return element


def _text(shape: Text) -> Element:
    element = Element("text", x=_number(shape.at[0]), y=_number(shape.at[1]), fill=shape.fill)
    element.text = shape.text
    family, _, variant = shape.face.partition("-")
    element.set("font-size", _number(shape.size))
    if family == "serif":
        element.set("font-family", _SERIF)
    if variant:
        element.set("font-weight" if variant == "bold" else "font-style", variant)
    if shape.anchor != "start":
        element.set("text-anchor", shape.anchor)
    if "  " in shape.text:
        element.set("xml:space", "preserve")
    return element


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _write_png(drawing: Drawing, title: str, path: FilePath) -> None:
    """Paint on matplotlib's bare renderer, which a figure's settings do not reach."""
    width, height, _ = drawing
    # A huge drawing gets fewer dots to the inch, so that it opens.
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

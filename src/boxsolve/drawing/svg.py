"""A drawing as SVG. Text stays text, so the viewer finds a font for any script."""

from xml.etree.ElementTree import Element, SubElement, tostring

from boxsolve.drawing.shapes import WHITE, Disc, Drawing, Lines, Text, flattened

# Each list holds fonts of about the same widths, as lines are wrapped before the viewer sees them.
_SANS = "'DejaVu Sans',Verdana,sans-serif"
_SERIF = "'Times New Roman','Liberation Serif',STIXGeneral,Times,serif"


class Svg(str):
    """The text of an SVG file, which a notebook shows as the picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def as_svg(drawing: Drawing, title: str) -> Svg:
    """A drawing in points, as a file of its own or an element of a page."""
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
    root.extend(
        [
            _text(shape) if isinstance(shape, Text) else _figure(shape)
            for shape in flattened(drawing)
        ]
    )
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

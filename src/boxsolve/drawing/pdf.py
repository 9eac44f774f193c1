"""Pages as PDF, through ReportLab. Matplotlib's writer can be set up only for a whole process."""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Final
from unicodedata import bidirectional, category, normalize

import numpy as np
from matplotlib.transforms import Affine2D
from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from boxsolve.core.limits import Progress
from boxsolve.drawing.fonts import FILES, font_file, outline, start_of
from boxsolve.drawing.pages import Page
from boxsolve.drawing.paper import Paper
from boxsolve.drawing.shapes import Disc, Lines, Text

# A font is one object for all documents, and embedding it moves its place in its file.
_FONT_LOCK = threading.Lock()
_NON_ZERO: Final = 1
"""The rule by which overlapping shapes are filled."""


def write_pdf(
    pages: Sequence[Page],
    paper: Paper,
    path: Path,
    title: str,
    author: str,
    keywords: str,
    progress: Progress,
) -> None:
    """Write pages with their fonts embedded. The same pages give the same bytes."""
    with _FONT_LOCK:
        fonts = _registered()
    with path.open("wb") as file:
        # The usual first font is Helvetica, which a printer would find named and not embedded.
        canvas = Canvas(
            file,
            (paper.width, paper.height),
            invariant=True,
            pageCompression=True,
            initialFontName=fonts[FILES["serif"]],  # type: ignore[arg-type]
            lang="en",
        )
        canvas.setTitle(title)
        canvas.setAuthor(author)
        canvas.setSubject("")
        canvas.setKeywords(keywords)
        canvas.setCreator("boxsolve")
        for number, page in enumerate(pages, 1):
            canvas.setLineCap(1)
            canvas.setLineJoin(1)
            for shape in paper.printed(page.drawing):
                if isinstance(shape, Text):
                    _write(canvas, shape, paper.height)
                else:
                    _paint(canvas, shape, paper.height)
            for place, (level, text) in enumerate(page.bookmarks):
                canvas.bookmarkPage(f"{number}.{place}")
                canvas.addOutlineEntry(text, f"{number}.{place}", level, closed=True)
            canvas.showPage()
            progress(number, len(pages))
        with _FONT_LOCK:
            canvas.save()


@cache
def _registered() -> dict[str | None, str]:
    """What ReportLab calls each of our font files."""
    names: dict[str | None, str] = {file: f"boxsolve-{face}" for face, file in FILES.items()}
    for file, name in names.items():
        registerFont(TTFont(name, str(file)))
    return names


def _write(canvas: Canvas, text: Text, height: float) -> None:
    """Type in our fonts, or outlines where it takes another font or its letters must be shaped."""
    fonts, letters = _registered(), normalize("NFC", text.text)
    x, y = start_of(text)
    _colour(canvas, text.fill, None)
    if all(font_file(each, text.face) in fonts and _stands_alone(each) for each in letters):
        line = canvas.beginText(x, height - y)
        for file, run in groupby(letters, lambda each: font_file(each, text.face)):
            line.setFont(fonts[file], text.size)
            line.textOut("".join(run))
        canvas.drawText(line)
        return
    # Curves are flattened to within a unit, so they are taken in hundredths of a point.
    polygons = outline(text.text, text.face).to_polygons(Affine2D().scale(text.size * 100))
    runs = [(np.divide(polygon, (100, -100)) + np.array([x, y])).tolist() for polygon in polygons]
    if runs:
        _paint(canvas, Lines(runs, fill=text.fill), height)


def _stands_alone(letter: str) -> bool:
    return category(letter) not in ("Mn", "Mc", "Cf") and bidirectional(letter) not in ("R", "AL")


def _paint(canvas: Canvas, shape: Lines | Disc, height: float) -> None:
    _colour(canvas, shape.fill, shape.stroke)
    if shape.stroke:
        canvas.setLineWidth(shape.width)
        canvas.setDash(list(shape.dashes) if isinstance(shape, Lines) else [])
    path = canvas.beginPath()
    if isinstance(shape, Disc):
        path.circle(shape.at[0], height - shape.at[1], shape.radius)
        path.close()
    else:
        for (x, y), *rest in shape.runs:
            path.moveTo(x, height - y)
            for x, y in rest:
                path.lineTo(x, height - y)
            if shape.fill:
                path.close()
    canvas.drawPath(path, bool(shape.stroke), bool(shape.fill), _NON_ZERO)


def _colour(canvas: Canvas, fill: str | None, stroke: str | None) -> None:
    """A grey is given as such, since a press would mix one given in RGB from four inks."""
    for colour, set_grey, set_colour in (
        (fill, canvas.setFillGray, canvas.setFillColorRGB),
        (stroke, canvas.setStrokeGray, canvas.setStrokeColorRGB),
    ):
        if colour:
            red, green, blue = HexColor(colour).rgb()
            if red == green == blue:
                set_grey(red)
            else:
                set_colour(red, green, blue)

"""The look that all figures share, and writing them out."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import ceil
from pathlib import Path
from typing import Any, Literal

import matplotlib.style
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import replacing
from boxsolve.core.grading import GRADES
from boxsolve.core.verdict import Verdict

WIDTH = 8.6
"""Inches."""
_NARROW, _NARROW_FONT = 5.0, 7.0
_widest = ContextVar("widest", default=WIDTH)

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#444444", "#b8a800")
GREY = "#9aa0a6"
COLOUR_OF: dict[str, str] = {
    Verdict.UNIQUE: COLOURS[0],
    Verdict.FAIR: COLOURS[0],
    Verdict.AMBIGUOUS: COLOURS[1],
    Verdict.TRIVIAL: COLOURS[5],
    Verdict.IMPOSSIBLE: "#f2d59b",
    Verdict.MISLABELLED: COLOURS[3],
    Verdict.INVALID: COLOURS[6],
    Verdict.UNKNOWN: GREY,
    Verdict.DISAGREEMENT: COLOURS[4],
    **dict(zip(GRADES, ("#c6dbef", "#6baed6", "#2171b5", "#08306b"), strict=True)),
}

_METADATA: dict[str, Any] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None},
    "png": None,
}
_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.facecolor": "white",
    "font.family": "sans-serif",
    "font.size": 9.5,
    "grid.color": "#e8eaed",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "boxsolve",  # the same data gives the same file
    "text.parse_math": False,  # a name may hold dollar signs
    "xtick.color": GREY,
    "xtick.labelcolor": "black",
    "ytick.color": GREY,
    "ytick.labelcolor": "black",
}


@contextmanager
def styled(width: float | None = None) -> Iterator[None]:
    """Our style, for a block or as a decorator. The caller's own plays no part, and is kept.

    With a `width` in inches, `panels` are no wider, and in a paper's column their text is 7 points.
    """
    token = _widest.set(width or _widest.get())
    style = _STYLE if is_wide() else _STYLE | {"font.size": _NARROW_FONT}
    try:
        with matplotlib.style.context(["default", style]), warnings.catch_warnings():
            # An SVG keeps its text as text, which the reader's own fonts draw.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            yield
    finally:
        _widest.reset(token)


def is_wide() -> bool:
    """Whether figures have a page's width, and not a column's."""
    return _widest.get() >= _NARROW


def characters_across() -> int:
    """About how many characters fit across a figure."""
    return int(_widest.get() * 122 / matplotlib.rcParams["font.size"])


@styled()
def panels(
    count: int = 1,
    *,
    height: float = 3.6,
    across: int = 3,
    width: float = WIDTH,
    same: bool | Literal["row"] = True,
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, each `height` inches tall, on the same scales if `same`.

    With "row", each row has a vertical scale of its own.
    """
    width = min(width, _widest.get())
    if not is_wide():
        across, height = 1, height * _NARROW_FONT / _STYLE["font.size"]
    across = ceil(count / ceil(count / across))
    down = ceil(count / across)
    figure = Figure(figsize=(width, height * down + 0.3), layout="constrained")
    grid = list(figure.subplots(down, across, sharex=bool(same), sharey=same, squeeze=False).flat)
    for spare in range(count, len(grid)):
        grid[spare].remove()
        grid[spare - across].tick_params(labelbottom=True)
    return figure, grid[:count]


@styled()
def rendered(figure: Figure, kind: str = "svg") -> bytes:
    """A figure as the bytes of an SVG, a PDF or a PNG, with no date in them."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=150, metadata=_METADATA[kind])
    return buffer.getvalue()


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure as .svg, .pdf or .png."""
    if (kind := Path(path).suffix.lower().removeprefix(".")) not in _METADATA:
        raise InvalidInput("a figure is written as .svg, .pdf or .png", os.fspath(path))
    with replacing(path) as scratch:
        scratch.write_bytes(rendered(figure, kind))

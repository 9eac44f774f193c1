"""The look that all figures share, and writing them out."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from boxsolve.core.files import replacing

WIDTH = 8.6
"""Inches."""

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#444444", "#b8a800")
GREY = "#9aa0a6"

_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.facecolor": "white",
    "font.family": "sans-serif",
    "font.size": 9.5,
    "grid.color": "#e8eaed",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "boxsolve",  # the same data gives the same file
    "text.parse_math": False,  # a name may hold dollar signs
    "xtick.color": GREY,
    "xtick.labelcolor": "black",
    "ytick.color": GREY,
    "ytick.labelcolor": "black",
}


@contextmanager
def styled() -> Iterator[None]:
    """Our style, for a block or as a decorator. The caller's own is left as it was."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # An SVG keeps its text as text, which the reader's own fonts draw.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@styled()
def panels(
    count: int = 1, *, height: float = 3.6, across: int = 3, width: float = WIDTH, same: bool = True
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, each `height` inches tall, on the same scales if `same`."""
    across = ceil(count / ceil(count / across))
    down = ceil(count / across)
    figure = Figure(figsize=(width, height * down + 0.3), layout="constrained")
    grid = list(figure.subplots(down, across, sharex=same, sharey=same, squeeze=False).flat)
    for spare in range(count, len(grid)):
        grid[spare].remove()
        grid[spare - across].tick_params(labelbottom=True)
    return figure, grid[:count]


@styled()
def rendered(figure: Figure, kind: str = "svg") -> bytes:
    """A figure as the bytes of an SVG or a PNG, with no date in them."""
    buffer = io.BytesIO()
    metadata = {"Date": None, "Creator": None} if kind == "svg" else None
    figure.savefig(buffer, format=kind, dpi=150, metadata=metadata)
    return buffer.getvalue()


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure as .svg or .png."""
    with replacing(path) as scratch:
        scratch.write_bytes(rendered(figure, Path(path).suffix.removeprefix(".")))

"""The report's charts, for figures of your own, drawn with matplotlib. This module is public."""

from boxsolve.analysis.figures import COLOURS, panels, save_figure, styled
from boxsolve.analysis.plots import (
    cactus,
    heat_map,
    interval_lines,
    legend_above,
    scaling,
    share_bars,
)

__all__ = [
    "COLOURS",
    "cactus",
    "heat_map",
    "interval_lines",
    "legend_above",
    "panels",
    "save_figure",
    "scaling",
    "share_bars",
    "styled",
]

"""What a report is made of."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from boxsolve.analysis.figures import rendered
from boxsolve.core.numbers import MISSING, percent


class Cell(NamedTuple):
    """A value in a table, with perhaps its interval in small print."""

    text: str
    aside: str = ""
    best: bool = False


def share_cell(row: "pd.Series[Any]") -> Cell:
    """A row of `shares`."""
    if not row["total"]:
        return Cell(MISSING)
    return Cell(percent(row["share"]), f"{100 * row['low']:.1f} to {100 * row['high']:.1f}")


@dataclass(frozen=True)
class Table:
    """A table whose first `text_columns` hold text, and the rest numbers."""

    name: str
    """What its file is called."""
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    text_columns: int = 1


@dataclass(frozen=True)
class Chart:
    """A figure and what it shows."""

    name: str
    """What its file is called."""
    caption: str
    figure: Figure

    @cached_property
    def svg(self) -> bytes:
        """The figure, drawn once for both the page and its own file."""
        return rendered(self.figure)

    @property
    def address(self) -> str:
        """The figure as a data URL. As an image it can run nothing, and its ids clash with none."""
        return "data:image/svg+xml;base64," + b64encode(self.svg).decode()


@dataclass
class Section:
    """A heading, a few sentences, and their evidence."""

    title: str
    text: str
    blocks: list[Table | Chart] = field(default_factory=list)
    part: str = ""
    """The game or the grading model that it covers, in a run that has several."""

    @property
    def heading(self) -> str:
        """The title, with the part."""
        return f"{self.title} ({self.part})" if self.part else self.title

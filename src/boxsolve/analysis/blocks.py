"""What a report is made of."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from matplotlib.figure import Figure

from boxsolve.analysis.figures import rendered


class Cell(NamedTuple):
    """A value in a table, with perhaps its interval in small print."""

    text: str
    aside: str = ""
    best: bool = False


@dataclass(frozen=True)
class Table:
    """A table whose first `text_columns` hold text, and the rest numbers."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    text_columns: int = 1


@dataclass(frozen=True)
class Chart:
    """A figure and what it shows."""

    caption: str
    figure: Figure

    @property
    def address(self) -> str:
        """The figure as a data URL. As an image it can run nothing, and its ids clash with none."""
        return "data:image/svg+xml;base64," + b64encode(rendered(self.figure)).decode()


@dataclass
class Section:
    """A heading, a few sentences, and their evidence."""

    title: str
    text: str
    blocks: list[Table | Chart] = field(default_factory=list)

"""What a report is made of, and writing its figures and tables as files of their own."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from boxsolve.analysis.figures import rendered, save_figure
from boxsolve.core.files import replacing
from boxsolve.core.numbers import MISSING, percent
from boxsolve.core.spreadsheet import write_csv
from boxsolve.core.terminal import harmless

FIGURES, TABLES = "figures", "tables"

_LONGEST_NAME = 80
_IN_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"${mark}$" for mark in "<>|"},
        # At the start of a row, these would be read as part of the line break before it.
        **{mark: f"{{{mark}}}" for mark in "[*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "µ": r"$\mu$",
        "∞": r"$\infty$",
        "–": "--",
    }
)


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


def named_blocks(sections: list[Section]) -> Iterator[tuple[str, Table | Chart]]:
    """Each block with a name that is safe for a file, and its own among those of its kind."""
    seen: Counter[tuple[type, str]] = Counter()
    for section in sections:
        for block in section.blocks:
            words = re.findall(r"[a-z0-9_]+", f"{block.name} {section.part}".lower())
            name = "-".join(words)[:_LONGEST_NAME] or "unnamed"
            seen[type(block), name] += 1
            count = seen[type(block), name]
            yield name if count == 1 else f"{name}.{count}", block


def write_block(folder: Path, name: str, block: Table | Chart, *, pdf: bool, latex: bool) -> None:
    """Write a figure as SVG and perhaps PDF, or a table as CSV and perhaps LaTeX.

    A PDF or LaTeX file that is there already is renewed, as a paper may include it.
    """
    plain, for_print = paths_of(folder, name, block)
    plain.parent.mkdir(exist_ok=True)
    with replacing(plain) as scratch:
        if isinstance(block, Chart):
            scratch.write_bytes(block.svg)
        else:
            cells = [list(map(_plain, row)) for row in block.rows]
            write_csv(pd.DataFrame(cells, columns=_distinct(block)), scratch)
    if isinstance(block, Chart) and (pdf or for_print.exists()):
        save_figure(block.figure, for_print)
    elif isinstance(block, Table) and (latex or for_print.exists()):
        with replacing(for_print) as scratch:
            scratch.write_text(_latex(block), "utf-8")


def paths_of(folder: Path, name: str, block: Table | Chart) -> list[Path]:
    """A block's file in a run's folder, and its file for print."""
    home, *kinds = (FIGURES, "svg", "pdf") if isinstance(block, Chart) else (TABLES, "csv", "tex")
    return [folder / home / f"{name}.{kind}" for kind in kinds]


def other_files(folder: Path, blocks: list[tuple[str, Table | Chart]]) -> list[Path]:
    """The figures and tables in a run's folder that are none of these blocks."""
    current = {path for each in blocks for path in paths_of(folder, *each)}
    return sorted(
        path
        for home in (FIGURES, TABLES)
        for path in (folder / home).glob("*")
        if path.suffix in (".svg", ".pdf", ".csv", ".tex") and path not in current
    )


def _plain(cell: Cell | str) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell.text} ({cell.aside})" if cell.aside else cell.text


def _distinct(table: Table) -> list[str]:
    """The header, in which a task's label may repeat one of our words."""
    names: list[str] = []
    for name in map(str, table.header):
        while name in names:
            name += "'"
        names.append(name)
    return names


def _latex(table: Table) -> str:
    """A tabular for the booktabs package, to be placed with `\\input`."""

    def written(cell: Cell | str) -> str:
        text = harmless(_plain(cell)).translate(_IN_LATEX)
        return rf"\textbf{{{text}}}" if isinstance(cell, Cell) and cell.best else text

    head, *rows = (
        " & ".join(map(written, row)) + r" \\" for row in (_distinct(table), *table.rows)
    )
    columns = ("l" * table.text_columns).ljust(len(table.header), "r")
    lines = [f"% {harmless(table.caption)}", rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head]
    return "\n".join([*lines, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", ""])

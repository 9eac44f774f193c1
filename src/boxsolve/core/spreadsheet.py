"""Keeping users' text as text in a CSV file that a spreadsheet will open."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

# Apostrophes count as a lead-in too, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def as_text(value: T) -> T:
    """A cell, with an apostrophe before any text that a spreadsheet would run as a formula.

    >>> as_text("=1+1"), as_text("Puzzle 1"), as_text(-3)
    ("'=1+1", 'Puzzle 1', -3)
    """
    if isinstance(value, str) and _FORMULA.match(value):
        return cast(T, "'" + value)
    return value


def unguarded(cell: str) -> str:
    """The text that `as_text` was given.

    >>> unguarded("'=1+1"), unguarded("'Tis easy")
    ('=1+1', "'Tis easy")
    """
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(table: "pd.DataFrame", path: Path) -> None:
    """Write a table in which no cell or heading can run as a formula."""
    guarded = table.copy(deep=False)
    for name in table.columns.difference(table.select_dtypes(["number", "bool"]).columns):
        guarded[name] = table[name].map(as_text, na_action="ignore")
    # With this line end, a carriage return inside a name is quoted too.
    text = guarded.rename(columns=as_text).to_csv(index=False, lineterminator="\r\n")
    # Excel needs the byte-order mark to read UTF-8. Where it would change nothing, it is left
    # out, as a script that reads the file with the csv module would find it in the first heading.
    path.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))

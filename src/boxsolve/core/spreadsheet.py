"""Keeping users' text as text in a CSV file that a spreadsheet will open."""

import re
from typing import TypeVar, cast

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

"""Colour and layout for text that is meant for a terminal. The CLI strips colour for a pipe."""

import re
from collections.abc import Sequence
from itertools import zip_longest

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 94, "cyan": 36}
_COLOUR = re.compile(r"\x1b\[\d+m")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def paint(text: str, style: str) -> str:
    """Text in bold, dim or a colour."""
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def unpainted(text: str) -> str:
    """Text without its colours."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def harmless(text: str) -> str:
    r"""A user's text with its control characters spelt out, so that it cannot drive the terminal.

    >>> print(harmless("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    """Such as "1 puzzle" or "1,200 puzzles"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A grid of painted tokens, in columns of one width."""
    width = max(len(unpainted(token)) for row in rows for token in row)
    lines = (" ".join(" " * (width - len(unpainted(t))) + t for t in row) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def side_by_side(blocks: Sequence[str], gap: int = 5) -> str:
    """Blocks of painted text, next to each other."""
    columns = [block.split("\n") for block in blocks]
    widths = [max(len(unpainted(line)) for line in column) + gap for column in columns]
    return "\n".join(
        "".join(
            line + " " * (width - len(unpainted(line)))
            for line, width in zip(lines, widths, strict=True)
        ).rstrip()
        for lines in zip_longest(*columns, fillvalue="")
    )

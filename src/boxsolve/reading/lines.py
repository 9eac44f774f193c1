"""A typed or pasted text as lines of cells, without its Markdown, borders and typography."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.spreadsheet import unguarded
from boxsolve.reading.decoding import plain

DECORATION = re.compile(r"\s*(?:(?:```|~~~)[`~]*\s*(?:[A-Za-z]{2}[A-Za-z0-9]*)?|sep=.)\s*")
"""A code fence, or the line that tells Excel the separator."""

_BORDER = re.compile(
    r"(?=.*(?:---|===|\*\*\*\*|[─━═]|\+-+\+-+\+))(?=.*[^-\s])[-=*+|:\s\u2500-\u257f]+"
)
_BARS = str.maketrans("│┃║", "|||")
# A quotation's marks, a bullet that is no cell, code ticks, and Markdown's backslash.
_MARKUP = re.compile(r"^(?: *>)+|^ *\*(?= [^*]*$)|`|\\(?=[-#+._])")
_WHOLE_NUMBER = re.compile(r"[+-]?\d(?:\.\d+)?E\+0\d|[+-]?\d+[.,]00?")
_MOST_LINES = 2000
_LONGEST_LINE = 2000


class Line(NamedTuple):
    """One line of a text. Where it is `delimited`, as from a spreadsheet, cells may be blank."""

    number: int
    raw: str
    cells: tuple[str, ...]
    delimited: bool
    gap: int = 0
    """How many blank lines stand just above it."""

    @property
    def drawn(self) -> str:
        """The line in plain signs, each in its place."""
        text = plain(self.raw[:_LONGEST_LINE]).translate(_BARS).expandtabs()
        return _MARKUP.sub(lambda markup: " " * len(markup[0]), text)

    @property
    def depth(self) -> int:
        """How many of an e-mail's quotation marks, >, open it."""
        return self.raw.removesuffix(self.raw.lstrip("> ")).count(">")

    @property
    def filled(self) -> tuple[str, ...]:
        """The cells that are not blank."""
        return tuple(filter(None, self.cells))

    @property
    def trimmed(self) -> tuple[str, ...]:
        """The cells from the first that is filled to the last."""
        places = [place for place, cell in enumerate(self.cells) if cell]
        return self.cells[places[0] : places[-1] + 1] if places else ()

    @property
    def words(self) -> str:
        """What the line says, whatever parts its cells."""
        return " ".join(self.filled)

    @property
    def quoted(self) -> str:
        """The line as a message shows it."""
        return quoted(" ".join(self.raw[:_LONGEST_LINE].split()).strip(",; "), 60)

    def fault(self, cause: str, cell: int | None = None) -> InvalidInput:
        """An error on this line, or in its cell of that number."""
        return InvalidInput(cause, f"line {self.number}" + (f", cell {cell}" if cell else ""))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give any error the place of this line."""
        try:
            yield
        except InvalidInput as error:
            raise error.within(f"line {self.number}") from None


def tokenise(text: str, first_line: int = 1) -> list[Line]:
    """Every line that holds cells. Blank lines, fences and ruled borders hold none.

    >>> [line.cells for line in tokenise("o  \u22121 ·\\n\\no;;'+2")]
    [('o', '-1', '.'), ('o', '', '+2')]
    """
    lines: list[Line] = []
    gap, rule = 0, None
    for number, raw in enumerate(re.split("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]", text), first_line):
        simple = plain(raw).strip(" ")
        if DECORATION.fullmatch(simple[:200]) or not (simple := _MARKUP.sub("", simple).strip(" ")):
            gap += 1
            continue
        # Only prose can be longer than this, and its opening is enough to show what it is.
        line = Line(number, raw, *_cells(simple[:_LONGEST_LINE].translate(_BARS)), gap)
        if len(lines) == _MOST_LINES:
            raise line.fault(f"the text is past the limit of {_MOST_LINES:,} lines for one puzzle")
        if len(simple) > _LONGEST_LINE and not re.search(r"[^\W\d_]{4}", line.words):
            raise line.fault("the grid is far past the limits on its size")
        # Markdown makes a table's second line a rule, such as |:-:|:-:|.
        second = ["|" in each.raw for each in lines[-2:]] in ([True], [False, True]) and not rule
        if second and "|" in raw and all(re.fullmatch(":?-+:?", cell) for cell in line.cells):
            rule = line
        elif not _BORDER.fullmatch(simple[:200]):
            lines.append(line)
        gap = 0
    if rule and set(rule.cells) == {"-"} and any("-" in e.cells for e in lines if "|" in e.raw):
        raise rule.fault("this could be a table's rule or an empty row; write --- or . in it")
    return lines


def _cells(text: str) -> tuple[tuple[str, ...], bool]:
    delimiter = max("\t;,|", key=text.count)
    if delimiter not in text:
        return tuple(text.strip('"').split()), False
    if delimiter == "|" and text[0] == text[-1] == "|":
        text = text[1:-1]
    fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    cells = tuple(_as_typed(field.strip()) for field in fields)
    if any(len(cell.split()) > 1 for cell in cells):
        # Spaces part the cells here, and the delimiter is only an indent, a frame or a comma.
        return tuple(" ".join(cells).split()), False
    return cells, True


def _as_typed(cell: str) -> str:
    """A spreadsheet's cell, without the guard before a sign or the format of a whole number."""
    if _WHOLE_NUMBER.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return str(int(number))
    return unguarded(cell)

"""The tokenising layer: a typed or pasted text as lines of cells."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.spreadsheet import unguarded
from boxsolve.reading.decoding import plain

Warn = Callable[[str], None]
"""Told each assumption under which a puzzle was read."""

REMARK = ""
"""What a `Warn` is told of a comment or prose, which no puzzle keeps. Users are not shown it."""

IsCell = Callable[[str], object]
"""Whether a token can stand in a game's grid."""

FENCE = re.compile(r"\s*(?:```|~~~)[`~]*\s*(?:[A-Za-z]{2}[A-Za-z0-9]*\s*)?")
FORMULA_ERROR = re.compile(r"#[A-ZÀ-Ý¡¿][^\s#]*[?!]|#N/A|Err:\d+")

_DELIMITERS = "\t;,|"
_BORDER = re.compile(
    r"(?=.*(?:---|===|\*\*\*\*|[─━═]|\+-+\+-+\+))(?=.*[^-\s])[-=*+|:\s\u2500-\u257f]+"
)
_BARS = str.maketrans("│┃║", "|||")
# A quotation's marks, code ticks, and the backslash that keeps Markdown from reading a sign.
_MARKUP = re.compile(r"^(?: *>)+|`|\\(?=[-#+._])")
_TABLE_RULE = re.compile(r":?-+:?")
_DECIMAL_COMMA = re.compile(r"(?<=\d),00?(?=[;\t]|$)")
_MOST_LINES = 2000
_LONGEST_LINE = 5000
_MOST_MARKS = 50_000
_LONG_WORD = re.compile(r"[^\W\d_]{4}")


class Line(NamedTuple):
    """One line of a text. Where it is `delimited`, as from a spreadsheet, cells may be blank."""

    number: int
    raw: str
    cells: tuple[str, ...]
    delimited: bool
    skipped: int = 0
    """How many lines just above are neither a row nor a gap: a table's rule, or comments."""

    @property
    def drawn(self) -> str:
        """The line in plain signs, each in its place."""
        text = plain(self.raw[:_LONGEST_LINE]).translate(_BARS).expandtabs()
        return _MARKUP.sub(lambda markup: " " * len(markup[0]), text)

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
    marks, rules = 0, dict[int, Line]()
    for number, raw in enumerate(re.split("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]", text), first_line):
        simple = plain(raw).strip(" ")
        if FENCE.fullmatch(simple[:200]) or not (simple := _MARKUP.sub("", simple).strip(" ")):
            continue
        # Only a note can be longer than this, and its opening is enough to show that it is one.
        opening = simple[:_LONGEST_LINE].translate(_BARS)
        line = Line(number, raw, *_cells(opening), skipped=number - 1 in rules)
        if _is_table_rule(line, lines):
            rules[number] = line
        if number in rules or _BORDER.fullmatch(simple[:200]):
            continue
        if len(lines) == _MOST_LINES:
            raise line.fault(f"the text is past the limit of {_MOST_LINES:,} lines for one puzzle")
        if not _LONG_WORD.search(opening):
            marks += len(simple) - simple.count(" ")
            if marks > _MOST_MARKS or len(simple) > _LONGEST_LINE:
                raise line.fault("the grid is far past the limits on its size")
        lines.append(line)
    for rule in rules.values():
        if set(rule.cells) == {"-"} and any("-" in line.cells for line in lines if "|" in line.raw):
            raise rule.fault("this could be a table's rule or an empty row; write --- or . in it")
    return lines


def _is_table_rule(line: Line, above: list[Line]) -> bool:
    """Markdown makes a table's second line a rule, such as |:-:|:-:|."""
    table = [each.number for each in above[-2:] if "|" in each.raw and each.delimited]
    second = line.number - 1 in table and line.number - 2 not in table and not above[-1].skipped
    return second and "|" in line.raw and all(map(_TABLE_RULE.fullmatch, line.cells))


def _cells(text: str) -> tuple[tuple[str, ...], bool]:
    if ";" in text or "\t" in text.strip():
        text = _DECIMAL_COMMA.sub("", text)
    delimiter = max(_DELIMITERS, key=text.count)
    if delimiter not in text:
        return tuple(text.strip('"').split()), False
    if delimiter == "|" and text[0] == text[-1] == "|":
        text = text[1:-1]
    fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    cells = tuple(unguarded(field.strip()) for field in fields)
    if any(len(cell.split()) > 1 for cell in cells):
        # Spaces part the cells here, and the delimiter is only an indent, a frame or a comma.
        return tuple(" ".join(cells).split()), False
    return cells, True


def unreadable_cell(line: Line, place: int, cell: str, legend: str) -> InvalidInput:
    """The error for a cell that means nothing where it stands."""
    if FORMULA_ERROR.fullmatch(cell):
        legend = "a spreadsheet took the cell for a formula; type it with ' in front"
    elif _LONG_WORD.search(cell):
        legend += "; if the line is a note, start it with `note:`"
    return line.fault(f"cannot read {quoted(cell)}: {legend}", place)

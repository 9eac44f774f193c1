"""The tokenising layer: a typed or pasted text as lines of cells, and the settings among them."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from boxsolve.core.cells import parse_size
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.spreadsheet import unguarded
from boxsolve.core.validation import whole_number
from boxsolve.formats.decoding import plain
from boxsolve.formats.fields import KnownKeys, as_number
from boxsolve.games import game_named

T = TypeVar("T")

Warn = Callable[[str], None]
"""Told each assumption under which a puzzle was read."""

FENCE = re.compile(r"\s*(?:```|~~~)[`~]*\s*(?:[A-Za-z]{2}[A-Za-z0-9]*\s*)?")
FORMULA_ERROR = re.compile(r"#[A-ZÀ-Ý¡¿][^\s#]*[?!]|#N/A|Err:\d+")
SHARED_SETTINGS = ("game", "name", "size", "rows", "cols")

_DELIMITERS = "\t;,|"
_BORDER = re.compile(r"(?=.*(?:---|===|\*\*\*\*|[─━═]))(?=.*[^-\s])[-=*+|:\s\u2500-\u257f]+")
_SETTING = re.compile(r"[#>*/ -]*+([^\W\d][\w -]{0,40}?)[ *]*[:=][ *]*(.*)")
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
    under_rule: bool = False
    """Whether the line above is a Markdown table's rule, which is neither a row nor a gap."""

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
        opening = re.sub("[│┃║]", "|", simple[:_LONGEST_LINE])
        line = Line(number, raw, *_cells(opening), under_rule=number - 1 in rules)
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
    second = line.number - 1 in table and line.number - 2 not in table and not above[-1].under_rule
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


class Setting(NamedTuple):
    """A line that opens with one of a game's keys. It is `marked` by a colon or an equals sign."""

    line: Line
    key: str
    value: str
    marked: bool


class PuzzleLines:
    """A puzzle's lines, from which a game takes its settings, leaving the grid and any prose."""

    def __init__(self, lines: list[Line], keys: KnownKeys, warn: Warn) -> None:
        self.lines = list(lines)
        self.first_line, self.last_line = lines[0].number, lines[-1].number
        self.warn = warn
        self._settings = [found for line in lines if (found := _setting(line, keys))]
        self.take("game", _game)
        self.name = self.take("name", _name)
        rows, cols = self.take("size", lambda found: parse_size(found.value)) or (None, None)
        self.stated_rows = self.take("rows", number_of) or rows
        self.stated_cols = self.take("cols", number_of) or cols

    def take(self, key: str, read: Callable[[Setting], T]) -> T | None:
        """Remove and read a setting. An unmarked one that cannot be read was only prose."""
        taken: list[tuple[Line, T]] = []
        for found in self._settings:
            if found.key == key:
                with found.line.blamed() if found.marked else suppress(InvalidInput):
                    taken.append((found.line, read(found)))
        for line, value in taken:
            if value != taken[0][1]:
                raise line.fault(f"{key} is given twice: line {taken[0][0].number} differs")
        used = {line.number for line, _ in taken}
        self.lines = [line for line in self.lines if line.number not in used]
        return taken[0][1] if taken else None

    def check_size(self, rows: int, cols: int) -> None:
        """Hold the grid that was read against the size that the text states, if it does."""
        for stated, found, what in (
            (self.stated_rows, rows, "rows"),
            (self.stated_cols, cols, "columns"),
        ):
            if stated not in (None, found):
                raise InvalidInput(f"the size says {stated} {what}, but the grid has {found}")


def _setting(line: Line, keys: KnownKeys) -> Setting | None:
    if match := _SETTING.fullmatch(line.words):
        with line.blamed():
            key = keys.meaning(match[1])
        return Setting(line, key, match[2], True) if key else None
    filled = line.filled
    for length in (3, 2, 1):
        label = " ".join(filled[:length])
        if len(filled) > length and len(label) > 1 and (key := keys.exact(label)):
            return Setting(line, key, " ".join(filled[length:]), False)
    if line.delimited and len(filled) == 2 and len(filled[0]) > 3:
        with line.blamed():
            keys.meaning(filled[0])  # a spreadsheet's key may be misspelt too
    return None


def stated_game(lines: list[Line]) -> str | None:
    """The game that a `game:` line names."""
    keys = KnownKeys(["game"])
    for line in lines:
        match = re.match(r"(?i)[#>*/ -]*game\b", line.words)
        if match and (found := _setting(line, keys)):
            with line.blamed() if found.marked else suppress(InvalidInput):
                return _game(found)
    return None


def _game(found: Setting) -> str:
    return game_named(found.value).name


def number_of(found: Setting) -> int:
    """A setting's whole number, which a unit may follow."""
    digits = re.sub(r"(?i) ?(?:pulses?|moves?)?\.?$", "", found.value)
    return whole_number(as_number(digits), found.key)


def _name(found: Setting) -> str:
    """A name keeps its own spelling, so it is cut from the line as it was typed."""
    match = re.match(r"""[^\w"]*("?)\w+"?[\s*]*?([:=：,;\t])(.*)""", found.line.raw)
    if not match:
        raise InvalidInput("a name follows a colon")
    name = match[3].strip().strip(",;\t").strip()
    with suppress(ValueError):
        if name.startswith('"'):
            return str(json.loads(name))
    return name.strip('"') if match[1] or match[2] in ",;\t" else name


def written_name(name: str) -> str:
    """The line for a name, which is quoted where it would not read back as it stands."""
    simple = re.fullmatch(r"\w(?:[\w .#'()/-]*[\w.)])?", name) and name.isprintable()
    return f"name: {name if simple else json.dumps(name, ensure_ascii=not name.isprintable())}"


def unreadable_cell(line: Line, place: int, cell: str, legend: str) -> InvalidInput:
    """The error for a cell that means nothing where it stands."""
    if FORMULA_ERROR.fullmatch(cell):
        legend = "a spreadsheet took the cell for a formula; type it with ' in front"
    elif _LONG_WORD.search(cell):
        legend += "; if the line is a note, start it with `note:`"
    return line.fault(f"cannot read {quoted(cell)}: {legend}", place)

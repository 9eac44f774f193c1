"""A text's lines sorted into comments, settings and the rest, so that none goes unaccounted for."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from boxsolve.core.cells import parse_size
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import whole_number
from boxsolve.games import game_named
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import KnownKeys, as_number
from boxsolve.reading.json_text import json_line, parse_json
from boxsolve.reading.tokens import FORMULA_ERROR, REMARK, IsCell, Line, Warn

T = TypeVar("T")

SHARED_SETTINGS = ("game", "name", "size", "rows", "cols")

_ROW_OPENING = 4  # cells; a legend such as "# -1 +2 are particles" opens with fewer
_SETTING = re.compile(r"[>*+. -]*+([^\W\d][\w -]{0,40}?)[ *]*[:=][ *]*(.*)")
# As other languages write one. A second semicolon would show a spreadsheet's row.
_OTHER_COMMENT = re.compile(r"\s*(?:<!--|/\*|(?:--|%+|;+) )(?=[^;]*$).*[^\W\d]{3}")
# These say something about a puzzle and nothing that changes it, so they become extra fields.
_DESCRIPTIVE = re.compile(
    r"(?i)\W*+(author|(?:set )?by|setter|editor|date|source|url|link|grade|difficulty|level|week"
    r"|issue|page|theme|copyright|licen[cs]e|id|seed|plan|solution|answer|hint|tip|legend)\W*?[:=]"
)
_SHAPED = re.compile(
    r"^(?!\W*(?:note|comment|https?)\b)(?:\d+[.)])?[^\d:=]*[^\W\d][^\w:=]*[:=]\W*\w"  # a setting
    r"|^[a-z_ ]+\W+(?:yes|no|true|false)\W*$"
    r"|\br\d+,? ?c\d|[(\[] ?\d\d?, ?\d\d? ?[)\]]|\b(?:row|col|column) \d"  # a cell
    r"|\b[wh]\d+[whm]\d"  # a game ID
)
# What turns a game's term into a rule, as in "emitters are solid" and "budget 3".
_RULING = re.compile(
    r"\d|n't|\b(?:is|are|has|have|can|cannot|may|must|only|never|always|no|not|none|first|last"
    r"|solid|(?:block|stop|pass|wrap|revers|count|ignor|allow|hold|push|swap|touch)\w*)\b"
)


class Setting(NamedTuple):
    """A line that opens with one of a game's keys. It is `marked` by a colon or an equals sign."""

    line: Line
    key: str
    value: str
    marked: bool


class PuzzleLines:
    """A puzzle's lines. A game takes its settings and its grid, and `finish` sees to the rest."""

    def __init__(self, lines: list[Line], keys: KnownKeys, is_cell: IsCell, warn: Warn) -> None:
        self.first_line, self.last_line = lines[0].number, lines[-1].number
        self.is_cell, self.warn = is_cell, warn
        self.lines: list[Line] = []
        self.filled_lines = {line.number for line in lines if line.filled}
        self.repeated: list[Line] = []
        """Settings that were given a second time, with the same value."""
        self._extra: dict[str, Any] = {}
        skipped = 0
        for line in lines:
            if _is_comment(line, is_cell):
                skipped += 1
                warn(REMARK)
            elif extra := re.match(r"\s*extra:\s*(\{.*)", line.raw):
                with line.blamed():
                    self._extra |= parse_json(extra[1], line.number)
            else:
                self.lines.append(line._replace(skipped=line.skipped + skipped))
                skipped = 0
        self._settings = [found for line in self.lines if (found := _setting(line, keys))]
        self.take("game", _game)
        self.name = self.take("name", lambda found: _verbatim(found.line))
        rows, cols = self.take("size", lambda found: parse_size(found.value)) or (None, None)
        self.stated_rows = self.take("rows", number_of) or rows
        self.stated_cols = self.take("cols", number_of) or cols

    def take(self, key: str, read: Callable[[Setting], T]) -> T | None:
        """Remove and read a setting. An unmarked one that cannot be read was only prose."""
        taken: list[tuple[Line, T]] = []
        for found in self._settings:
            if found.key == key and found.line in self.lines:
                with found.line.blamed() if found.marked else suppress(InvalidInput):
                    taken.append((found.line, read(found)))
        for line, value in taken:
            if value != taken[0][1]:
                raise line.fault(f"{key} is given twice: line {taken[0][0].number} differs")
        self.repeated += self.remove([line for line, _ in taken])[1:]
        return taken[0][1] if taken else None

    def remove(self, lines: list[Line]) -> list[Line]:
        """Take these lines out, and return them."""
        used = {line.number for line in lines}
        self.lines = [line for line in self.lines if line.number not in used]
        return lines

    def check_size(self, rows: int, cols: int) -> None:
        """Compare the grid that was read with the size that the text states, if it does."""
        for stated, found, what in (
            (self.stated_rows, rows, "rows"),
            (self.stated_cols, cols, "columns"),
        ):
            if stated not in (None, found):
                raise InvalidInput(f"the size says {stated} {what}, but the grid has {found}")

    def finish(self, terms: str, unread: Callable[[Line], str] | None = None) -> dict[str, Any]:
        """The extra fields, with a warning for each line left that may state part of the puzzle.

        `unread` gives what remains of a line from which the game has read something.
        """
        described: dict[str, list[str]] = {}
        for line in self.lines:
            if label := _DESCRIPTIVE.match(line.words):
                with suppress(InvalidInput):
                    described.setdefault(label[1].lower(), []).append(_verbatim(line))
            elif line.filled:
                self.warn(REMARK)
                if may_state(unread(line) if unread else line.raw, terms):
                    self.warn(not_read(line.number, line.words))
        return self._extra | {label: "\n".join(texts) for label, texts in described.items()}


def may_state(text: str, terms: str) -> bool:
    """Whether a line is shaped like a setting, a cell, a game ID or a rule about a game's terms.

    >>> [may_state(text, "wall") for text in ("Walls wrap.", "gravity: up", "The wall", "By: me")]
    [True, True, False, False]
    """
    text = " ".join(plain(text).lower().split())
    rule = re.search(rf"(?<![a-z])(?:{terms})s?(?![a-z])", text) and _RULING.search(text)
    return bool(rule or _SHAPED.search(text)) and not _DESCRIPTIVE.match(text)


def not_read(number: int, text: str) -> str:
    """The warning for such a line."""
    return f"line {number}, {quoted(text, 60)}, was not read; if it is a note, start it with #"


def _is_comment(line: Line, is_cell: IsCell) -> bool:
    """A # may be a wall, so it opens a comment only where what follows cannot be a row."""
    if not line.words.startswith("#") or FORMULA_ERROR.search(line.words):
        return line.words.startswith("//") or bool(_OTHER_COMMENT.match(line.raw))
    if re.match(r"[,;\t]+#[,;\t]|#[,;\t][^\s,;]{0,3}[,;\t]", line.raw):
        return False  # a spreadsheet's wall, with a remark at the end of its row
    if len(line.filled) > _ROW_OPENING and all(map(is_cell, line.filled[:_ROW_OPENING])):
        return False  # the grid's width will show whether this is a row with a remark
    words = sum(not is_cell(token) for token in line.filled[1:])
    prose = not line.filled[0].strip("#") and 2 * words >= len(line.trimmed) - 1 > 0
    return (prose and "." not in line.filled) or bool(re.match(r"#+[\w *-]+[:=]", line.words))


def _setting(line: Line, keys: KnownKeys) -> Setting | None:
    if match := _SETTING.fullmatch(line.words):
        if match[1][-1].isdigit():  # `top 1: H` is no slip for `top:`
            return None
        with line.blamed():
            key = keys.meaning(match[1])
        return Setting(line, key, re.sub(" (?:#|//).*", "", match[2]), True) if key else None
    filled = line.filled
    for length in (3, 2, 1):
        label = re.sub(r"(?<=\w)[.?]", "", " ".join(filled[:length]))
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
        if re.match(r"(?i)[>*+. -]*game\b", line.words) and (found := _setting(line, keys)):
            with line.blamed() if found.marked else suppress(InvalidInput):
                return _game(found)
    return None


def _game(found: Setting) -> str:
    return game_named(found.value).name


def number_of(found: Setting) -> int:
    """A setting's whole number, which a unit may follow."""
    digits = re.sub(r"(?i) ?(?:pulses?|moves?)?\.?$", "", found.value)
    return whole_number(as_number(digits), found.key)


def _verbatim(line: Line) -> str:
    """A name keeps its own spelling, so it is cut from the line as it was typed."""
    match = re.match(r"""[^\w"]*("?)\w+(?: by)?"?[\s*]*?([:=：,;\t])(.*)""", line.raw)
    if not match:
        raise InvalidInput("a name follows a colon")
    name = match[3].strip().strip(",;\t").strip()
    with suppress(ValueError):
        if name.startswith('"'):
            return str(json.loads(name))
    return name.strip('"') if match[1] or match[2] in ",;\t" else name


def heading(puzzle: Any) -> list[str]:
    """The lines that open a puzzle. Its name is quoted where it would not read back as it is."""
    lines, name = [f"game: {puzzle.game}"], puzzle.name
    if name is not None:
        simple = re.fullmatch(r"\w(?:[\w .#'()/-]*[\w.)])?", name) and name.isprintable()
        lines.append(f"name: {name if simple else json_line(name, legible=True)}")
    if puzzle.extra:
        lines.append(f"extra: {json_line(dict(puzzle.extra), legible=True)}")
    return lines

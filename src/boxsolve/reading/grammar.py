"""The grammar of a text: each whole line is a comment, a setting, a row, a clue or prose.

A game says what its cells and settings are, and takes out its own clues. Prose is never applied.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from boxsolve.core.cells import parse_size
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.validation import TRUTHS, whole_number
from boxsolve.reading.assumed import REMARK, Warn
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import CELL, Keys, as_number
from boxsolve.reading.json_text import json_line, parse_json
from boxsolve.reading.lines import Line

SEVERAL = "a file of several puzzles starts each one with a `game:` line"

# Beside one of a game's own words, any of these may state a rule.
_RULE_WORDS = re.compile(
    r"\b(?:(?:block|stop|pass|stick|stay|push|swap|wrap|beat|outrank|revers|vacat)(?:e?[sd]|e|ing)?"
    r"|solid|opaque|obstacles?|priority|precedence|cannot|never|simultaneous\w*|rings?[ -]hold"
    r"|(?:move|reflection|hit)s? first|(?:may|must|do|does) not|(?:as|like) walls|wins? over)\b"
    r"|n't\b"
)
# A mail program wraps a sentence, and may leave "4 atoms" of it on a line by itself.
_OPEN_END = re.compile(
    r"(?i)\b(?:ha[ds]|have|is|are|was|were|with|of|than|not|or|about|least|most|to|try|only)$"
    r"|^.{60,}[a-z]{3},?$"
)
_CONTINUATION = re.compile(r"\(?(?:±|\+/?-|(?:or|at|but|plus|give or|maybe|possibly|perhaps)\b)")
_FIELD = re.compile(r"#|//|[^:,;\t]{1,30}(?::|[,;\t](?! |$))")  # or a comment: no sentence
_COMMENT = re.compile(r"(?i)[\s>\"]*(?://|notes?:|<!--|/\*|(?:--|%+|;+) (?=[^;]*$).*[^\W\d]{3})")
# A label, then a colon, an equals sign or a spreadsheet's next cell, and then the value.
_LABELLED = re.compile(
    r'(?P<lead>[-\s>*+•,;|"`\ufeff]*+)(?P<label>[^\W\d][\w .-]{0,40}?)[ \xa0*]*+'
    r'(?:[:=：](?="?[,;\t|]))?(?:"?(?P<delimiter>[,;\t|])|[:=：])[\s*]*+(?P<value>.*)'
)
# The line that `show` prints above a puzzle.
_SHOWN = re.compile(
    r".+ \((?:Black Box|Nucleus) (?P<size>\d+x\d+), "
    r"(?:(?P<atom_count>[\d to]+) atom|\d+ particle)s?"
    r"(?P<reflection_first>, reflection first)?(?:, variant (?P<variant>.+))?\)"
)
_DESCRIPTIVE = re.compile(
    r"author|(?:set )?by|setter|editor|date|source|url|link|grade|difficulty|level|week|issue|page"
    r"|theme|copyright|licen[cs]e|id|seed|hint|tip|legend"
)
_NOTABLE = re.compile(rf"{CELL}|\bw\d+h\d|^\w+ (?:yes|no)$")  # a cell, a game ID or a switch
_USUAL = re.compile(r"(?i)(?:standard|usual|normal|default)\.?")
_MAIL_HEADER = re.compile(r"(?i)(?:from|to|cc|subject|sent|reply-to):")
_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %m %Y", "%m %d %Y")
_FORMULA_ERROR = re.compile(r"#[A-ZÀ-Ý¡¿][^\s#]*[?!]|#N/A|Err:\d+")
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_\x00-\x7f]")


class Grammar(NamedTuple):
    """What one game adds to the grammar."""

    keys: Keys
    """Its settings' labels, beside those of `SETTINGS`, and its own words."""
    values: Mapping[str, Callable[[str], Any]]
    """How to read each setting. Any other is text, and must follow a colon or the like."""
    is_cell: Callable[[str], object]
    spaced: Callable[[list[Line]], list[Line]]
    """Splits rows that were typed without spaces."""
    legend: str
    statements: Mapping[str, str]
    """Patterns for prose that states a part of the puzzle, each with the way to say it.

    A number in a group is harmless if a setting gives it too.
    """
    phrases: Mapping[str, str] = {}
    """For a setting, a pattern for other whole lines that give it, as their first group."""


def number(text: str) -> int:
    """A setting's whole number, which a unit may follow."""
    return whole_number(as_number(re.sub(r"(?i) ?(?:pulses?|moves?)$", "", text)), "the value")


SETTINGS = ("game", "name", "size", "rows", "cols", "key", "solution", "answer")
_VALUES: dict[str, Callable[[str], Any]] = {"size": parse_size, "rows": number, "cols": number}


def labelled(line: Line) -> tuple[str, str, bool]:
    """A line's label and its value as typed, and whether a sentence's comma is all that parts them.

    >>> labelled(Line(1, '"Title","Café, late",,', (), True))
    ('Title', 'Café, late', False)
    """
    if not (match := _LABELLED.fullmatch(line.raw)):
        return "", "", False
    value, delimiter = match["value"].strip(), match["delimiter"]
    if delimiter:
        cells = next(csv.reader([value[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
        value = ", ".join(filter(None, map(str.strip, cells)))
    else:
        value = value.rstrip(",;\t ").removesuffix('"' if '"' in match["lead"] else "")
    return match["label"], value, line.raw.startswith(", ", match.end("label"))


class Sheet:
    """One puzzle's lines. A game takes its clues and its grid, and `finish` sees to the prose."""

    def __init__(self, lines: list[Line], grammar: Grammar, warn: Warn) -> None:
        self.grammar, self.warn, self.whole = grammar, warn, lines
        self.values: dict[str, Any] = {}
        self.extra: dict[str, Any] = {}
        self.settings: list[Line] = []
        self.lines: list[Line] = []
        """Those that nothing has yet accounted for."""
        self._typed = {line.number: line.raw.strip("> \t") for line in lines}
        self._hashed: list[Line] = []  # comments, unless the grid shows one to be a damaged row
        kept = grammar.spaced([line for line in lines if not _COMMENT.match(line.raw)])
        # A line that is quoted more deeply than the puzzle comes from an earlier e-mail.
        depth = max((line.depth for line in [*filter(self.is_row, kept)] or kept), default=0)
        for line in kept:
            with line.blamed():
                if line.words.startswith("#") and not self.is_row(line):
                    self._hashed.append(line)
                else:
                    may_set = line.depth <= depth and not self._is_wrapped(line)
                    taken = may_set and self._take_setting(line)
                    (self.settings if taken else self.lines).append(line)
        if len(self.lines) + len(self.settings) < len(lines):
            warn(REMARK)
        rows, cols = self.values.pop("size", (None, None))
        self.rows: int | None = self.values.pop("rows", rows)
        self.cols: int | None = self.values.pop("cols", cols)

    def is_row(self, line: Line) -> bool:
        """Whether a line is nothing but cells."""
        return bool(line.filled) and all(map(self.grammar.is_cell, line.filled))

    def _take_setting(self, line: Line) -> bool:
        if extra := re.match(r"\s*extra:\s*(\{.*)", line.raw):
            self.extra |= parse_json(extra[1], line.number)
            return True
        if shown := _SHOWN.fullmatch(line.drawn.strip()):
            self.warn(REMARK)  # its name may be only that of a file
            stated = shown.groupdict() | {"reflection_first": shown["reflection_first"] and "yes"}
            return all(self._set(key, text, firm=True) for key, text in stated.items() if text)
        keys, words = self.grammar.keys, line.words.lower().strip("*. ")
        for key, pattern in self.grammar.phrases.items():
            if phrase := re.fullmatch(pattern, words):
                return self._set(key, phrase[1], firm=False)
        label, value, in_passing = labelled(line)
        if self.is_row(line):  # as K,3 is, though no row is so short
            key = (len(line.trimmed) == 2 and line.cells[0] and keys.exact(label)) or ""
            return bool(key) and self._set(key, value, firm=False)
        if value and _DESCRIPTIVE.fullmatch(name := label.lower()):
            if name != "date" or (value := self._date(line, value)):
                self.extra[name] = f"{self.extra[name]}\n{value}" if name in self.extra else value
            return bool(value)
        if value and not in_passing and (ours := keys.meaning(label)):
            return self._set(ours, value, firm=True)
        for length in (3, 2, 1):  # with no colon, as in "slack 2"
            ours = keys.exact(" ".join(line.filled[:length]).rstrip("?"))
            if ours and (ours in _VALUES or ours in self.grammar.values):
                return self._set(ours, " ".join(line.filled[length:]), firm=False)
        return bool(value) and keys.exact(label) == "name" and self._set("name", value, firm=False)

    def _is_wrapped(self, line: Line) -> bool:
        """Whether a line is a part of a longer sentence."""
        above, below = (self._typed.get(line.number + step, "") for step in (-1, 1))
        continued = _OPEN_END.search(above[-100:]) and not _FIELD.match(above)
        return not _FIELD.match(line.raw) and bool(continued or _CONTINUATION.match(below))

    def _set(self, key: str, text: str, *, firm: bool) -> bool:
        """Read a setting. One that is not `firm` is only prose if its value cannot be read."""
        value: Any = text
        if read := _VALUES.get(key) or self.grammar.values.get(key):
            try:
                value = read(re.sub(r" (?:#|//).*|[.*`]+$", "", plain(text)).strip())
            except InvalidInput as error:
                if firm:
                    raise InvalidInput(f"cannot read {quoted(text)} as {key}: {error}") from None
                return False
        elif text.startswith('"'):
            with suppress(ValueError):
                value = json.loads(text)
        if self.values.setdefault(key, value) != value and key != "game":
            raise InvalidInput(f"{key} is given twice, in two ways")
        return True

    def _date(self, line: Line, text: str) -> str:
        """A calendar date, as ISO text. Anything else, and the date of an e-mail, is prose."""
        if any(_MAIL_HEADER.match(self._typed.get(line.number + step, "")) for step in (-1, 1)):
            return ""
        days, parts = set(), " ".join(re.findall(r"\d+|[^\W\d]{3,}", plain(text)))
        for form in _DATES:
            with suppress(ValueError):
                days.add(datetime.strptime(parts, form).date().isoformat())
        if len(days) != 1:
            self.warn(f"line {line.number}: {quoted(text)} is not kept; write `date: 2027-01-04`")
        return days.pop() if len(days) == 1 else ""

    def remove(self, lines: list[Line]) -> list[Line]:
        """Take these lines out, and return them."""
        used = {line.number for line in lines}
        self.lines = [line for line in self.lines if line.number not in used]
        return lines

    def take_grid(self) -> list[Line]:
        """Take out the rows, with any blank ones that touch them. A damaged row is refused."""
        rows = list(filter(self.is_row, self.lines))
        rows = [line for line in rows if not self._is_initial(line, rows)]
        width = Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0
        beside = {row.number + step for row in rows for step in (-1, 1)}
        for line in sorted(self.lines + self._hashed):
            if not self.is_row(line) and self._is_damaged(line, width, line.number in beside):
                cells = enumerate(line.cells, 1)
                place, cell = next((at, c) for at, c in cells if c and not self.grammar.is_cell(c))
                advice = self.grammar.legend
                if _FORMULA_ERROR.fullmatch(cell):
                    advice = "a spreadsheet took the cell for a formula; type it with ' in front"
                elif _WORD.search(line.words):
                    advice += "; a remark beside the grid goes on a line of its own, after `note:`"
                raise line.fault(f"cannot read {quoted(cell)}: {advice}", place)
        if not rows:
            return []
        first, last = self.lines.index(rows[0]), self.lines.index(rows[-1])
        while first and not self.lines[first - 1].filled:
            first -= 1
        while last + 1 < len(self.lines) and not self.lines[last + 1].filled:
            last += 1
        grid, ruled = [], False
        for line in self.remove(self.lines[first : last + 1]):
            if self.is_row(line) or not line.filled:
                grid.append(line._replace(gap=line.gap + ruled))
            elif not re.fullmatch(r"-+|_+", line.words):
                raise line.fault(f"{line.quoted} stands between rows of the grid; {SEVERAL}")
            ruled = bool(line.filled) and not self.is_row(line)
        return grid

    def _is_initial(self, line: Line, rows: list[Line]) -> bool:
        """Whether a lone cell is a signature or a title, as words part it from a wider grid."""
        if len(line.cells) > 1 or all(len(row.cells) == 1 for row in rows):
            return False
        numbers = {row.number for row in rows}
        above = [each for each in self.whole if each.number < line.number][-1:]
        below = [each for each in self.whole if each.number > line.number][:1]
        return all(e.number not in numbers and _WORD.search(e.words) for e in above + below)

    def _is_damaged(self, line: Line, width: int, touches: bool) -> bool:
        """Whether a line is too like a row to be skipped, which would make another puzzle."""
        filled, is_cell = line.filled, self.grammar.is_cell
        good = [bool(is_cell(token)) for token in filled]
        floor = filled.count(".") + filled.count("_") + filled.count("-") // 3
        if floor > 1 or any(map(_FORMULA_ERROR.fullmatch, filled)):
            return True
        if len(filled) == 1:  # a row without spaces has dots that end no word
            dots = re.sub(r"\w{3}\.+|\.$|\d\.\d", "", filled[0]).count(".")
            return "://" not in filled[0] and dots > (0 if touches else 1)
        if not (touches and filled) or re.match(r"(?:#+ )?[^:=]+[:=]", line.words):
            return False
        if re.match(r"[,;\t]*[^\s,;]{1,3}[,;\t](?! )", line.raw) and good[0]:
            return True  # a spreadsheet's row, with words in a later cell
        if line.words[0] == "#" and not floor and _WORD.search(line.words):
            return width > 2 and all(good[:width])
        likely = 2 * sum(good) > len(good) or 2 < len(filled) >= 2 * len(set(filled))
        likely |= line.delimited and (sum(good[1:]) > 1 or good[0])
        as_wide = len(line.cells) == width and (floor > 0 or likely)
        titled = re.match(r"[A-Z][a-z]+\b", line.words) and not floor and not line.delimited
        return not titled and (as_wide or (len(good) > width > 1 and all(good[:width])))

    def check_size(self, rows: int, cols: int) -> None:
        """Compare the grid that was read with the size that the text states, if it does."""
        for stated, found, what in ((self.rows, rows, "rows"), (self.cols, cols, "columns")):
            if stated not in (None, found):
                raise InvalidInput(f"the size says {stated} {what}, but the grid has {found}")

    def finish(self) -> dict[str, Any]:
        """The settings, under their JSON keys. The lines that are left are prose."""
        for line in filter(lambda line: line.filled, self.lines):
            self.warn(REMARK)
            self._skip(line)
        return {**self.values, "extra": self.extra}

    def _skip(self, line: Line) -> None:
        """Refuse prose that may change the verdict, and name any other about the puzzle."""
        keys, text = self.grammar.keys, line.drawn.strip().lower().replace("_", " ")
        label, value, _ = labelled(line)
        marked = bool(re.match(r"[^,;]*[:=]", text))
        brief = (
            re.fullmatch(r"[\d\W]+|\{.*" + r"|[\w-]+" * marked, value) or value.lower() in TRUTHS
        )
        words = re.findall(r"[^\W\d]+", text)
        topics = [t for t in keys.topics if any(re.fullmatch(t.words, word) for word in words)]
        ways = [
            way
            for pattern, way in self.grammar.statements.items()
            for said in re.finditer(pattern, line.drawn)
            if not said.lastindex or int(said[said.lastindex]) not in self.values.values()
        ]
        if brief and not _USUAL.fullmatch(value) and (topic := keys.topic(label, True)):
            ways.insert(0, topic.in_text)
        if re.search(CELL, text) or _RULE_WORDS.search(text):
            ways += [topic.in_text for topic in topics]
        if ways:
            raise line.fault(
                f"{line.quoted} is not applied, and could change the verdict; say it "
                f"as in {ways[0]}, or start the line with `note:`"
            )
        titled = len(words) < 4 and not re.search(r"[\d:]|\b(?:is|are)\b", text)
        like_a_setting = marked and brief and not re.search(r"\d", label)
        if (topics and not titled) or like_a_setting or _NOTABLE.search(text):
            self.warn(
                f"line {line.number}, {line.quoted}, was not read; "
                "if it is a note, start it with `note:`"
            )


def heading(puzzle: Puzzle) -> list[str]:
    """The lines that open a puzzle's text."""
    lines = [f"game: {puzzle.game}"]
    if puzzle.name is not None:
        lines.append(f"name: {as_value(puzzle.name)}")
    if puzzle.extra:
        lines.append(f"extra: {json_line(dict(puzzle.extra), legible=True)}")
    return lines


def as_value(text: str) -> str:
    """A setting's text, quoted where it would not read back as it is."""
    simple = re.fullmatch(r"\w(?:[\w .#'()/-]*[\w.)])?", text) and text.isprintable()
    return text if simple else json_line(text, legible=True)

"""Reading a file of people's solving times, as they type it and as spreadsheets save it."""

import csv
import io
import os
import re
from collections import defaultdict
from difflib import get_close_matches
from typing import NamedTuple

from boxsolve.analysis.times.durations import (
    decimal_mark,
    is_duration,
    no_time,
    seconds_in,
    unit_named,
)
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.spreadsheet import unguarded
from boxsolve.reading.decoding import WORKBOOK_SUFFIXES, plain, read_text, sheets, unreadable

# Each column's headings, without case, spaces or signs.
_HEADINGS = {
    "puzzle": "id puzzleid puzzle name puzzlename title idorname board level number no",
    "time": "time times solvetime solvingtime timetaken duration elapsed elapsedtime",
    "solved": "solved issolved finished completed complete done won success correct status",
    "saw_solution": "sawsolution sawthesolution revealed peeked",
    "hints": "hints hint hintsused",
    "undos": "undos undo undosused",
    "classic": "classic",
    "tester": "tester player solver person participant",
}
_ROLE_OF = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_PLAY_PAGE = {"game", "moves", "outcome"}

_FLAGS = {
    True: "true t yes y 1 1.0 solved won done wahr ja vrai oui verdadero sí si vero",
    False: "false f no n 0 0.0 unsolved notsolved lost gaveup dnf falsch nein faux non falso",
}
_FLAG_OF = {word: flag for flag, words in _FLAGS.items() for word in words.split()}
_FLAG_OF |= dict.fromkeys("x✓✔☑✅", True) | dict.fromkeys("✗✘❌☐", False)

_CLOCK_FORMAT = re.compile(
    r"(?<![a-z])(?=\w+\]?[:._]\w)(h[a-z]*\]?[:._])?m[a-z]*([:._]s[a-z]*(?:[.,]\w+)?)?(?![a-z])"
)
_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|mean|median):?")
_DELIMITERS = "\t;,| "
_END = "====="  # a rule put under the text, which only an open quote takes into a cell
_HEADER_WITHIN = 50
_DECORATION = re.compile(r"[\s|:,;+=-]*|\s*(?:```|~~~).*|sep=.\s*")


class Timing(NamedTuple):
    """One row: somebody's attempt at one puzzle."""

    line: int
    keys: tuple[str, ...]
    """The ids and names that it gives for the puzzle."""
    seconds: float | None
    solved: bool
    saw_solution: bool
    tester: tuple[int, str] | None
    """The same for all of one person's rows in a file. None where the file does not say."""
    hinted: bool = False
    undid: bool = False
    classic: bool = False
    """Whether the player chose the rays, which is another game than solving the table."""


class Times(NamedTuple):
    """A times file, and the assumptions under which it was read."""

    source: str
    rows: tuple[Timing, ...]
    warnings: tuple[str, ...]


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def typed(self) -> str:
        return " ".join(filter(None, self.cells))

    def fault(self, cause: str) -> InvalidInput:
        return InvalidInput(cause, f"line {self.line}")


class _Header:
    """Which column holds what, and in which unit the times are."""

    def __init__(self, row: _Row) -> None:
        self.headings = [_heading(cell) for cell in row.cells]
        self._columns: dict[str | None, list[int]] = defaultdict(list)
        for column, cell in enumerate(row.cells):
            self._columns[_role(cell)].append(column)
        # Beside "seconds", a plain "time" is more likely the time of day.
        if with_units := [at for at in self._columns["time"] if _unit(row.cells[at])]:
            self._columns[None] += [at for at in self._columns["time"] if at not in with_units]
            self._columns["time"] = with_units
        for role in _HEADINGS:
            if role != "puzzle" and len(twins := self.cells(row, role)) > 1:
                raise row.fault(
                    f"{' and '.join(map(quoted, twins))} could each be `{role}`; keep one"
                )
        others = list(filter(None, self.cells(row, None)))
        for cell in others:
            for meant in get_close_matches(_heading(cell), ("solved", "sawsolution"), 1, 0.8):
                if not self._columns[_ROLE_OF[meant]]:
                    raise row.fault(
                        f"unknown column {quoted(cell)}; did you mean `{_ROLE_OF[meant]}`?"
                    )
        if self._columns["solved"]:
            others = [cell for cell in others if _heading(cell) not in {*_PLAY_PAGE, "points"}]
        self.warnings = [f"columns not used: {', '.join(map(quoted, others))}"] if others else []
        self.time = self.cell(row, "time")
        self.unit = _unit(self.time) or 1.0
        if not with_units and re.search(r"[(\[]", self.time):
            self.warnings.append(
                f"{quoted(self.time)} names no unit that is known, so times are in seconds"
            )

    def cells(self, row: _Row, role: str | None) -> list[str]:
        return [row.cells[at] for at in self._columns[role] if at < len(row.cells)]

    def cell(self, row: _Row, role: str) -> str:
        return "".join(self.cells(row, role))


def read_times(path: str | os.PathLike[str]) -> Times:
    """Every row of a times file. One that could mean two things is refused with its line."""
    name = os.fspath(path)
    text = None if name.lower().endswith(WORKBOOK_SUFFIXES) else read_text(path)
    try:
        return Times(name, *parse_times(_sheet_of_times(name) if text is None else text))
    except InvalidInput as error:
        raise error.within(name) from None
    except OSError as error:
        raise InvalidInput(unreadable(error), name) from None


def _sheet_of_times(path: str) -> str:
    texts = list(sheets(path).values())
    headed = [text for text in texts if any(map(_is_header, _rows(text, ",")))]
    if headed[1:]:
        raise InvalidInput("several sheets hold times; save each as a file of its own")
    return (headed or texts or [""])[0]


def parse_times(text: str) -> tuple[tuple[Timing, ...], tuple[str, ...]]:
    """The rows of a times file's text, and warnings."""
    delimiter, header, above, below = _find_table(text)
    warnings, rows, files = header.warnings, [], 0
    for row in above:
        _require_idle(row, header)
    # Notes are set aside first, so that nothing in them counts as evidence about a column.
    file_of = {}
    for row in below:
        if _is_header(row):  # several testers' files, joined into one
            if [_heading(cell) for cell in row.cells] != header.headings:
                raise row.fault("this header differs from the first one")
            files += 1
        elif _is_note(row, header):
            _require_idle(row, header)
            warnings.append(f"line {row.line} is taken for a note: {quoted(row.typed)}")
        else:
            rows.append(row)
            file_of[row.line] = files
    if not rows:
        raise InvalidInput("there are no times below the header")
    _require_unrewritten(rows, header)
    mark = decimal_mark([header.cell(row, "time") for row in rows], delimiter)
    # An empty `solved` is the answer that the column never gives.
    answers = {_FLAG_OF.get(_word(header.cell(row, "solved")).replace(" ", "")) for row in rows}
    blank = None if answers >= {True, False} else True not in answers
    unmarked = [row.line for row in rows if not header.cell(row, "solved")]
    if unmarked and answers != {None}:
        meant = "yes" if blank else "no"
        warnings.append(f"an empty `solved`, as on line {unmarked[0]}, is {meant}")
    timings = []
    for row in rows:
        try:
            timings.append(_timing(row, header, mark, blank, file_of[row.line]))
        except InvalidInput as error:
            raise row.fault(error.cause) from None
    return tuple(timings), tuple(warnings)


def _require_idle(row: _Row, header: _Header) -> None:
    """Prose is never applied, so refuse any that gives another unit, or may be a row of times."""
    text = _word(row.typed)
    units = {unit_named(word) for word in re.findall(r"(?:\bin |[(\[]|^)([a-z]{2,})\b", text)}
    if text.startswith("#") or _SUMMARY.match(text):
        return
    if units - {None, header.unit, unit_named("day")}:
        advice = "give the unit in the heading, as in `minutes` or `time (s)`"
    elif is_duration(header.cell(row, "time")) or re.fullmatch(r"[^,;]+[;\t]\d[\d:.]*", text):
        advice = "put a time below the header, and part its cells as the header's are"
    else:
        return
    raise row.fault(f"{quoted(row.typed)} is not applied; {advice}, or start the line with #")


def _require_unrewritten(rows: list[_Row], header: _Header) -> None:
    """A spreadsheet takes 4:10 for hours and minutes, and saves it as 04:10:00."""
    times = [(row, header.cell(row, "time")) for row in rows]
    long = [(row, time) for row, time in times if re.fullmatch(r"\d+:\d\d:[\d.,]+", time)]
    rounded = [(row, time) for row, time in long if time.endswith(":00")]
    if re.search(r"(?<![a-z])h", _word(header.time)):
        return
    for row, time in rounded:
        # Beside times that do have seconds, only hours under `mm:ss` are suspect.
        if rounded == long or (":" in header.time and not re.match("0+:", time)):
            raise row.fault(
                f"{time} may be minutes and seconds that a spreadsheet rewrote; give the "
                "times in seconds, or if it is right, head the column `time (h:mm:ss)`"
            )


def _timing(row: _Row, header: _Header, mark: str | None, blank: bool | None, file: int) -> Timing:
    if any(row.cells[(width := len(header.headings)) :]):
        raise InvalidInput(
            f"there are more cells than the {width} expected in {quoted(row.typed)}; "
            "put quotes round a name or a number that holds the separator"
        )
    cell = {role: header.cell(row, role) for role in _HEADINGS}
    time, name = cell["time"], " ".join(_word(cell["tester"]).split()).rstrip(".")
    if no_time(time) and (blank is None or _word(time) in ("dnf", "gave up")):
        blank = False
    return Timing(
        row.line,
        tuple(unguarded(key) for key in header.cells(row, "puzzle") if key),
        None if no_time(time) else seconds_in(time, header.unit, mark),
        _flag(cell["solved"], "solved", blank=blank),
        _flag(cell["saw_solution"], "saw_solution"),
        # A file that the play page saved is one tester's.
        (0, name) if name else (file, "") if _PLAY_PAGE.issubset(header.headings) else None,
        hinted=_used(cell["hints"], "hints"),
        undid=_used(cell["undos"], "undos"),
        classic=_flag(cell["classic"], "classic"),
    )


def _used(cell: str, column: str) -> bool:
    """Whether a count, or a yes or no, says that some help was taken."""
    if count := re.fullmatch(r"([0-9]+)(?:[.,]0+)?", _word(cell)):
        return any(digit != "0" for digit in count[1])
    return not no_time(cell) and _flag(cell, column)


def _flag(cell: str, column: str, *, blank: bool | None = False) -> bool:
    word = _word(cell).replace(" ", "")
    if (flag := _FLAG_OF.get(word) if word else blank) is None:
        raise InvalidInput(f"`{column}` is yes or no, not {quoted(cell)}")
    return flag


def _is_note(row: _Row, header: _Header) -> bool:
    first, *others = filter(None, row.cells)
    if _SUMMARY.fullmatch(_word(first)):  # a spreadsheet's last row
        return not header.cell(row, "solved") and not header.cell(row, "tester")
    if not header.cell(row, "puzzle") and unit_named(header.cell(row, "time").strip("()[]")):
        return True
    return not others and (len(row.cells) == 1 or first.startswith("# "))


def _find_table(text: str) -> tuple[str, _Header, list[_Row], list[_Row]]:
    """The separator, the header, and the rows above it and below."""
    splits = {delimiter: _rows(text, delimiter) for delimiter in _DELIMITERS}
    for delimiter, rows in splits.items():
        for place, row in enumerate(rows[:_HEADER_WITHIN]):
            below = rows[place + 1 :]
            # Spaces part the words of a title too, so they count only where times line up below.
            timed = (len(each.cells) for each in below if any(map(is_duration, each.cells)))
            if _is_header(row) and (delimiter != " " or len(row.cells) in timed):
                return delimiter, _Header(row), rows[:place], _closed(below)
    for delimiter, rows in splits.items():
        parted = [row for row in rows if any(row.cells[1:])]
        with_times = [row for row in parted if is_duration(row.cells[1])]
        if parted and parted[0] in with_times and 2 * len(with_times) > len(rows) - 2:
            if delimiter == " " and any(row.cells[2:] for row in with_times):  # as "Puzzle 1 0"
                raise InvalidInput(
                    "spaces alone do not show where each name ends; use commas or tabs"
                )
            return delimiter, _Header(_Row(0, ["puzzle", "seconds", "solved"])), [], _closed(rows)
    raise InvalidInput(
        "found no table of times; give it a header such as `name,seconds` or `id,seconds,solved`"
    )


def _rows(text: str, delimiter: str) -> list[_Row]:
    """The rows that hold something, split one way. None, if the text cannot be split so."""
    rows = []
    if delimiter == " ":
        for number, line in enumerate(text.split("\n"), 1):
            gap = r"\s{2,}" if re.search(r"\S\s{2,}\S", line) else r"\s+"
            rows.append(_Row(number, re.split(gap, line.strip())))
    else:
        reader = csv.reader(
            io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True
        )
        number = 1
        try:
            for cells in reader:
                rows.append(_Row(number, [cell.strip() for cell in cells]))
                number = reader.line_num + 1
        except csv.Error:
            return []
    return [row for row in rows if not _DECORATION.fullmatch(delimiter.join(row.cells))]


def _closed(rows: list[_Row]) -> list[_Row]:
    """A quote left open would swallow the rows below it into one cell."""
    if rows and rows[-1].typed.endswith(f"\n{_END}"):
        raise rows[-1].fault("a quote is never closed")
    return rows


def _is_header(row: _Row) -> bool:
    return {"puzzle", "time"} <= set(map(_role, row.cells)) and not any(map(is_duration, row.cells))


def _role(cell: str) -> str | None:
    heading = _heading(re.sub(r"\(.*\)|\[.*\]", "", cell.replace("#", "no", cell == "#")))
    return "time" if _unit(cell) else _ROLE_OF.get(heading)


def _unit(cell: str) -> float | None:
    """The seconds in one unit of a column headed "minutes", "Time (s)" or "time (h:mm)"."""
    text = _word(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))
    # Under m:ss a bare number is seconds, as a stopwatch shows it before the first minute.
    text = _CLOCK_FORMAT.sub(lambda form: "hours" if form[1] and not form[2] else "seconds", text)
    words = re.findall(r"[a-z]+", text)
    what = "".join(word for word in words[:-1] if word != "in")
    if not words or (_ROLE_OF.get(what) != "time" and (what or words[-1] in ("h", "m"))):
        return None
    return unit_named(words[-1])


def _heading(cell: str) -> str:
    return "".join(filter(str.isalnum, _word(cell)))


def _word(cell: str) -> str:
    return plain(cell).strip().casefold()

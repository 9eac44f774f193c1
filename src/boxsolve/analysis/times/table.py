"""Reading a file of people's solving times, as they type it and as spreadsheets save it."""

import csv
import io
import os
import re
from collections.abc import Iterator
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
_OPTIONAL = ("solved", "saw_solution", "hints", "undos", "classic", "tester")
_PLAY_PAGE_EXTRAS = {"game", "moves", "outcome"}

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
_SPACES = " "
_DELIMITERS = ("\t", ";", ",", "|", _SPACES)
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
    part: int = 0
    """Which of several files, joined into one, it came from."""

    def cell(self, column: int | None) -> str:
        return "" if column is None or column >= len(self.cells) else self.cells[column]


class _Columns(NamedTuple):
    keys: tuple[int, ...]
    time: int
    unit: float = 1.0
    heading: str = ""
    """That of the times."""
    solved: int | None = None
    saw_solution: int | None = None
    hints: int | None = None
    undos: int | None = None
    classic: int | None = None
    tester: int | None = None
    from_play_page: bool = False
    width: int = 3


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
    delimiter, columns, above, rows, warnings = _find_table(text)
    # Notes are set aside first, so that nothing in them counts as evidence about a column.
    notes = [row for row in rows if _is_note(row, columns)]
    rows = [row for row in rows if not _is_note(row, columns)]
    for row in above + notes:
        _require_idle(row, columns)
    warnings += [f"line {row.line} is taken for a note: {quoted(_typed(row))}" for row in notes]
    if not rows:
        raise InvalidInput("there are no times below the header")
    _require_unrewritten(rows, columns)
    mark = decimal_mark([row.cell(columns.time) for row in rows], delimiter)
    # An empty `solved` is the answer that the column never gives.
    answers = {_FLAG_OF.get(_word(row.cell(columns.solved)).replace(" ", "")) for row in rows}
    blank = None if answers >= {True, False} else True not in answers
    timings = []
    for row in rows:
        try:
            timings.append(_timing(row, columns, mark, blank))
        except InvalidInput as error:
            raise error.within(f"line {row.line}") from None
    unmarked = [row.line for row in rows if not row.cell(columns.solved)]
    if unmarked and answers != {None}:
        warnings.append(
            f"an empty `solved`, as on line {unmarked[0]}, is {'yes' if blank else 'no'}"
        )
    return tuple(timings), tuple(warnings)


def _require_idle(row: _Row, columns: _Columns) -> None:
    """Prose is never applied, so refuse any that gives another unit, or may be a row of times."""
    text = _word(_typed(row))
    units = {unit_named(word) for word in re.findall(r"(?:\bin |[(\[]|^)([a-z]{2,})\b", text)}
    if text.startswith("#") or _SUMMARY.match(text):
        return
    if units - {None, columns.unit, unit_named("day")}:
        advice = "give the unit in the heading, as in `minutes` or `time (s)`"
    elif is_duration(row.cell(columns.time)) or re.fullmatch(r"[^,;]+[;\t]\d[\d:.]*", text):
        advice = "put a time below the header, and part its cells as the header's are"
    else:
        return
    cause = f"{quoted(_typed(row))} is not applied; {advice}, or start the line with #"
    raise InvalidInput(cause, f"line {row.line}")


def _require_unrewritten(rows: list[_Row], columns: _Columns) -> None:
    """A spreadsheet takes 4:10 for hours and minutes, and saves it as 04:10:00."""
    long = [row for row in rows if re.fullmatch(r"\d+:\d\d:[\d.,]+", row.cell(columns.time))]
    rounded = [row for row in long if row.cell(columns.time).endswith(":00")]
    in_hours = re.search(r"(?<![a-z])h", columns.heading)
    if not in_hours and (rounded == long or ":" in columns.heading):
        for row in rounded:
            if not re.match("0+:", cell := row.cell(columns.time)):
                raise InvalidInput(
                    f"{cell} may be minutes and seconds that a spreadsheet rewrote; give the "
                    "times in seconds, or if it is hours, head the column `time (h:mm:ss)`",
                    f"line {row.line}",
                )


def _timing(row: _Row, columns: _Columns, mark: str | None, blank: bool | None) -> Timing:
    if any(row.cells[columns.width :]):
        raise InvalidInput(
            f"there are more cells than the {columns.width} expected in {quoted(_typed(row))}; "
            "put quotes round a name or a number that holds the separator"
        )
    time = row.cell(columns.time)
    if no_time(time) and (blank is None or _word(time) in ("dnf", "gave up")):
        blank = False
    return Timing(
        row.line,
        tuple(unguarded(row.cell(column)) for column in columns.keys if row.cell(column)),
        None if no_time(time) else seconds_in(time, columns.unit, mark),
        _flag(row.cell(columns.solved), "solved", blank=blank),
        _flag(row.cell(columns.saw_solution), "saw_solution", blank=False),
        _tester(row, columns),
        hinted=_used(row.cell(columns.hints), "hints"),
        undid=_used(row.cell(columns.undos), "undos"),
        classic=_flag(row.cell(columns.classic), "classic", blank=False),
    )


def _used(cell: str, column: str) -> bool:
    """Whether a count, or a yes or no, says that some help was taken."""
    if count := re.fullmatch(r"([0-9]+)(?:[.,]0+)?", _word(cell)):
        return any(digit != "0" for digit in count[1])
    return not no_time(cell) and _flag(cell, column, blank=False)


def _tester(row: _Row, columns: _Columns) -> tuple[int, str] | None:
    """The person named, or else the one whose play page saved this part of the file."""
    if name := " ".join(_word(row.cell(columns.tester)).split()):
        return 0, name
    return (row.part, "") if columns.from_play_page else None


def _flag(cell: str, column: str, *, blank: bool | None) -> bool:
    word = _word(cell).replace(" ", "")
    if (flag := _FLAG_OF.get(word) if word else blank) is None:
        raise InvalidInput(f"`{column}` is yes or no, not {quoted(cell)}")
    return flag


def _is_note(row: _Row, columns: _Columns) -> bool:
    filled = [cell for cell in row.cells if cell]
    if filled and _SUMMARY.fullmatch(_word(filled[0])):  # a spreadsheet's last row
        return not row.cell(columns.solved) and not row.cell(columns.tester)
    units = not any(map(row.cell, columns.keys)) and unit_named(
        row.cell(columns.time).strip("()[]")
    )
    return bool(units) or (len(filled) == 1 and (len(row.cells) == 1 or filled[0][:2] == "# "))


def _find_table(text: str) -> tuple[str, _Columns, list[_Row], list[_Row], list[str]]:
    """The separator, the columns, the rows above the header and below it, and warnings."""
    splits = {delimiter: _rows(text, delimiter) for delimiter in _DELIMITERS}
    for delimiter, rows in splits.items():
        for place, header in enumerate(rows[:_HEADER_WITHIN]):
            if _is_header(header) and _parts_rows(delimiter, header, rows[place + 1 :]):
                _require_closed_quotes(text, delimiter)
                columns, warnings = _columns(header)
                below = list(_without_repeats(rows[place + 1 :], header))
                return delimiter, columns, rows[:place], below, warnings
    for delimiter, rows in splits.items():
        rows_with_times = [row for row in rows if is_duration(row.cell(1))]
        first = next((row for row in rows if any(row.cells[1:])), None)
        if first in rows_with_times and 2 * len(rows_with_times) > len(rows) - 2:
            _require_closed_quotes(text, delimiter)
            _require_one_reading(rows_with_times, delimiter)
            return delimiter, _Columns(keys=(0,), time=1, solved=2), [], rows, []
    raise InvalidInput(
        "found no table of times; give it a header such as `name,seconds` or `id,seconds,solved`"
    )


def _parts_rows(delimiter: str, header: _Row, below: list[_Row]) -> bool:
    """Spaces part the words of a title too, so they count only where times line up below."""
    if delimiter != _SPACES:
        return True
    return any(
        len(row.cells) == len(header.cells) and any(map(is_duration, row.cells)) for row in below
    )


def _require_one_reading(rows: list[_Row], delimiter: str) -> None:
    """With no header, "Puzzle 1 0" could be a time of 1 that was not solved."""
    if delimiter == _SPACES and any(len(row.cells) > 2 for row in rows):
        raise InvalidInput("spaces alone do not show where each name ends; use commas or tabs")


def _rows(text: str, delimiter: str) -> list[_Row]:
    """The rows that hold something, split one way. None, if the text cannot be split so."""
    rows = []
    if delimiter == _SPACES:
        for number, line in enumerate(text.split("\n"), 1):
            gap = r"\s{2,}" if re.search(r"\S\s{2,}\S", line) else r"\s+"
            rows.append(_Row(number, re.split(gap, line.strip())))
    else:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        number = 1
        try:
            for cells in reader:
                rows.append(_Row(number, [cell.strip() for cell in cells]))
                number = reader.line_num + 1
        except csv.Error:
            return []
    return [row for row in rows if not _DECORATION.fullmatch(delimiter.join(row.cells))]


def _require_closed_quotes(text: str, delimiter: str) -> None:
    """A quote left open would swallow the rows below it into one cell."""
    if delimiter == _SPACES:
        return
    for row in _rows(text, delimiter):
        if any("\n" in cell for cell in row.cells):
            lines = "\n".join(text.split("\n")[row.line - 1 :])
            try:
                next(csv.reader(io.StringIO(lines), delimiter=delimiter, strict=True))
            except csv.Error:
                raise InvalidInput("a quote is never closed", f"line {row.line}") from None


def _without_repeats(rows: list[_Row], header: _Row) -> Iterator[_Row]:
    """Several testers' files joined into one have a header each."""
    headings = [_heading(cell) for cell in header.cells]
    part = 0
    for row in rows:
        if not _is_header(row):
            yield row._replace(part=part)
        elif [_heading(cell) for cell in row.cells] == headings:
            part += 1
        else:
            raise InvalidInput("this header differs from the first one", f"line {row.line}")


def _is_header(row: _Row) -> bool:
    if any(map(is_duration, row.cells)):
        return False
    return {"puzzle", "time"} <= {_role(cell) for cell in row.cells}


def _columns(header: _Row) -> tuple[_Columns, list[str]]:
    found: dict[str | None, list[int]] = {}
    for column, cell in enumerate(header.cells):
        found.setdefault(_role(cell), []).append(column)
    # Beside "seconds", a plain "time" is more likely the time of day.
    units = {column: _unit(header.cells[column]) for column in found["time"]}
    found["time"] = [column for column, unit in units.items() if unit] or found["time"]
    for role in ("time", *_OPTIONAL):
        if len(found.get(role, ())) > 1:
            both = " and ".join(quoted(header.cells[column]) for column in found[role])
            raise InvalidInput(f"{both} could each be `{role}`; keep one", f"line {header.line}")
    used = {column for role, columns in found.items() if role for column in columns}
    others = [cell for column, cell in enumerate(header.cells) if cell and column not in used]
    for cell in others:
        for meant in get_close_matches(_heading(cell), ("solved", "sawsolution"), 1, 0.8):
            if _ROLE_OF[meant] not in found:
                advice = f"did you mean `{_ROLE_OF[meant]}`?"
                raise InvalidInput(
                    f"unknown column {quoted(cell)}; {advice}", f"line {header.line}"
                )
    if "solved" in found:
        others = [cell for cell in others if _heading(cell) not in {*_PLAY_PAGE_EXTRAS, "points"}]
    columns = _Columns(
        keys=tuple(found["puzzle"]),
        time=found["time"][0],
        unit=units[found["time"][0]] or 1.0,
        from_play_page=set(map(_heading, header.cells)) >= _PLAY_PAGE_EXTRAS,
        width=len(header.cells),
        heading=_word(header.cells[found["time"][0]]),
        **{role: found[role][0] for role in _OPTIONAL if role in found},
    )
    warnings = [f"columns not used: {', '.join(map(quoted, others))}"] if others else []
    heading = header.cells[columns.time]
    if not units[columns.time] and re.search(r"[(\[]", heading):
        warnings.append(f"{quoted(heading)} names no unit that is known, so times are in seconds")
    return columns, warnings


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


def _typed(row: _Row) -> str:
    return " ".join(filter(None, row.cells))

"""Lengths of time as people write them: 83, 83,5, 1:23, "1 min 23 s"."""

import re
from collections.abc import Iterable

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.reading.decoding import plain

_UNITS = {
    name: seconds
    for names, seconds in (
        ("ms msec millis millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1.0),
        ("m min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0),
        ("day days", 86400.0),
    )
    for name in names.split()
}
_NO_TIME = {"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "dnf", "gave up"}

_NUMBER = r"(?:\d[\d.,]{0,30}|[.,]\d{1,30})(?:e[+-]?\d{1,2})?"
_AMOUNT = re.compile(rf"({_NUMBER}) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})\.? ?")
_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d{1,9})?)")
_GROUP_GAP = re.compile(r"(?<=\d)[ '](?=\d{3}(?!\d))")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WITH_MARK = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{mark}]\d*)?(?:e[+-]?\d+)?")
    for mark, group in (".,", ",.")
}


def unit_named(word: str) -> float | None:
    """The seconds in a unit such as "min"."""
    return _UNITS.get(word)


def no_time(cell: str) -> bool:
    """Whether a cell says that there is no time to give."""
    return _tidy(cell) in _NO_TIME


def is_duration(cell: str) -> bool:
    """Whether a cell has the look of a length of time."""
    text = _tidy(cell)
    return bool(_CLOCK.fullmatch(text) or _amounts(text, 1.0))


def decimal_mark(cells: Iterable[str], delimiter: str) -> str | None:
    """The decimal mark of a column, which settles whether 1,234 is over a thousand."""
    numbers = [number for cell in cells for number, _ in _amounts(_tidy(cell), 1.0)]
    shown = {marks[0] for marks in map(_possible_marks, numbers) if len(marks) == 1}
    if shown:
        return shown.pop() if len(shown) == 1 else None
    # 83.456 is a stopwatch's reading, since nobody takes 83,456 seconds over a puzzle.
    if delimiter != ";" and any(re.fullmatch(r"\d{2,3}\.\d{3}", number) for number in numbers):
        return "."
    return None


def seconds_in(cell: str, unit: float = 1.0, mark: str | None = None) -> float:
    """A length of time in seconds. `unit` is the column's, and `mark` the decimal one.

    >>> [seconds_in(cell) for cell in ("83", "83,5", "1:23", "1 min 23 s", "1:00:05")]
    [83.0, 83.5, 83.0, 83.0, 3605.0]
    >>> seconds_in("1:30", unit=3600)
    5400.0
    """
    text = _tidy(cell)
    if clock := _CLOCK.fullmatch(text):
        seconds = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        return seconds * 60 if unit >= 3600 and not clock[1] else seconds
    amounts = _amounts(text, unit)
    if not amounts or not all(_possible_marks(number) for number, _ in amounts):
        raise InvalidInput(f"a time is such as 83, 83.5, 1:23 or 1m 23s, not {quoted(cell)}")
    return sum(_value(number, mark) * seconds for number, seconds in amounts)


def _amounts(text: str, unit: float) -> list[tuple[str, float]]:
    """The numbers of a text, each with its unit. None, if it holds anything else."""
    if re.fullmatch(_NUMBER, text):
        return [(text, unit)]
    amounts = [(number, _UNITS[name]) for number, name in _AMOUNT.findall(text)]
    units = [seconds for _, seconds in amounts]
    return amounts if not _AMOUNT.sub("", text) and units == sorted(set(units))[::-1] else []


def _possible_marks(number: str) -> list[str]:
    return [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(number)]


def _value(number: str, mark: str | None) -> float:
    if not _EITHER_WAY.fullmatch(number):
        mark = _possible_marks(number)[0]
    elif mark is None:
        whole, part = re.split("[.,]", number)
        raise InvalidInput(
            f"{number} could be {whole}{part} or about {whole}; "
            f"write {whole}{part}, or {number}0 for the fraction"
        )
    return float(number.replace("," if mark == "." else ".", "").replace(",", "."))


def _tidy(cell: str) -> str:
    return _GROUP_GAP.sub("", " ".join(plain(cell).casefold().split()))

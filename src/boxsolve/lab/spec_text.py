"""From a spec as people save and type it to plain values."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from typing import Any

from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.validation import TRUTHS
from boxsolve.reading.decoding import plain

_FENCED = re.compile(r"^[ \t]*(```|~~~).*\n((?:.*\n)*?)[ \t]*\1", re.MULTILINE)
_TOML_LINE = re.compile(r"""\s*(?:[\w."'-]+\s*=|["'\[\]{}]|.*(?:[,\]]|"{3}|'{3})\s*$)""")


def parse(text: str, keys: Collection[str], warn: Callable[[str], None]) -> dict[str, Any]:
    """The TOML in a text. Only one that fails as it stands is tidied, so no value is changed."""
    try:
        return _loads(text)
    except InvalidInput:
        text = plain(text)
    fences = list(_FENCED.finditer(text))
    if len(fences) > 1:
        raise InvalidInput("there are several fenced blocks, and a spec is one")
    if fences:
        # Blank lines stand in for what is left out, so that an error gives the right line.
        return _loads("\n" * text.count("\n", 0, fences[0].start(2)) + fences[0][2])
    lines, skipped = text.split("\n"), []
    for places in (range(len(lines)), reversed(range(len(lines)))):
        for place in places:
            line = lines[place].strip()
            if not line or line.startswith("#"):
                continue
            first_word = _key(re.split(r"[\s:=]", line)[0])
            if "=" in line or _TOML_LINE.match(line) or first_word in keys:
                break
            skipped.append(f"line {place + 1} is not TOML and was skipped: {quoted(line)}")
            lines[place] = ""
    data = _loads("\n".join(lines))
    for note in skipped if data else ():
        warn(note)
    return data


def _loads(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"this is not valid TOML: {error}") from None


def _key(text: str) -> str:
    return text.strip().lower().replace("-", "_")


def table(
    value: object, what: str, keys: Collection[str], elsewhere: Mapping[str, str]
) -> dict[str, Any]:
    """A table with none but these keys. `elsewhere` says where other known keys belong."""
    if not isinstance(value, Mapping):
        raise InvalidInput(f"{what} must be a table, not {quoted(value)}")
    found = {}
    for given, item in value.items():
        key = given if given in keys else _key(str(given))
        if key not in keys:
            if key in elsewhere:
                raise InvalidInput(f"{key} belongs {elsewhere[key]}")
            raise not_one_of("key", given, keys)
        if key in found:
            raise InvalidInput(f"{key} is given twice")
        found[key] = item
    return found


def axis(value: object, what: str) -> list[Any]:
    """The values of one axis of the sweep: a list, or one value alone."""
    values = list(value) if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise InvalidInput(f"{what} is an empty list, so there would be no trials")
    return values


def typed(value: Any) -> Any:
    """The number or truth that a quoted value stands for, and any other value as it is.

    >>> [typed(value) for value in ("10", "0.5", "Yes", "8x8")]
    [10, 0.5, True, '8x8']
    """
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if re.fullmatch(r"-?\d{1,18}", word):
        return int(word)
    if re.fullmatch(r"\d+\.\d+|inf", word):
        return float(word)
    return TRUTHS.get(word, value)


def words(value: object, what: str) -> str:
    """Text."""
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be text, not {quoted(value)}")
    return storable(value)


def storable(text: str) -> str:
    """A text with "?" for each lone surrogate, which neither SQLite nor Parquet takes."""
    return text.encode(errors="replace").decode()

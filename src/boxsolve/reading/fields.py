"""Fields and values as people write them, in JSON and in the settings of a text form."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.reading.decoding import plain

WRAPPER = "the wrapper"
"""The field under which a reader is handed what stood beside `{"puzzle": …}`."""

_SYNONYMS = {"columns": "cols"}
# Ordinary words that happen to be one slip away from a key of ours.
_INNOCENT = frozenset(
    {"black", "calls", "light", "night", "pair", "part", "rights", "same", "site", "tip", "to"}
)


class KnownKeys:
    """The keys that a game knows. Others are the user's own, unless they look like a slip."""

    def __init__(
        self,
        known: Collection[str],
        synonyms: Mapping[str, str] | None = None,
        mistaken: Mapping[str, str] | None = None,
    ) -> None:
        """`mistaken` maps a pattern for a wrong key to the key that its writer had in mind."""
        self._known = {_bare(key): key for key in known}
        self._synonyms = {
            _bare(word): key
            for word, key in {**_SYNONYMS, **(synonyms or {})}.items()
            if key in known
        }
        self._mistaken = mistaken or {}
        self._meaning = lru_cache(maxsize=1024)(self._look_up)

    def meaning(self, key: str) -> str | None:
        """Our key in any case or spacing, or None for the user's own. A misspelling is refused.

        >>> keys = KnownKeys(["atom_count"])
        >>> keys.meaning("Atom Count"), keys.meaning("author")
        ('atom_count', None)
        """
        ours, misspelt = self._meaning(key)
        if misspelt:
            raise InvalidInput(f"unknown key {quoted(key)}; did you mean {ours!r}?")
        return ours

    def exact(self, key: str) -> str | None:
        """The same, where a word that is only near one of ours is just a word."""
        ours, misspelt = self._meaning(key)
        return None if misspelt else ours

    def tidied(self, data: Mapping[str, Any]) -> dict[str, Any]:
        """An object with our keys alone, as we spell them. A null is a key left out."""
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            if (ours := self.meaning(key)) and value is not None:
                if ours in tidy:
                    raise InvalidInput(f"{ours!r} is given twice")
                tidy[ours] = value
        return tidy

    def extra(self, data: Mapping[str, Any]) -> dict[str, Any]:
        """The user's own fields, with those of any wrapper: neither ours nor near one of ours."""
        if isinstance(wrapper := data.get(WRAPPER), dict):
            data = {key: value for key, value in {**wrapper, **data}.items() if key != WRAPPER}
        return {key: value for key, value in data.items() if not self._meaning(key)[0]}

    def joined(self, ours: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, object]:
        """An object to be saved, unless an extra field would keep it from reading back."""
        for key in extra:
            if near := self._meaning(key)[0]:
                raise InvalidInput(f"the extra field {quoted(key)} is too like {near!r} to save")
        return {**ours, **extra}

    def _look_up(self, key: str) -> tuple[str | None, bool]:
        bare = _bare(key[:100])
        if ours := self._known.get(bare) or self._synonyms.get(bare):
            return ours, False
        for pattern, ours in self._mistaken.items():
            if re.search(pattern, bare):
                return ours, True
        for right, ours in self._known.items():
            slips = 2 if len(right) > 7 and bare[:1] == right[0] else 1
            if bare not in _INNOCENT and _is_near(bare, right, slips):
                return ours, True
        return None, False


def _is_near(word: str, other: str, slips: int) -> bool:
    if len(set(other) - set(word)) > slips:  # which spares most files the library's loading
        return False
    from rapidfuzz.distance import DamerauLevenshtein

    return DamerauLevenshtein.distance(word, other) <= slips


def _bare(key: str) -> str:
    return re.sub(r"[\s_-]+", "", plain(key)).lower()


def required(data: Mapping[str, Any], *keys: str) -> None:
    """Refuse an object that lacks any of the keys."""
    if missing := [repr(key) for key in keys if key not in data]:
        verb = "is" if len(missing) == 1 else "are"
        raise InvalidInput(f"{', '.join(missing)} {verb} missing")


def as_number(value: Any) -> Any:
    """A whole number that was saved as text or as a float. Anything else is left to be refused.

    >>> as_number(" 5"), as_number(5.0), as_number(5.5)
    (5, 5, 5.5)
    """
    if isinstance(value, str):
        match = re.fullmatch(r"([+-]?[0-9]{1,18})(?:\.00?)?", plain(value).strip())
        return int(match[1]) if match else value
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


def as_name(value: Any) -> Any:
    """A name, which may have been saved as a number."""
    return str(value) if type(value) is int else value


def as_cell(value: Any) -> Any:
    """A cell whose numbers were saved as text, or that was written as "r2c4"."""
    if isinstance(value, str):
        found = cells_in(value)
        return list(found[0]) if found and len(found) == 1 else value
    return [as_number(part) for part in value] if isinstance(value, list) else value


def as_cells(value: Any) -> Any:
    """A list of such cells."""
    if isinstance(value, str):
        return cells_in(value) or value
    return [as_cell(cell) for cell in value] if isinstance(value, list) else value


_CELL = re.compile(
    r"r(?:ow)?\s*(?P<r>\d{1,9})[\s,]*c(?:ol(?:umn)?)?\s*(?P<c>\d{1,9})(?!\d)"
    r"|(?<![\w.-])(?P<row>\d{1,9})(?:\s*,\s*|\s+)(?P<col>\d{1,9})(?!\d|\.\d)",
    re.IGNORECASE | re.ASCII,
)


def cells_in(text: str) -> list[tuple[int, int]] | None:
    """The cells that a text lists, or None if it holds anything else.

    >>> cells_in("R1C1, r2 c4 and (4, 2)."), cells_in("r1c1 r2")
    ([(1, 1), (2, 4), (4, 2)], None)
    """
    text = " ".join(plain(text).split())
    if not re.fullmatch(r"""(?:[\s,;.&/|()\[\]{}'"`]|and)*""", _CELL.sub(" ", text), re.IGNORECASE):
        return None
    return [(int(m["r"] or m["row"]), int(m["c"] or m["col"])) for m in _CELL.finditer(text)]


def bare_answer(text: str) -> str:
    """An answer without the Markdown or the label that was copied along with it."""
    # Only a known word after a fence is its language: any other may be the answer itself.
    markup = r"(?im)```(?:(?:te?xt|plain\w*|json|csv)\b)?|\*|^[ \t>]*(?:-|\d+[.)])[ \t]|^[ \t>]+"
    text = re.sub(markup, " ", plain(text)).strip()
    return re.sub(r"(?i)^(?:answer|solution|atoms|plan|pulses)\s*[:=]", "", text).strip()

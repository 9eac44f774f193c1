"""The results round a box as people write them: any case, and detours as numbers or letters."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from boxsolve.blackbox.ports import HIT, REFLECTION
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InvalidInput
from boxsolve.reading.assumed import Warn
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import as_number

# Past z, letters run on as a spreadsheet's columns do.
LETTER = re.compile(r"[A-Za-z]|a[a-z]|A[A-Z]")

_WORDS = {
    **dict.fromkeys(("?", "#", "", "-", ".", "_", "null")),
    **dict.fromkeys(("hit", "absorbed"), HIT),
    **dict.fromkeys(("reflection", "reflected"), REFLECTION),
}
_OUTCOMES = {"h": HIT, "H": HIT, "r": REFLECTION, "R": REFLECTION}
_MEANINGS = {HIT: "a hit", REFLECTION: "a reflection"}


def split_side(text: str, length: int | None = None) -> list[str]:
    """The results of one side, typed with spaces, with commas or with nothing between them."""
    text = plain(text).strip()
    tokens = re.split(r"\s*[,;]\s*|\s+", text)
    unspaced = len(tokens) == 1 and length != 1 and text.lower() not in _WORDS
    return list(text) if unspaced else tokens


def box_as_typed(sides: Mapping[str, Sequence[Any]], warn: Warn, **fields: Any) -> Box:
    """The box with these results on its sides. `fields` are its other keywords."""
    tokens = {side: [_token(value) for value in values] for side, values in sides.items()}
    everything = [token for side in tokens.values() for token in side]
    uses = Counter(t for t in everything if isinstance(t, str) and LETTER.fullmatch(t))
    taken = {token for token in everything if type(token) is int}
    meaning: dict[str, Any] = dict(_OUTCOMES)
    if hit := _absorbed(uses, bool(taken), warn):
        meaning[hit] = HIT
    labels = [letter for letter in uses if letter not in meaning]
    labels += [s for s in _OUTCOMES if s in uses and _is_detour(s, uses, labels, warn)]
    free = (number for number in count(1) if number not in taken)
    for label in labels:
        twin = meaning.get(label.swapcase()) if uses[label] == uses[label.swapcase()] == 1 else None
        meaning[label] = twin or next(free)
    for side, marks in tokens.items():
        fields[side] = [meaning.get(mark, mark) if type(mark) is str else mark for mark in marks]
    return Box(**fields, detour_letters={meaning[each]: each for each in labels})


def _token(value: Any) -> Any:
    value = as_number(value)
    if not isinstance(value, str):
        return value
    text = plain(value).strip()
    return _WORDS.get(text.lower(), text)


def _absorbed(uses: Counter[str], numbered: bool, warn: Warn) -> str | None:
    """The A that stands for a hit, in a table with no H and no detour lettered otherwise."""
    letters = [letter for letter in uses if letter not in ("R", "r")]
    if letters not in (["A"], ["a"]):
        return None
    letter = letters[0]
    if uses[letter] == 2 and numbered:
        warn(f"{letter} was read as a hit, since the detours are numbers; write H to say so")
    elif uses[letter] == 2:
        if letter == "A":
            warn("the two ports marked A were read as one detour; write H for a hit")
        return None
    return letter


def _is_detour(symbol: str, uses: Counter[str], labels: list[str], warn: Warn) -> bool:
    """Whether h or r, in one case, is the letter of a detour rather than an outcome."""
    outcome = _MEANINGS[_OUTCOMES[symbol]]
    if not any(label.islower() == symbol.islower() for label in labels):
        return False
    in_turn = chr(ord(symbol) - 1) in labels  # the alphabet has come this far
    if symbol.islower() and (HIT in uses or REFLECTION in uses):
        if uses[symbol] == 2 and not in_turn:
            warn(f"{symbol!r} was read as a detour's letter; write {symbol.upper()} for {outcome}")
        return uses[symbol] == 2 or in_turn
    if in_turn and ("a" in labels or "A" in labels) and uses[symbol] > 1:
        advice = "write H and R in capitals, and detours in small letters or as numbers"
        if uses[symbol] == 2:
            raise InvalidInput(f"{symbol!r} could be {outcome} or a detour's letter; {advice}")
        warn(f"every {symbol!r} was read as {outcome}; if two are a detour, {advice}")
    return False

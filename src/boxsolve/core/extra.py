"""The fields that a puzzle's owner adds to it, such as `author` and `date`."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any

from boxsolve.core.errors import InvalidInput, quoted

_SIMPLE = frozenset({str, int, bool, type(None)})
_ANSWER_NAME = re.compile(r"solution|answer|spoiler|\b(?:key|soln?|hint|rival|walkthrough)s?\b")


def extra_fields(extra: object, taken: Collection[str]) -> dict[str, Any]:
    """A copy that JSON can hold, with none of the puzzle's own names, which are `taken`."""
    if type(extra) is not dict and not isinstance(extra, Mapping):
        raise InvalidInput(f"extra must be a mapping, not {quoted(extra)}")
    if not extra:
        return {}
    for name in extra:
        if not isinstance(name, str) or name in taken:
            raise InvalidInput(f"{quoted(name)} cannot be the name of an extra field")
    if _SIMPLE.issuperset(map(type, extra.values())):
        return dict(extra)
    try:
        # A data frame writes NaN for a missing value, which no browser would parse.
        return dict(json.loads(json.dumps(dict(extra)), parse_constant=lambda _: None))
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"extra holds something that JSON cannot: {error}") from None


def without_answers(extra: Mapping[str, Any], names: str, values: str) -> dict[str, Any]:
    """The fields that give nothing away, at any depth.

    A game adds two patterns: for the words in an answer's name, and for its value as JSON.

    >>> without_answers({"by": "me", "more": {"bestRoute": 1, "x": "NNE"}}, "route", "[NESW]{3}")
    {'by': 'me', 'more': {}}
    """

    def tells(name: str, value: Any) -> bool:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", name).lower()
        if _ANSWER_NAME.search(words) or re.search(rf"\b(?:{names})s?\b", words):
            return True
        if isinstance(value, dict):
            return False
        inner = value if isinstance(value, list) else ()
        return bool(re.search(values, json.dumps(value, ensure_ascii=False))) or any(
            isinstance(item, dict) and without_answers(item, names, values) != item
            for item in inner
        )

    return {
        name: without_answers(value, names, values) if isinstance(value, dict) else value
        for name, value in extra.items()
        if not tells(name, value)
    }

"""Keys and values as people write them, in JSON and in the settings of a text."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.validation import as_truth
from boxsolve.reading.assumed import Warn
from boxsolve.reading.decoding import plain

CELL = r"\br(?:ow)? ?\d+,? ?c(?:ol(?:umn)?)? ?\d|[(\[] ?\d\d?, ?\d\d? ?[)\]]"
"""A pattern for a cell that a text names."""

_SYNONYMS = {"columns": "cols", "answer key": "key"}
# Ordinary words that happen to be one slip away from a key of ours, and keys with too many such.
_INNOCENT = re.compile(
    r"black|calls|[ln]ight|pa(?:ir|rt)|rights|roles|same|site|tip|to|(?:solution|answer|budget)s"
)
_SHORT = ("key", "plan", "extra", "numbering")
_MODIFIERS = (
    "min|max|minimum|maximum|least|most|n|num|number|no|of|count|total|limit|range|hidden|solid"
    "|is|are|can|allow|allowed|first|order|mode|type|cells?|list|positions?|free|hold|blocking|break"
)


class Topic(NamedTuple):
    """Some of a game's own words, and how a file says what they are about."""

    words: str
    """A pattern for one word."""
    in_json: str
    in_text: str


class Keys:
    """The keys that a game knows. Others are the user's own, unless they seem meant for us."""

    def __init__(
        self,
        known: Collection[str],
        synonyms: Mapping[str, str] | None = None,
        rules: Collection[str] = (),
        topics: Collection[Topic] = (),
    ) -> None:
        self._known = {_bare(key): key for key in (*known, *rules)}
        self._synonyms = {
            _bare(word): key for word, key in {**_SYNONYMS, **(synonyms or {})}.items()
        }
        self._rules, self.topics = rules, topics
        self._made_of = re.compile(f"(?:{'|'.join([_MODIFIERS, *(t.words for t in topics)])})+")
        self._nearest = lru_cache(maxsize=1024)(self._look_up)

    def exact(self, key: str) -> str | None:
        """Our key in any case or spacing, or None.

        >>> Keys(["atom_count"]).exact("Atom Count")
        'atom_count'
        """
        bare = _bare(key[:100])
        return self._synonyms.get(bare) or self._known.get(bare)

    def meaning(self, key: str) -> str | None:
        """The same, where a misspelling of one of ours is refused."""
        ours, near = self._nearest(key)
        if near:
            raise InvalidInput(f"unknown key {quoted(key)}; did you mean {near!r}?")
        return ours

    def topic(self, key: str, value: object) -> Topic | None:
        """What a key is about, if it is made of the game's words, or has one and holds no text."""
        words = _words(key)
        whole = not isinstance(value, str) or self._made_of.fullmatch("".join(words)[:40])
        about = (t for t in self.topics if any(re.fullmatch(t.words, word) for word in words))
        return next(about, None) if whole and value is not None else None

    def parted(self, data: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """An object's keys of ours, as we spell them and without nulls, and the user's own."""
        ours: dict[str, Any] = {}
        extra = {}
        for key, value in data.items():
            if not (known := self.meaning(key)) or (known == "extra" and type(value) is not dict):
                if topic := self.topic(key, value):
                    raise InvalidInput(
                        f"unknown key {quoted(key)}, which may be meant to change the puzzle; say "
                        f'it as in {topic.in_json}, or if it is your own, put it under "extra"'
                    )
                extra[key] = value
            elif value is not None:
                if known in ours:
                    raise InvalidInput(f"{known!r} is given twice")
                ours[known] = value
        return ours, extra

    def rules(self, ours: Mapping[str, Any]) -> dict[str, Any]:
        """The rules that an object states, under `rules` or beside it."""
        given = ours.get("rules", {})
        if not isinstance(given, Mapping):
            example = f'{{"{next(iter(self._rules))}": true}}'
            raise InvalidInput(f"rules is like {example}, not {quoted(given)}")
        rules: dict[str, Any] = {}
        for key, value in [*given.items(), *((k, ours[k]) for k in self._rules if k in ours)]:
            if (rule := self.exact(key)) is None or rule not in self._rules:
                raise not_one_of("rule", key, self._rules)
            if value is not None:
                meant = value if rule == "variant" else as_truth(value, rule)
                if rules.setdefault(rule, meant) != meant:
                    raise InvalidInput(f"{rule} is given twice, in two ways")
        return rules

    def require_unburied(self, extra: Mapping[str, Any], rules: object) -> None:
        """A rule inside a field of the user's own is not read, so it must be the one in force."""
        for key, field in extra.items():
            for rule, value in self._buried(field):
                if value != getattr(rules, rule):
                    raise InvalidInput(
                        f"{rule} is set in {quoted(key)}, where it has no effect; "
                        'move it to the puzzle\'s "rules"'
                    )

    def joined(self, ours: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, object]:
        """An object to be saved. Fields that would not read back as the user's go under `extra`."""
        apart = {
            key: value
            for key, value in extra.items()
            if any(self._nearest(key)) or self.topic(key, value) or any(self._buried(value))
        }
        beside = {key: value for key, value in extra.items() if key not in apart}
        return {**ours, **beside, **({"extra": apart} if apart else {})}

    def _buried(self, field: object) -> Iterator[tuple[str, bool]]:
        for key, value in field.items() if isinstance(field, dict) else ():
            if key in self._rules and isinstance(value, bool):
                yield key, value
            yield from self._buried(value)

    def _look_up(self, key: str) -> tuple[str | None, str | None]:
        """The key of ours that this is, and the one that it may be a slip for."""
        bare = _bare(key[:100])
        if (ours := self.exact(key)) or _INNOCENT.fullmatch(bare):
            return ours, None
        for right, ours in self._known.items():
            slips = 2 if len(right) > 7 and bare[:1] == right[0] else 1
            # The count of letters spares most files the library's loading.
            if right not in _SHORT and len(set(right) - set(bare)) <= slips:
                from rapidfuzz.distance import DamerauLevenshtein

                if DamerauLevenshtein.distance(bare, right) <= slips:
                    return None, ours
        return None, None


def _bare(key: str) -> str:
    return re.sub(r"[\s_.-]+", "", plain(key)).lower()


@lru_cache(maxsize=1024)
def _words(key: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain(key[:100])).lower())


def claim(
    ours: Mapping[str, Any],
    keys: Collection[str],
    read: Callable[[Any], Any],
    extra: dict[str, Any],
    warn: Warn,
) -> Any:
    """What these keys claim. One that holds a remark, such as "see page 4", joins `extra`."""
    found, given = [], [key for key in keys if ours.get(key, "") != ""]  # as an empty cell is saved
    for key in given:
        try:
            found.append(read(value := ours[key]))
        except InvalidInput as error:
            text = value if isinstance(value, str) else ""
            worded = re.search(r"[^\W\d_]{3}", text) and not re.search(
                rf"{CELL}|\b[A-L]{{2}}", text
            )
            if not (worded or isinstance(value, int)):
                raise InvalidInput(
                    f'{error.cause}; a field of your own goes under "extra"', key
                ) from None
            warn(f"{key} is {quoted(value)}, which cannot be checked, so it is an extra field")
            extra[key] = value
    if any(each != found[0] for each in found):
        raise InvalidInput(f"{' and '.join(given)} differ; keep one")
    return found[0] if found else None


def required(data: Mapping[str, Any], *keys: str) -> None:
    """Refuse an object that lacks any of the keys."""
    if missing := [repr(key) for key in keys if key not in data]:
        raise InvalidInput(f"{', '.join(missing)} {'are' if missing[1:] else 'is'} missing")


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

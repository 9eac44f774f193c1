"""What players are given of a puzzle. It is chosen by a list, since any field may be private."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.options import Flag
from boxsolve.core.puzzle import Puzzle

P = TypeVar("P", bound=Puzzle)

_PUBLIC = ("author", "date", "grade")

Fields = Annotated[
    str | Iterable[str] | None,
    Flag(
        "Give players this field too, besides name, author, date and grade. Repeat it for more.",
        "NAME",
        ("--field",),
        kind=list[str] | None,
    ),
]

_MOST_NAMED = 20


def field_names(fields: object) -> tuple[str, ...]:
    """The keyword `fields`, checked."""
    given = () if fields is None else [fields] if isinstance(fields, str) else fields
    names = tuple(given) if isinstance(given, Iterable) else (given,)
    if not all(isinstance(name, str) for name in names):
        raise InvalidInput(f"fields takes the names of fields, not {quoted(fields)}")
    return tuple(map(str, names))


def private_fields(extra: Mapping[str, object], fields: Collection[str] = ()) -> set[str]:
    """The extra fields that players are not given. A spreadsheet's `Author` is `author`."""
    asked = {name.lower() for name in fields}
    return {
        name
        for name, value in extra.items()
        if name.lower() not in asked and not (name.lower() in _PUBLIC and _is_plain(value))
    }


def for_players(puzzle: P, fields: Collection[str] = ()) -> P:
    """The puzzle with no claim, and no extra field but author, date, grade and `fields`."""
    blind: Any = puzzle.without_key()
    private = private_fields(puzzle.extra, fields)
    kept = {name: value for name, value in puzzle.extra.items() if name not in private}
    shown: P = replace(blind, extra=kept) if private else blind
    return shown


def fields_note(extras: Sequence[Mapping[str, object]], fields: Collection[str] = ()) -> str:
    """What to tell the user, given each puzzle's extra fields. It may be empty.

    >>> fields_note([{"author": "Ann", "fee": 40}, {"email": ""}], ["pages"])
    "left out the fields 'email', 'fee' (--field NAME keeps one); no puzzle has the field 'pages'"
    """
    private = sorted({name for extra in extras for name in private_fields(extra, fields)})
    found = {name.lower() for extra in extras for name in extra}
    absent = [name for name in fields if name.lower() not in found]
    notes = [f"left out the {_listed(private)} (--field NAME keeps one)"] if private else []
    return "; ".join(notes + ([f"no puzzle has the {_listed(absent)}"] if absent else []))


def _is_plain(value: object) -> bool:
    """A record, such as an author with an address, has fields of its own that nobody listed."""
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return not isinstance(value, Mapping)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"field{'s' * (len(names) > 1)} {', '.join(map(quoted, names[:_MOST_NAMED]))}{more}"

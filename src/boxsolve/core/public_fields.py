"""What players are given of a puzzle. It is chosen by a list, since any field may be private."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.options import Flag
from boxsolve.core.puzzle import Puzzle

P = TypeVar("P", bound=Puzzle)

PUBLIC = ("author", "date", "grade")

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


def is_public(name: str, fields: Collection[str] = ()) -> bool:
    """Whether players are given an extra field. A spreadsheet's `Author` is `author`."""
    return name.lower() in PUBLIC or name.lower() in map(str.lower, fields)


def for_players(puzzle: P, fields: Collection[str] = ()) -> P:
    """The puzzle with no claim, and no extra field but author, date, grade and `fields`."""
    blind: Any = puzzle.without_key()
    kept = {name: value for name, value in puzzle.extra.items() if is_public(name, fields)}
    shown: P = blind if len(kept) == len(puzzle.extra) else replace(blind, extra=kept)
    return shown


def fields_note(found: Iterable[str], fields: Collection[str] = ()) -> str:
    """What to tell the user, given the names of all the puzzles' extra fields. It may be empty.

    >>> fields_note(["author", "fee", "email", "fee"], ["pages"])
    "left out the fields 'email', 'fee' (--field NAME keeps one); no puzzle has the field 'pages'"
    """
    names = set(found)
    private = sorted(name for name in names if not is_public(name, fields))
    absent = [name for name in fields if name.lower() not in map(str.lower, names)]
    notes = [f"left out the {_listed(private)} (--field NAME keeps one)"] if private else []
    return "; ".join(notes + ([f"no puzzle has the {_listed(absent)}"] if absent else []))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"field{'s' * (len(names) > 1)} {', '.join(map(quoted, names[:_MOST_NAMED]))}{more}"

"""`export --to site`: a pack as the files that a website serves, day by day.

What a player is shown, the hints and the answer are separate files, so that a page need not fetch
what it is not to reveal. Paths are made of ids, and of nothing that a user typed.
"""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from boxsolve.core.errors import InputWarning, InvalidInput, LimitReached, quoted
from boxsolve.core.exporting import Conversion, File
from boxsolve.core.files import in_its_folder, is_protected, replacing
from boxsolve.core.public_fields import fields_note, for_players, private_fields
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.export.formats import Exported
from boxsolve.jobs.load import from_json, to_json
from boxsolve.reading.json_text import json_line
from boxsolve.reading.sources import is_puzzle_file

Row = dict[str, Any]
"""A puzzle's entry in the index."""

_VERSION = 2
"""An index with no version is the first, which carried every field of a puzzle."""
_PATHS = {
    "puzzle": "puzzles/{}.json",
    "board": "boards/{}.svg",
    "hints": "hints/{}.json",
    "answer": "answers/{}.json",
    "answer_picture": "answers/{}.svg",
}
_STEM = re.compile(r"[a-z]{2}-[0-9a-f]{16}(-\d+)?")
_TOLD = ("par", "budget")
"""What a player is told of a result, where its game has such things."""
_OF_THE_INDEX = ("number", "repeats", "files")
_OURS = ("game", "name", "id", "grade", "score", *_TOLD, *_OF_THE_INDEX)
_ANSWER = ("id", "solutions", "plan", "shortest_plans")
_DAY = timedelta(days=1)
_MOST_NAMED = 5


def last_day(until: object) -> date:
    """The last day to be published."""
    day = date.today() if until is None else _day(until)
    if day is None:
        raise InvalidInput(f"until is a day such as 2027-01-31, not {quoted(until)}")
    return day


def listing(puzzle: Puzzle, job: Conversion, until: date) -> tuple[Row, list[File]]:
    """A puzzle's row, and its files in the order of `_PATHS`. One that is not due has none."""
    from boxsolve.drawing.images import as_svg
    from boxsolve.jobs.book.entry import solved_entry
    from boxsolve.jobs.book.picture import bare

    shown = for_players(puzzle, job.fields)
    dated = _date_field(puzzle.extra)
    day = _day(dated)
    if dated and day is None:
        raise InvalidInput(
            f"{puzzle.label} is left off the site, since its date, {quoted(dated)}, "
            "may be still to come; write a date as 2027-01-31"
        )
    if day and day > until:
        return {**identity(puzzle), "date": dated}, []
    entry = solved_entry(puzzle, "it", job.settings, graded=True, hinted=True)
    assert entry.result is not None
    if not entry.result.verdict.fit:
        # A bare board has no room for the stamp that a book would put on it.
        error = LimitReached if entry.result.verdict is Verdict.UNKNOWN else InvalidInput
        raise error(f"{puzzle.label} is left off the site. {entry.fault}")
    for warning in entry.warnings:
        job.warn(warning.removeprefix(f"{entry.called} "))
    found = entry.result.to_json()
    told: Row = {"id": puzzle.id, "grade": entry.grade, "score": entry.score}
    told |= {field: found[field] for field in _TOLD if field in found}
    given = {}
    for field, value in shown.extra.items():
        if told.get(field, value) != value:
            job.warn(f"its own {field} is not the one found, and is kept as given_{field}")
            given[f"given_{field}"] = value
    [answer] = entry.answers()
    written = {key: found[key] for key in found if key in _ANSWER} | {"text": answer.moves}
    texts = [
        json_line(to_json(shown) | given | told, legible=True),
        as_svg(bare(entry.question()), puzzle.summary),
        json_line({"id": puzzle.id, "nudges": entry.hints}, legible=True),
        json_line(written, legible=True),
        as_svg(bare(answer), f"The answer: {answer.moves}"),
    ]
    own = {"given_" * (name in _OF_THE_INDEX) + name: value for name, value in shown.extra.items()}
    return identity(puzzle) | own | given | told, list(map(File, texts))


def read_index(folder: Path) -> tuple[int, list[Row]]:
    """The version and rows of a folder's index. An `index.json` that is not ours is refused."""
    path = folder / "index.json"
    if not path.exists():
        return _VERSION, []
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        index = json.loads(path.read_bytes())
        version, rows = index.get("version", 1), index["puzzles"]
        known = index.keys() <= {"version", "puzzles"} and version in (1, _VERSION)
        if known and [*filter(_is_ours, rows)] == rows:
            return version, rows
    cause = "this would be overwritten, and it is not an index that this version of boxsolve writes"
    raise InvalidInput(f"{cause}; move it, or write somewhere else", str(path))


def write(
    listings: Sequence[Exported], folder: Path, until: date, fields: Collection[str], prune: bool
) -> int:
    """Add the puzzles that are due to a folder, and return how many it then has.

    A puzzle that the index has on the same day keeps its number and its paths. The index is
    written after the new files and before any is removed, so it never leads to a missing one.
    """
    version, before = read_index(folder)
    _refuse_inputs_within(folder)
    waiting: defaultdict[tuple[str, date | None], list[Row]] = defaultdict(list)
    for row in before:
        waiting[row["id"], _day_of(row)].append(row)
    places = [
        same.pop(0) if (same := waiting[each.row["id"], _day_of(each.row)]) else None
        for each in listings
    ]
    others = [] if prune else [row for left in waiting.values() for row in left]
    _check_calendar([each.row for each in listings], others)
    early = [row for row, each in zip(places, listings, strict=True) if row and not each.files]
    kept = others + ([] if prune else early)

    if version < _VERSION:
        _remove_private_fields(kept, folder, fields)
    numbers = count(max([row["number"] for row in before], default=0) + 1)
    taken = {_stem(row) for row in [*kept, *filter(None, places)]}
    index = list(kept)
    for place, each in zip(places, listings, strict=True):
        if each.files:
            paths = place["files"] if place else _paths(_free_stem(each.id, taken))
            number = place["number"] if place else next(numbers)
            index.append({"number": number, **each.row, "files": paths})
            for kind, file in zip(_PATHS, each.files, strict=True):
                _put(str(file.content), folder / paths[kind])
    index.sort(key=lambda row: row["number"])
    _mark_repeats(index, folder)
    _put(json.dumps({"version": _VERSION, "puzzles": index}, indent=1), folder / "index.json")
    if prune:
        _remove_unlisted(folder, index)
    if ahead := sum((_day_of(row) or until) > until for row in index):
        _warn(
            f"the site still has {counted(ahead, 'puzzle')} dated after {until}, with answers, "
            "from an earlier build; give the whole pack with --prune to take them off"
        )
    return len(index)


def _put(text: str, path: Path) -> None:
    with replacing(in_its_folder(path)) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8", newline="\n")


def _day(value: object) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(str(value).strip()).date()
    return None


def _date_field(fields: Any) -> object:
    return next((fields[name] for name in fields if name.lower() == "date" and fields[name]), None)


def _day_of(row: Row) -> date | None:
    return _day(_date_field(row))


def _paths(stem: str) -> dict[str, str]:
    return {kind: pattern.format(stem) for kind, pattern in _PATHS.items()}


def _stem(row: Row) -> str:
    return Path(row["files"]["puzzle"]).stem


def _is_ours(row: Row) -> bool:
    """Its paths are read and written, so they must be ones that we would have given."""
    stem = _stem(row)
    named = bool(_STEM.fullmatch(stem)) and stem.startswith(row["id"])
    return named and row["files"] == _paths(stem) and type(row["number"]) is int


def _free_stem(puzzle_id: str, taken: set[str]) -> str:
    """A repeat has files of its own, since it may have its own date or author."""
    stems = (puzzle_id + f"-{number}" * (number > 1) for number in count(1))
    taken.add(stem := next(stem for stem in stems if stem not in taken))
    return stem


def _check_calendar(given: Sequence[Row], others: Sequence[Row]) -> None:
    """Refuse a second puzzle on a day, and warn of days that have none."""
    days = {day: f"{_called(row)} of the site" for row in others if (day := _day_of(row))}
    published = set(days)
    for row in given:
        if (day := _day_of(row)) in days:
            remedy = "; --prune makes the site hold this input alone" * (day in published)
            raise InvalidInput(
                f"two puzzles are dated {day}: {days[day]} and {_called(row)}{remedy}"
            )
        if day:
            days[day] = _called(row)
    gaps = [
        str(last + _DAY) + f" to {then - _DAY}" * (then - last > 2 * _DAY)
        for last, then in pairwise(sorted(days))
        if then - last > _DAY
    ]
    if gaps:
        _warn(f"no puzzle is dated {_some(gaps)}")
    if days and (undated := [_called(row) for row in given if not _day_of(row)]):
        _warn(f"published at once, for lack of a date: {_some(undated)}")


def _called(row: Row) -> str:
    return quoted(row["name"]) if row.get("name") else str(row["id"])


def _some(items: Sequence[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)


def _refuse_inputs_within(folder: Path) -> None:
    for path in folder.rglob("*"):
        if is_puzzle_file(path.name) and is_protected(path):
            cause = "this input is in the site's folder, where players could fetch every answer"
            raise InvalidInput(f"{cause}; move it, or write somewhere else", str(path))


def _remove_private_fields(rows: Iterable[Row], folder: Path, fields: Collection[str]) -> None:
    """Bring rows of the first version up to date, and their puzzles' files."""
    extras = []
    for row in rows:
        extras.append({name.removeprefix("given_"): row[name] for name in row if name not in _OURS})
        private = private_fields(extras[-1], fields)
        # A field that shares its name with one of ours has the prefix.
        names = {"given_" + name for name in private} | private.difference(_OURS)
        for name in names:
            row.pop(name, None)
        if private and (path := folder / row["files"]["puzzle"]).is_file():
            try:
                puzzle = json.loads(path.read_bytes())
            except ValueError:
                raise InvalidInput("this file of the site is damaged", str(path)) from None
            names |= private.intersection(_OF_THE_INDEX)
            _put(json_line({k: v for k, v in puzzle.items() if k not in names}, legible=True), path)
    if any(private_fields(extra, fields) for extra in extras):
        _warn(f"the site's earlier puzzles are rewritten: {fields_note(extras, fields)}")


def _mark_repeats(index: Sequence[Row], folder: Path) -> None:
    """Give a repeat or a twin the first one's number. A damaged puzzle is nobody's twin."""
    first: dict[str, int] = {}
    for row in index:
        try:
            twin_id = from_json(json.loads((folder / row["files"]["puzzle"]).read_bytes())).twin_id
        except (OSError, ValueError):
            twin_id = row["id"]
        row.pop("repeats", None)
        if (before := first.setdefault(twin_id, row["number"])) < row["number"]:
            row["repeats"] = before


def _remove_unlisted(folder: Path, index: Sequence[Row]) -> None:
    """Go by the files' names, since an earlier index may have lost sight of some."""
    listed = set(map(_stem, index))
    for pattern in _PATHS.values():
        for path in list(folder.glob(pattern.format("*"))):
            if _STEM.fullmatch(path.stem) and path.stem not in listed:
                path.unlink()


def _warn(text: str) -> None:
    warnings.warn(text, InputWarning, stacklevel=2)

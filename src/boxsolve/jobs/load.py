"""`load`, `loads` and `load_all`: the puzzles of files, texts and game IDs.

`reading` cuts the input into records, and this module hands each to its game's reader. A reader is
imported when it is first needed, so a pack of one game runs nothing of the other.
"""

import io
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.games import GAMES, game_named
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.reading.assumed import NOTHING_ASSUMED, REMARK, Assumed, Warn, unheeded
from boxsolve.reading.grammar import Sheet
from boxsolve.reading.json_text import has_json_comment, parse_json
from boxsolve.reading.lines import tokenise
from boxsolve.reading.sources import (
    Beside,
    Forms,
    Source,
    clean_pack_lines,
    pieces,
    pieces_of,
)

_OWN_KEYS = {
    "blackbox": {"atom_count", "atoms", "top", "right", "bottom", "left"},
    "nucleus": {"walls", "emitters", "rings", "particles"},
}


def load_all(
    *sources: Source,
    atoms: str | int | None = None,
    reflection_first: bool = False,
    variant: str | None = None,
) -> Iterator[Puzzle]:
    """Every puzzle of the files, folders and game IDs named, as a stream.

    `atoms`, such as 5 or "3-6", is the count of any box that states none. `reflection_first` is a
    rule for the boxes, and `variant` for the chambers. A puzzle that states otherwise is refused.
    """
    for record in records(sources):
        yield _read_aloud(record, atoms, reflection_first, variant)


def load(
    source: Source,
    *,
    atoms: str | int | None = None,
    reflection_first: bool = False,
    variant: str | None = None,
) -> Puzzle:
    """The one puzzle of a file or a game ID. The keywords are those of `load_all`."""
    return _read_aloud(_only(records([source]), "use load_all"), atoms, reflection_first, variant)


def loads(
    text: str,
    *,
    atoms: str | int | None = None,
    reflection_first: bool = False,
    variant: str | None = None,
) -> Puzzle:
    """The one puzzle of a text: JSON, a text form or a game ID.

    >>> loads("O . .\\n. . .").summary
    'Black Box 2x3, 1 atom'
    """
    if not isinstance(text, str):
        raise InvalidInput(f"loads takes text, not {quoted(text)}; load takes a file")
    found = records_of("the text", io.StringIO(text, newline=None))
    return _read_aloud(_only(found, "save it and use load_all"), atoms, reflection_first, variant)


class Reading(NamedTuple):
    """A puzzle, and the assumptions under which it was read."""

    puzzle: Puzzle
    warnings: tuple[str, ...] = ()


class RawPuzzle(NamedTuple):
    """One puzzle's worth of input, not yet parsed, so that it is cheap to send to a worker."""

    source: str
    line: int | None
    text: str
    form: str = "json"
    """"json", "id", "text", "texts" for one of several, or "fault" where `text` is the cause."""
    item: int | None = None
    """Its place in a JSON list."""
    beside: Beside = ()
    """The comments and prose next to JSON or an ID."""
    title: Beside = ()
    """Those that open the file, and so may be meant for this puzzle too."""

    @property
    def place(self) -> str:
        """The file, and where in it the puzzle starts."""
        place = self.source if self.item is None else f"{self.source}, puzzle {self.item}"
        return place if self.line is None else f"{place}, line {self.line}"

    def read(self, assumed: Assumed = NOTHING_ASSUMED) -> Reading:
        """Parse the record."""
        notes: list[str] = []
        try:
            puzzle = self.parsed(assumed, notes.append)
        except InvalidInput as error:
            exact = (error.place or "").startswith("line ")
            raise error.within((self._replace(line=None) if exact else self).place) from None
        said = tuple(f"{self.place}: {note}" for note in notes if note != REMARK) if notes else ()
        return _reading((puzzle, said))

    def parsed(self, assumed: Assumed, warn: Warn) -> Puzzle:
        """The puzzle, with no place put to its faults and warnings."""
        _, line, text, form, _, beside, title = self
        puzzle: Puzzle
        if form == "fault":
            raise InvalidInput(text)
        if form == "json":
            quick = '"particles"' in text and _clean_chamber_reader()(text, assumed)
            puzzle = quick or from_json(parse_json(text, line or 1), assumed, warn)
        elif form == "id":
            from boxsolve.blackbox.formats.tatham import from_id

            puzzle = from_id(text, assumed, warn)
        else:
            from boxsolve.jobs.texts import from_text

            puzzle = from_text(tokenise(text, line or 1), form == "texts", assumed, warn)
        if title or beside:
            _notes_on(puzzle, title)
            for note in _notes_on(puzzle, beside):
                warn(note)
        return puzzle


# A pack makes so many that the classes' own constructors are felt.
_reading = partial(tuple.__new__, Reading)
_record = partial(tuple.__new__, RawPuzzle)


def records(sources: Iterable[Source]) -> Iterator[RawPuzzle]:
    """Every record of every source, as a stream. A fault is raised by its record's `read`."""
    for source in sources:
        yield from map(_record, pieces(source, _FORMS))


def records_of(name: str, text: TextIO) -> Iterator[RawPuzzle]:
    """The records of a text in hand."""
    return map(_record, pieces_of(name, text, _FORMS))


def count_records(sources: Iterable[Source]) -> int | None:
    """The total for a progress bar, or None where counting would use up the input."""
    total = 0
    for source in sources:
        is_file = os.path.isfile(source)  # noqa: PTH113 (Path's tests raise on a long game ID)
        if source == "-" or (os.path.exists(source) and not is_file and not Path(source).is_dir()):  # noqa: PTH110
            return None
        total += (is_file and clean_pack_lines(Path(source))) or sum(1 for _ in records([source]))
    return total


def has_comments(source: Source) -> bool:
    """Whether a file holds a comment, a title or a note, which no puzzle read from it keeps."""
    for record in records([source]):
        notes: list[str] = []
        if record.form != "json":
            with suppress(InvalidInput):
                record.parsed(Assumed(atoms="0"), notes.append)
        elif has_json_comment(record.text):
            return True
        if record.beside or REMARK in notes:
            return True
    return False


def from_json(data: object, assumed: Assumed = NOTHING_ASSUMED, warn: Warn = unheeded) -> Puzzle:
    """The puzzle of a JSON object. One that names no game is known by its keys."""
    if not isinstance(data, dict):
        raise InvalidInput(f"a puzzle is a JSON object, not {quoted(data)}")
    if isinstance(inner := data.get("puzzle"), dict) and "rows" not in data:
        # What stands beside the puzzle may be a rule or a claim, so it is read with it.
        outer = {key: value for key, value in data.items() if value is not inner}
        for key in outer.keys() & inner.keys() & {"rules", "par", "plan", "budget", "atoms"}:
            if outer[key] not in (None, inner[key]):
                raise InvalidInput(f"{key!r} is given twice, in the puzzle and beside it")
        data = outer | inner
    game = data["game"] if data.get("game") in GAMES else _game_of(data)
    if game == "blackbox":
        from boxsolve.blackbox.formats.json_form import from_json as box_from_json

        return box_from_json(data, assumed, warn)
    from boxsolve.nucleus.formats.json_form import from_json as chamber_from_json

    return chamber_from_json(data, assumed, warn)


def to_json(puzzle: Puzzle) -> dict[str, object]:
    """The whole puzzle as a JSON object, with its name, claims and extra fields."""
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.formats.json_form import to_json as box_to_json

        return box_to_json(puzzle)
    from boxsolve.nucleus.formats.json_form import to_json as chamber_to_json

    return chamber_to_json(cast(Chamber, puzzle))


@cache
def _clean_chamber_reader() -> Callable[[str, Assumed], Puzzle | None]:
    from boxsolve.nucleus.formats.json_form import from_clean_line

    return from_clean_line


def _is_id(line: str) -> bool:
    from boxsolve.blackbox.formats.tatham import is_id

    return is_id(line)


def _is_body(line: str) -> bool:
    from boxsolve.jobs.texts import is_body

    return is_body(line)


_FORMS = Forms(_is_id, _is_body)


def _game_of(data: dict[str, Any]) -> str:
    keys = {key.strip().lower(): value for key, value in data.items()}
    if keys.get("game") is not None:
        return game_named(keys["game"]).name
    games = [game for game, own in _OWN_KEYS.items() if not own.isdisjoint(keys)]
    if not games and isinstance(keys.get("puzzles"), list):
        raise InvalidInput('save the list under "puzzles" by itself, with no object round it')
    if len(games) != 1:
        names = " or ".join(f'"{game}"' for game in GAMES)
        raise InvalidInput(f'"game" is missing, and the keys do not show it; give {names}')
    return games[0]


def _notes_on(puzzle: Puzzle, beside: Beside) -> list[str]:
    """The warnings for the lines round JSON or an ID. They may repeat its count or its par."""
    key = "atom_count" if puzzle.game == "blackbox" else "par"
    return _unapplied(puzzle.game, (key, getattr(puzzle, key)), beside)


@lru_cache(maxsize=16)
def _unapplied(game: str, repeated: tuple[str, object], beside: Beside) -> list[str]:
    if game == "blackbox":
        from boxsolve.blackbox.formats.text import GRAMMAR
    else:
        from boxsolve.nucleus.formats.text import GRAMMAR

    notes: list[str] = []
    for number, text in beside:
        sheet = Sheet(tokenise(text, number), GRAMMAR, notes.append)
        sheet.finish()
        if any(
            each != repeated and each[0] not in ("game", "name") for each in sheet.values.items()
        ):
            cause = f"{quoted(text)} is not applied to JSON or an ID; move it into each puzzle"
            raise InvalidInput(f"{cause}, or start the line with #", f"line {number}")
        if sheet.settings and not sheet.extra:
            notes.append(f"line {number}, {quoted(text)}, was not read; start a note with #")
    return notes


def _read_aloud(
    record: RawPuzzle, atoms: str | int | None, reflection_first: bool, variant: str | None
) -> Puzzle:
    count = None if atoms is None else str(atoms)
    assumed = Assumed(atoms=count, reflection_first=reflection_first, variant=variant)
    puzzle, notes = record.read(assumed)
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=3)
    return puzzle


def _only(found: Iterator[RawPuzzle], advice: str) -> RawPuzzle:
    first, *others = islice(found, 2)
    if not others:
        return first
    if faults := [record for record in (first, *others) if record.form == "fault"]:
        return faults[0]
    raise InvalidInput(f"there is more than one puzzle; {advice}", first.source)

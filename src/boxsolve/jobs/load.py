"""`load`, `loads` and `load_all`."""

import io
import warnings
from collections.abc import Iterator
from itertools import islice

from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.games import game_named
from boxsolve.reading import parsing
from boxsolve.reading.assumed import Assumed
from boxsolve.reading.sources import RawPuzzle as RawPuzzle
from boxsolve.reading.sources import Source, records_of
from boxsolve.reading.sources import count_records as count_records
from boxsolve.reading.sources import has_comments as has_comments
from boxsolve.reading.sources import records as records


def load_all(*sources: Source, atoms: str | int | None = None) -> Iterator[Puzzle]:
    """Every puzzle of the files, folders and game IDs named, as a stream.

    `atoms`, such as 5 or "3-6", is the count of any box that states none.
    """
    for record in records(sources):
        yield _read_aloud(record, atoms)


def load(source: Source, *, atoms: str | int | None = None) -> Puzzle:
    """The one puzzle of a file or a game ID."""
    return _read_aloud(_only(records([source]), "use load_all"), atoms)


def loads(text: str, *, atoms: str | int | None = None) -> Puzzle:
    """The one puzzle of a text: JSON, a text form or a game ID.

    >>> loads("O . .\\n. . .").summary
    'Black Box 2x3, 1 atom'
    """
    if not isinstance(text, str):
        raise InvalidInput(f"loads takes text, not {quoted(text)}; load takes a file")
    found = records_of("the text", io.StringIO(text, newline=None))
    return _read_aloud(_only(found, "save it and use load_all"), atoms)


def from_json(data: object) -> Puzzle:
    """The puzzle of a JSON object."""
    return parsing.from_json(data, None, lambda _: None)


def to_json(puzzle: Puzzle) -> dict[str, object]:
    """The whole puzzle as a JSON object."""
    return game_named(puzzle.game).json_form.to_json(puzzle)


def to_text(puzzle: Puzzle) -> str:
    """The whole puzzle as text."""
    return game_named(puzzle.game).text_form.to_text(puzzle)


def _read_aloud(record: RawPuzzle, atoms: str | int | None) -> Puzzle:
    puzzle, notes = record.read(Assumed(atoms=None if atoms is None else str(atoms)))
    for note in notes:
        warnings.warn(note, InputWarning, stacklevel=3)
    return puzzle


def _only(found: Iterator[RawPuzzle], advice: str) -> RawPuzzle:
    first, *others = islice(found, 2)
    if others:
        for record in (first, *others):
            if record.form == "fault":
                return record
        raise InvalidInput(f"there is more than one puzzle; {advice}", first.source)
    return first

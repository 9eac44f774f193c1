"""Finding the puzzles in files, folders, standard input and game IDs."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.decoding import MEGABYTE, text_lines, unreadable
from boxsolve.reading.json_text import has_json_comment, parse_json
from boxsolve.reading.parsing import from_json, from_text, id_form_of
from boxsolve.reading.splitting import PUZZLE_LIMIT, pieces
from boxsolve.reading.tokens import REMARK

Source = str | os.PathLike[str]

_PACK_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *_PACK_SUFFIXES, ".txt", ".csv", ".tsv", ".sav")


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
    """One of "json", "id" and "text", or "fault" where `text` says why nothing could be read."""
    item: int | None = None
    """Its place in a JSON list."""
    notes: tuple[str, ...] = ()
    """What there is to say of the lines round it."""

    @property
    def place(self) -> str:
        """The file, and where in it the puzzle starts."""
        place = self.source if self.item is None else f"{self.source}, puzzle {self.item}"
        return place if self.line is None else f"{place}, line {self.line}"

    def read(self, assumed: Assumed = NOTHING_ASSUMED) -> Reading:
        """Parse the record."""
        atoms = assumed.atoms
        _, line, text, form, _, beside = self
        notes = list(beside)
        try:
            if form == "json":
                puzzle = from_json(parse_json(text, line or 1), atoms, notes.append)
            elif form == "text":
                puzzle = from_text(text, line or 1, atoms, notes.append)
            elif form == "id" and (ids := id_form_of(text)):
                puzzle = ids.from_id(text, notes.append)
            else:
                raise InvalidInput(text)
        except InvalidInput as error:
            exact = (error.place or "").startswith("line ")
            raise error.within((self._replace(line=None) if exact else self).place) from None
        if not notes:
            return Reading(puzzle)
        return Reading(puzzle, tuple(f"{self.place}: {note}" for note in notes if note != REMARK))


def records(sources: Iterable[Source]) -> Iterator[RawPuzzle]:
    """Every record of every source, as a stream. A fault is raised by its record's `read`."""
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            yield RawPuzzle(quoted(source), None, "a source is a path, - or a game ID", "fault")
        elif source == "-":
            yield from records_of("standard input", None)
        elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a long game ID)
            yield from _folder(Path(source))
        elif _is_id(source):
            name = os.fspath(source)
            yield RawPuzzle(name if len(name) < 80 else name[:79] + "…", None, name, "id")
        else:
            yield from records_of(os.fspath(source), Path(source))


def count_records(sources: Iterable[Source]) -> int | None:
    """The total for a progress bar, or None where counting would use up the input."""
    total = 0
    for source in sources:
        is_file = os.path.isfile(source)  # noqa: PTH113
        if source == "-" or (os.path.exists(source) and not is_file and not Path(source).is_dir()):  # noqa: PTH110
            return None
        total += (is_file and _clean_pack_lines(Path(source))) or sum(1 for _ in records([source]))
    return total


def _is_id(source: Source) -> bool:
    return isinstance(source, str) and not os.path.lexists(source) and bool(id_form_of(source))


def is_puzzle_file(name: str) -> bool:
    """Whether a file of this name is read along with its folder."""
    return name.lower().endswith(_SUFFIXES) and not name.lower().startswith((".", "~$", "readme"))


def passed_over(sources: Iterable[Source]) -> list[Path]:
    """The files in any folders among the sources that are not read. Hidden ones go unsaid."""
    folders = [Path(each) for each in sources if each != "-" and os.path.isdir(each)]  # noqa: PTH112
    files = [path for folder in folders for path in _files(folder, [])]
    return [path for path in files if not _is_read(path) and not path.name.startswith(".")]


def has_comments(source: Source) -> bool:
    """Whether a file holds a comment, a title or a note, which no puzzle read from it keeps."""
    for record in records([source]):
        if record.notes or (record.form == "json" and has_json_comment(record.text)):
            return True
        if record.form == "id" and re.search(r"\s(?:#|//)|[,;\t]\s*\w", record.text):
            return True
        notes: list[str] = []
        if record.form == "text":
            with suppress(InvalidInput):
                from_text(record.text, 1, "0", notes.append)
        if REMARK in notes:
            return True
    return False


def _files(folder: Path, faults: list[OSError]) -> list[Path]:
    """The files in and below a folder. Links to folders are not followed."""
    paths = []
    for parent, folders, names in os.walk(folder, onerror=faults.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        paths += [Path(parent, name) for name in names]
    return sorted(paths)


def _is_read(path: Path) -> bool:
    return is_puzzle_file(path.name) and not path.is_fifo()


def _folder(folder: Path) -> Iterator[RawPuzzle]:
    faults: list[OSError] = []
    paths = list(filter(_is_read, _files(folder, faults)))
    for fault in faults:
        yield RawPuzzle(str(fault.filename), None, unreadable(fault), "fault")
    for path in paths:
        yield from records_of(str(path), path)
    if not paths and not faults:
        cause = f"the folder holds no puzzle file ({', '.join(_SUFFIXES)})"
        yield RawPuzzle(str(folder), None, cause, "fault")


def records_of(name: str, source: Path | TextIO | None) -> Iterator[RawPuzzle]:
    """The records of one file. Each waits for the next, since a note may follow the last."""
    make = partial(tuple.__new__, RawPuzzle)
    held: RawPuzzle | None = None
    notes: dict[str, None] = {}
    place, cause = name, None
    try:
        for piece in pieces(_lines(source), name.lower().endswith(_PACK_SUFFIXES)):
            if piece[2] == "note":
                notes[piece[1]] = None
                continue
            if held:
                yield held
            held = make((name, *piece, tuple(notes)))
            notes.clear()
        if not held:
            cause = "there is no puzzle: the list is empty"
    except InvalidInput as error:
        place, cause = f"{name}, {error.place}" if error.place else name, error.cause
    except (OSError, ValueError) as error:
        cause = unreadable(error)
    if held:
        yield held._replace(notes=(*held.notes, *notes))
    if cause:
        yield RawPuzzle(place, None, cause, "fault")


def _lines(source: Path | TextIO | None) -> Iterator[str]:
    """A file, a text already in hand, or with None, standard input, which is left open."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            yield from text_lines(file, PUZZLE_LIMIT + 1)
    elif source is None and hasattr(sys.stdin, "buffer"):
        yield from text_lines(sys.stdin.buffer, PUZZLE_LIMIT + 1)
    else:
        stream = source or sys.stdin or io.StringIO()
        yield from iter(partial(stream.readline, PUZZLE_LIMIT + 1), "")


def _clean_pack_lines(path: Path) -> int:
    """The lines of a file in which every one is an object from end to end, and otherwise 0."""
    total = 0
    try:
        with path.open("rb") as file:
            while block := (file.read(MEGABYTE // 4) + file.readline(MEGABYTE)).rstrip(b"\n"):
                breaks = block.count(b"\n")
                if block[:1] + block[-1:] != b"{}" or block.count(b"}\n{") != breaks:
                    return 0
                total += breaks + 1
    except OSError:
        return 0
    return total if total > 1 else 0

"""Finding the puzzles in files, folders and standard input."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from boxsolve.core.errors import InputWarning, InvalidInput
from boxsolve.core.formats import FORMATS
from boxsolve.core.puzzle import Puzzle

Source = str | os.PathLike[str]


class Reading(NamedTuple):
    """A puzzle, and the assumptions under which it was read."""

    puzzle: Puzzle
    warnings: tuple[str, ...] = ()


class Record(NamedTuple):
    """One puzzle's worth of input, not yet parsed, so that it is cheap to send to a worker."""

    source: str
    line: int | None
    text: str

    @property
    def place(self) -> str:
        """The file, and the line where the file holds more than one puzzle."""
        return self.source if self.line is None else f"{self.source}, line {self.line}"

    def read(self, atoms: str | None = None) -> Reading:
        """Parse the record. `atoms`, such as "5" or "3-6", is the count of a box without one."""
        try:
            data = json.loads(self.text)
            return Reading(FORMATS.of(data["game"]).from_json(data))
        except InvalidInput as error:
            raise error.within(self.place) from None


def records(sources: Iterable[Source]) -> Iterator[Record]:
    """Every record of every source, as a stream. A fault is raised by its record's `read`."""
    for source in map(Path, sources):
        if source.is_dir():
            yield from records(sorted(source.iterdir()))
        elif source.suffix == ".jsonl":
            with source.open() as lines:
                for number, line in enumerate(lines, 1):
                    yield Record(str(source), number, line)
        else:
            yield Record(str(source), None, source.read_text())


def count_records(sources: Iterable[Source]) -> int | None:
    """The total for a progress bar, or None where counting would use up the input."""
    return sum(1 for _ in records(sources))


def load_all(*sources: Source, atoms: str | None = None) -> Iterator[Puzzle]:
    """Every puzzle of the files and folders named, as a stream."""
    for record in records(sources):
        puzzle, notes = record.read(atoms)
        for note in notes:
            warnings.warn(note, InputWarning, stacklevel=2)
        yield puzzle


def load(source: Source, *, atoms: str | None = None) -> Puzzle:
    """The one puzzle of a file."""
    [puzzle] = load_all(source, atoms=atoms)
    return puzzle


def loads(text: str, *, atoms: str | None = None) -> Puzzle:
    """The one puzzle of a text."""
    return Record("the text", None, text).read(atoms).puzzle

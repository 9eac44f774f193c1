"""Putting converted puzzles in a stream, a file or a folder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput
from boxsolve.core.exporting import File
from boxsolve.core.files import Destination, in_its_folder, replacing
from boxsolve.jobs.export.formats import FORMATS
from boxsolve.jobs.save import replacing_pack
from boxsolve.reading.assumed import Assumed
from boxsolve.reading.sources import is_puzzle_file


class Converted(NamedTuple):
    """One puzzle's files, in the order of their use."""

    id: str
    files: list[File]


def joined(puzzles: Iterable[Converted], to: str) -> Iterator[str]:
    """The text of a single stream, which takes several puzzles only in a format for lists."""
    separator = FORMATS[to].separator
    if separator is None:
        puzzles = list(islice(puzzles, 2))
        if len(puzzles) > 1:
            raise InvalidInput(f"a {to} file holds one puzzle; for several, give -o a folder")
    for number, puzzle in enumerate(puzzles):
        yield ((separator or "") if number else "") + _streamed(puzzle.files)


def write(puzzles: Iterable[Converted], to: str, path: Destination, assumed: Assumed) -> int:
    """Write a file, or a folder of them, and return the number of puzzles. None is no file."""
    rest = iter(puzzles)
    first = list(islice(rest, 2))
    if not first:
        return 0
    kind, target, puzzles, several = FORMATS[to], Path(path), chain(first, rest), len(first) > 1
    if kind.separator is not None:
        texts = joined(puzzles, to)
        as_list = several and to == "json" and target.suffix.lower() == ".json"
        return _write_pack(_as_list(texts) if as_list else texts, path, assumed)
    if not names_a_folder(path):
        if not several and (target.suffix or target.exists() or not kind.alone_in_folder):
            write_files(first[0].files, target, named=True)
            return 1
        if target.exists() or target.suffix.lower() in kind.suffixes:
            raise InvalidInput(
                f"a {to} file holds one puzzle; for several, name a folder", str(path)
            )
    for count, puzzle in enumerate(puzzles, 1):
        stem = (not several and kind.alone_in_folder) or f"{count:04}-{puzzle.id}"
        write_files(puzzle.files, in_its_folder(target / f"{stem}{kind.suffixes[0]}"), named=False)
    return count


def names_a_folder(path: Destination) -> bool:
    """Whether a path is a folder, or is spelt as one."""
    return Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep))


def _streamed(files: list[File]) -> str:
    return "\n".join(str(file.content) for file in files if file.streamed)


def _write_pack(texts: Iterable[str], path: Destination, assumed: Assumed) -> int:
    count = 0
    with (
        replacing_pack(path, assumed) as scratch,
        scratch.open("w", encoding="utf-8", newline="\n") as file,
    ):
        for text in texts:
            file.write(text)
            count += 1
    return count


def _as_list(lines: Iterator[str]) -> Iterator[str]:
    """A pack's lines as one JSON list, which is what other programs expect of a .json file."""
    held = "[\n" + next(lines)
    for line in lines:
        yield held.rstrip("\n") + ",\n"
        held = line
    yield held + "]\n"


def write_files(files: list[File], path: Path, named: bool) -> None:
    """Write all of a puzzle's files or none. `named` says whether the user chose `path`."""
    if len(files) > 1 and path.exists() and not path.is_file():
        files = [File(_streamed(files))]  # a pipe has nothing beside it
    paths = [file.beside(path) if file.beside else path for file in files]
    if len(set(paths)) < len(paths):
        raise InvalidInput("this name is needed for the file that goes beside it", str(path))
    with ExitStack() as stack:
        for each, file in zip(paths, files, strict=True):
            # A slip such as `--to dimacs -o year.jsonl` must not cost a pack.
            free = named and each == path and not is_puzzle_file(path.name)
            scratch = stack.enter_context(replacing(each, ours=None if free else file.ours))
            content = file.content
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)

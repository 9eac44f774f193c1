"""Putting converted puzzles in a stream, a file or a folder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import replacing
from boxsolve.workflows.exporting import Destination, Exported, ExportOptions, File


def joined(exports: Iterable[Exported], options: ExportOptions) -> Iterator[str]:
    """The text of a single stream, which takes several puzzles only in a format for lists."""
    separator = options.format.separator
    if separator is None:
        exports = list(islice(exports, 2))
        if len(exports) > 1:
            cause = f"a {options.to} file holds one puzzle; for several, give -o a folder"
            raise InvalidInput(cause)
    for number, exported in enumerate(exports):
        yield ((separator or "") if number else "") + _streamed(exported.files)


def write(exports: Iterable[Exported], options: ExportOptions, path: Destination) -> int:
    """Write a file, or a folder of them, and return the number of puzzles. None is no file."""
    rest = iter(exports)
    first = list(islice(rest, 2))
    if not first:
        return 0
    kind, target, exports, several = options.format, Path(path), chain(first, rest), len(first) > 1
    if kind.write_pack:
        return kind.write_pack(exports, target, options)
    if kind.separator is not None:
        texts = joined(exports, options)
        as_list = several and options.to == "json" and target.suffix.lower() == ".json"
        return _write_list(_as_list(texts) if as_list else texts, path)
    if not names_a_folder(path):
        if not several and (target.suffix or target.exists() or not kind.alone_in_folder):
            _write_files(first[0].files, target)
            return 1
        if target.exists() or target.suffix.lower() in kind.suffixes:
            cause = f"a {options.to} file holds one puzzle; for several, name a folder"
            raise InvalidInput(cause, str(path))
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write here: {error.strerror}", str(path)) from None
    for count, exported in enumerate(exports, 1):
        stem = (not several and kind.alone_in_folder) or f"{count:04}-{exported.id}"
        _write_files(exported.files, target / f"{stem}{kind.suffixes[0]}")
    return count


def names_a_folder(path: Destination) -> bool:
    """Whether a path is a folder, or is spelt as one."""
    return Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep))


def _streamed(files: list[File]) -> str:
    return "\n".join(str(file.content) for file in files if file.streamed)


def _write_list(texts: Iterable[str], path: Destination) -> int:
    count = 0
    with (
        replacing(path, in_place=True) as scratch,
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


def _write_files(files: list[File], path: Path) -> None:
    if len(files) > 1 and path.exists() and not path.is_file():
        files = [File(_streamed(files))]  # a pipe has nothing beside it
    paths = [file.beside(path) if file.beside else path for file in files]
    if len(set(paths)) < len(paths):
        raise InvalidInput("this name is needed for the file that goes beside it", str(path))
    with ExitStack() as stack:
        for each, (content, _, _) in zip(paths, files, strict=True):
            scratch = stack.enter_context(replacing(each))
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)

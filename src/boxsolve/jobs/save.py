"""`save` and `dumps`, and the one way in which a file of puzzles is replaced."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from boxsolve.core.errors import InputWarning, InvalidInput
from boxsolve.core.files import Destination, back_up, is_protected, replacing
from boxsolve.core.puzzle import Puzzle, one_or_many, require_puzzle
from boxsolve.core.terminal import counted
from boxsolve.jobs.load import has_comments, records, to_json
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line


def dumps(puzzle: Puzzle) -> str:
    """The whole puzzle as one line of JSON, key included."""
    return json_line(to_json(require_puzzle(puzzle)), legible=True)


def save(puzzles: Puzzle | Iterable[Puzzle], path: Destination) -> None:
    """Write a pack, with every key and field.

    An existing file is replaced whole or not at all. If it holds anything that the new one does
    not, it is kept as a numbered backup, with an `InputWarning`.
    """
    write_pack((dumps(puzzle) + "\n" for puzzle in one_or_many(puzzles)), path)


def write_pack(texts: Iterable[str], path: Destination, assumed: Assumed = NOTHING_ASSUMED) -> None:
    """Write puzzles that are already text."""
    with (
        replacing_pack(path, assumed) as scratch,
        scratch.open("w", encoding="utf-8", newline="\n") as pack,
    ):
        pack.writelines(texts)


@contextmanager
def replacing_pack(path: Destination, assumed: Assumed = NOTHING_ASSUMED) -> Iterator[Path]:
    """As `replacing`, for a file of puzzles in any form, of which nothing is ever lost.

    Where the old file holds something that the new one does not, an input is refused, and any other
    file is kept as a numbered backup. `assumed` is how the input was read.
    """
    backup = None
    with replacing(path, in_place=True) as scratch:
        yield scratch
        if Path(path).is_file() and (lost := _lost(Path(path), scratch, assumed)):
            if is_protected(path):
                cause = f"this is an input, and replacing it would lose {lost}"
                raise InvalidInput(f"{cause}; write to another file", os.fspath(path))
            backup = back_up(path)
    if backup:
        kept = f"{os.fspath(path)} held {lost} that the new file does not; it is kept as {backup}"
        warnings.warn(kept, InputWarning, stacklevel=5)


def _lost(old: Path, new: Path, assumed: Assumed) -> str:
    """What the old file has and the new one lacks, in words."""
    if _begins_with(new, old):
        return ""
    successors: defaultdict[str, list[dict[str, object]]] = defaultdict(list)
    for puzzle in filter(None, _puzzles(new, assumed)):
        successors[puzzle.id].append(to_json(puzzle))
    lost: Counter[str] = Counter()
    keys: dict[str, None] = {}
    for each in _puzzles(old, assumed):
        if each is None or not successors.get(each.id):
            lost["unreadable part" if each is None else "puzzle"] += 1
            continue
        had, candidates = to_json(each), successors[each.id]
        lacks = [_lacking(had, candidate) for candidate in candidates]
        nearest = min(lacks, key=len)
        del candidates[lacks.index(nearest)]
        keys |= dict.fromkeys(nearest)
    parts = [counted(number, kind) for kind, number in lost.items()]
    parts += [f"values of {', '.join(map(repr, list(keys)[:10]))}"] if keys else []
    return " and ".join(parts or ["comments"] * has_comments(old))


def _lacking(had: dict[str, object], has: dict[str, object]) -> list[str]:
    return [key for key, value in had.items() if has.get(key) != value]


def _puzzles(path: Path, assumed: Assumed) -> Iterator[Puzzle | None]:
    for record in records([path]):
        try:
            yield record.read(assumed).puzzle
        except InvalidInput:
            yield None


def _begins_with(new: Path, old: Path) -> bool:
    """Whether a file is the same as another, or only longer, which spares reading their puzzles."""
    with new.open("rb") as longer, old.open("rb") as shorter:
        return all(longer.read(len(line)) == line for line in shorter)

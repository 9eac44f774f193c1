"""Writing puzzles as packs."""

import json
import os
from collections.abc import Iterable

from boxsolve.core.files import replacing
from boxsolve.core.formats import FORMATS
from boxsolve.core.puzzle import Puzzle


def dumps(puzzle: Puzzle) -> str:
    """The whole puzzle as one line of JSON, key included."""
    return json.dumps(FORMATS.of(puzzle.game).to_json(puzzle), ensure_ascii=False)


def save(puzzles: Iterable[Puzzle], path: str | os.PathLike[str]) -> None:
    """Write a pack, keys included. An existing file is replaced whole or not at all."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as pack:
        pack.writelines(dumps(puzzle) + "\n" for puzzle in puzzles)

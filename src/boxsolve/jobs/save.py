"""Writing puzzles as packs."""

import os
from collections.abc import Iterable

from boxsolve.core.arguments import one_or_many
from boxsolve.core.files import replacing
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.games import game_named
from boxsolve.reading.json_text import json_line


def dumps(puzzle: Puzzle) -> str:
    """The whole puzzle as one line of JSON, key included."""
    return json_line(
        game_named(require_puzzle(puzzle).game).json_form.to_json(puzzle), legible=True
    )


def save(puzzles: Puzzle | Iterable[Puzzle], path: str | os.PathLike[str]) -> None:
    """Write a pack, keys included. An existing file is replaced whole or not at all."""
    several = one_or_many(puzzles)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as pack:
        pack.writelines(dumps(puzzle) + "\n" for puzzle in several)

"""Writing puzzles as packs."""

import json
import os
from collections.abc import Iterable

from boxsolve.core.arguments import one_or_many
from boxsolve.core.files import replacing
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.games import game_named

_readable = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_escaped = json.JSONEncoder(check_circular=False).encode


def json_line(data: dict[str, object]) -> str:
    """An object on one line. A name stays legible unless it could break the line or a terminal."""
    line = _readable(data)
    return line if line.isprintable() else _escaped(data)


def dumps(puzzle: Puzzle) -> str:
    """The whole puzzle as one line of JSON, key included."""
    return json_line(game_named(require_puzzle(puzzle).game).json_form.to_json(puzzle))


def save(puzzles: Puzzle | Iterable[Puzzle], path: str | os.PathLike[str]) -> None:
    """Write a pack, keys included. An existing file is replaced whole or not at all."""
    several = one_or_many(puzzles)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as pack:
        pack.writelines(dumps(puzzle) + "\n" for puzzle in several)

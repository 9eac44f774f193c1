"""Puzzles as text: finding the game that a text is of, and writing one."""

import re
from typing import cast

from boxsolve.blackbox.formats import text as boxes
from boxsolve.blackbox.formats.tatham import from_id, is_id
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InvalidInput
from boxsolve.core.puzzle import Puzzle
from boxsolve.games import GAMES, game_named
from boxsolve.nucleus.formats import text as chambers
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.reading.assumed import REMARK, Assumed, Warn, unheeded
from boxsolve.reading.grammar import Sheet
from boxsolve.reading.lines import Line, tokenise
from boxsolve.reading.sources import GAME_LINE

_GRAMMARS = {"blackbox": boxes.GRAMMAR, "nucleus": chambers.GRAMMAR}
_SIGNS = {"blackbox": boxes.SIGNS, "nucleus": chambers.SIGNS}


def to_text(puzzle: Puzzle) -> str:
    """The whole puzzle as a text that reads back the same."""
    if isinstance(puzzle, Box):
        return boxes.to_text(puzzle)
    return chambers.to_text(cast(Chamber, puzzle))


def is_body(text: str) -> bool:
    """Whether a line is, or stands for, a row of a grid."""
    for line in tokenise(text[:500]):
        worded = re.search(r"[^\W\d_]{3}|[^\W\d_\x00-\x7f]|[:=]|\bNo\b", line.words)
        if line.filled and (not worded or boxes.is_clue(line)):
            return not re.fullmatch(r"-{3,}|//.*", line.words)
    return False


def from_text(lines: list[Line], several: bool, assumed: Assumed, warn: Warn) -> Puzzle:
    """The puzzle of a text. A game ID in it must be one that the text could be drawn from."""
    if not any(line.filled for line in lines):
        raise InvalidInput("there is no puzzle: it is empty")
    cited = [line for line in lines if is_id(line.raw)]
    lines = [line for line in lines if line not in cited]
    games = list(GAMES)
    for line in lines:
        if named := GAME_LINE.fullmatch(line.raw[:200].rstrip()):
            with line.blamed():
                games = [game_named(named[1]).name]
    puzzle = _read_as(games, lines, assumed, warn)
    if several:
        _require_attached(Sheet(lines, _GRAMMARS[puzzle.game], unheeded))
    for line in cited:
        with line.blamed():
            other = from_id(line.raw, assumed, warn)
        if (other.game, other.rows, other.cols) != (puzzle.game, puzzle.rows, puzzle.cols):
            raise line.fault("this game ID is another puzzle; give IDs a file of their own")
        warn(REMARK if other.id == puzzle.id else f"the game ID on line {line.number} was not read")
    return puzzle


def _read_as(games: list[str], lines: list[Line], assumed: Assumed, warn: Warn) -> Puzzle:
    """The reading of the one game that accounts for every line."""
    readings: list[tuple[Puzzle, list[str]]] = []
    faults = {}
    for game in games:
        notes: list[str] = []
        read = boxes.from_text if game == "blackbox" else chambers.from_text
        try:
            readings.append((read(lines, assumed, notes.append), notes))
        except InvalidInput as fault:
            faults[game] = fault
    if len(readings) > 1:
        raise InvalidInput("this could be a puzzle of either game; add a `game:` line")
    if not readings:
        text = "\n".join(line.words for line in lines)
        signs = {game: len(_SIGNS[game].findall(text)) for game in games}
        if games[1:] and not any(signs.values()) and not any(is_body(e.raw) for e in lines):
            cause = f"{lines[0].quoted} starts no JSON, grid, ray or Tatham ID"
            raise InvalidInput(f"there is no puzzle: {cause}")
        raise faults[max(signs, key=signs.__getitem__)]
    for note in readings[0][1]:
        warn(note)
    return readings[0][0]


def _require_attached(sheet: Sheet) -> None:
    """Among several puzzles, settings that stand by themselves could be meant for any of them."""
    starts = [at for at, line in enumerate(sheet.whole) if at and line.gap]
    for paragraph in (sheet.whole[: starts[0]], sheet.whole[starts[-1] :]) if starts else ():
        if any(GAME_LINE.fullmatch(each.raw.rstrip()) or is_body(each.raw) for each in paragraph):
            continue
        alone = Sheet(paragraph, sheet.grammar, unheeded)
        if alone.values.keys() - {"name", "key", "solution", "answer", "plan"}:
            raise alone.settings[0].fault(
                f"{alone.settings[0].quoted} touches no puzzle, so it could be meant for "
                "any; put it under the `game:` line of each"
            )

"""From the text of one puzzle, in any form, to the puzzle."""

import re
from typing import Any

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.games import GAMES, all_games, game_named
from boxsolve.reading.fields import WRAPPER
from boxsolve.reading.forms import IdForm
from boxsolve.reading.grids import uneven_gap
from boxsolve.reading.settings import not_read, stated_game
from boxsolve.reading.tokens import REMARK, Line, Warn, tokenise

_STRAY_SIGNS = 4  # of the other game, which a title or a legend may hold


def from_json(data: Any, atoms: str | None, warn: Warn) -> Puzzle:
    """The puzzle of a JSON value. One that names no game is known by its keys."""
    if not isinstance(data, dict):
        raise InvalidInput(f"a puzzle is a JSON object, not {quoted(data)}")
    game = data.get("game")
    if game not in GAMES or "rows" not in data:
        if isinstance(inner := data.get("puzzle"), dict) and "rows" not in data:
            # The rest of the wrapper goes along as an extra key, in case it holds a rule.
            wrapper = {key: value for key, value in data.items() if value is not inner}
            data = {key: data[key] for key in ("game", "name") if key in data} | inner
            data[WRAPPER] = wrapper
        game = _game_of({key.strip().lower(): value for key, value in data.items()})
    return game_named(game).json_form.from_json(data, atoms, warn)


def _game_of(data: dict[str, Any]) -> str:
    if data.get("game") is not None:
        return game_named(data["game"]).name
    games = [game for game in GAMES if not game_named(game).json_form.OWN_KEYS.isdisjoint(data)]
    if not games and isinstance(data.get("puzzles"), list):
        raise InvalidInput('save the list under "puzzles" by itself, with no object round it')
    if len(games) != 1:
        names = " or ".join(f'"{game}"' for game in GAMES)
        raise InvalidInput(f'"game" is missing, and the keys do not show it; give {names}')
    return games[0]


def id_form_of(text: str) -> IdForm | None:
    """The reader of a line that is another program's ID, if it is one."""
    return next((game.ids for game in all_games() if game.ids and game.ids.is_id(text)), None)


def is_game_id(line: str) -> bool:
    """Whether a line is an ID, and not a link to some other page."""
    other_link = "://" in line and not re.search(r"#[whm]\d|/puzzles/", line)
    return not other_link and bool(id_form_of(line))


def from_text(text: str, first_line: int, atoms: str | None, warn: Warn) -> Puzzle:
    """The puzzle of a text form. A game ID in it must be one that the text could be drawn from."""
    lines = tokenise(text, first_line)
    cited = [line for line in lines if is_game_id(line.raw)]
    puzzle = _from_lines([line for line in lines if line not in cited], atoms, warn)
    for line in cited:
        with line.blamed():
            other = (ids := id_form_of(line.raw)) and ids.from_id(line.raw, warn)
        if not other or _shape(other) != _shape(puzzle):
            raise line.fault(
                "this game ID is another puzzle; give IDs their own file, or start it with #"
            )
        warn(REMARK if other.id == puzzle.id else not_read(line.number, line.words))
    return puzzle


def _shape(puzzle: Puzzle) -> tuple[str, int, int]:
    return puzzle.game, puzzle.rows, puzzle.cols


def _from_lines(lines: list[Line], atoms: str | None, warn: Warn) -> Puzzle:
    """A text that names no game is read as the game that it fits."""
    if not any(line.filled for line in lines):
        raise InvalidInput("there is no puzzle: it is empty")
    if game := stated_game(lines):
        return game_named(game).text_form.from_text(lines, atoms, warn)
    readings, faults = [], {}
    for game in GAMES:
        warnings: list[str] = []
        try:
            readings.append(
                (game_named(game).text_form.from_text(lines, atoms, warnings.append), warnings)
            )
        except InvalidInput as fault:
            faults[game] = fault
    if len(readings) > 1:
        raise InvalidInput("this could be a puzzle of either game; add a `game:` line")
    shown = [line for line in lines if not re.match(r"//|#.*[^\W\d]{4}|extra:", line.words)]
    signs = {game: game_named(game).text_form.resemblance(shown) for game in GAMES}
    likeliest = max(signs, key=signs.__getitem__)
    # A few rows of one game's damaged puzzle must not pass for a puzzle of the other.
    if readings and signs[likeliest] <= signs[readings[0][0].game] + _STRAY_SIGNS:
        puzzle, warnings = readings[0]
        for warning in warnings:
            warn(warning)
        return puzzle
    rows = [line for line in shown if line.filled and not re.search(r"[^\W\d]{3}", line.words)]
    if not signs[likeliest] and sum(len(row.filled) > 1 for row in rows) < 2:
        raise InvalidInput(
            f"there is no puzzle: {quoted(lines[0].words)} starts no JSON, grid, ray or Tatham ID"
        )
    # A row that ends in a remark is still a row, and leaves no gap.
    remarked = [line for line in shown if re.match(r"(?:\W?\w{0,2} ){2}", line.words)]
    refusal, gap = faults[likeliest], uneven_gap(sorted({*rows, *remarked}))
    if gap and "`game:`" not in refusal.cause and type(refusal) is InvalidInput:
        advice = f"if line {gap.number} starts another puzzle, open each with a `game:` line"
        refusal = InvalidInput(f"{refusal.cause}; {advice}", refusal.place)
    raise refusal

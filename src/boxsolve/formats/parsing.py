"""From the text of one puzzle, in any form, to the puzzle."""

from typing import Any

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.formats.fields import WRAPPER
from boxsolve.formats.forms import IdForm
from boxsolve.formats.tokens import Warn, stated_game, tokenise
from boxsolve.games import GAMES, all_games, game_named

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


def from_text(text: str, first_line: int, atoms: str | None, warn: Warn) -> Puzzle:
    """The puzzle of a text form. One that names no game is read as the game that it fits."""
    lines = tokenise(text, first_line)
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
    signs = {game: game_named(game).text_form.resemblance(lines) for game in GAMES}
    likeliest = max(signs, key=signs.__getitem__)
    # A few rows of one game's damaged puzzle must not pass for a puzzle of the other.
    if readings and signs[likeliest] <= signs[readings[0][0].game] + _STRAY_SIGNS:
        puzzle, warnings = readings[0]
        for warning in warnings:
            warn(warning)
        return puzzle
    if not signs[likeliest]:
        raise InvalidInput(
            f"there is no puzzle: {quoted(lines[0].words)} starts no JSON, grid or Tatham ID"
        )
    raise faults[likeliest]

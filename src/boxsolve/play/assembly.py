"""Joining the page's HTML, styles, scripts and puzzles into one file."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files

from boxsolve.core.results import Result
from boxsolve.core.templates import render
from boxsolve.games import game_named

_STYLES = ("theme.css", "layout.css", "wide.css", "dialogs.css")
_SCRIPTS = ("dom.js", "store.js", "clock.js", "attempt.js", "pack.js", "downloads.js", "dialogs.js")
_GAME_SCRIPTS = ("rules.js", "play.js", "pieces.js", "board.js")


def assemble(fit: Iterable[Result], title: str | None) -> str:
    """The page that plays the puzzles of these results, with the code of their games alone."""
    results = list(fit)
    games = sorted({result.puzzle.game for result in results})
    style = _joined([*_STYLES, *(f"{game}/board.css" for game in games)])
    script = _joined(
        [*_SCRIPTS, *(f"{game}/{name}" for game in games for name in _GAME_SCRIPTS), "main.js"]
    )
    return render(
        "play/assets",
        "page.html",
        title=title,
        games=games,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        entries=[_entry(result) for result in results],
    )


def _entry(result: Result) -> dict[str, object]:
    puzzle, play = result.puzzle, game_named(result.puzzle.game).play_page
    return {
        "id": puzzle.id,
        "size": play.size(puzzle),
        "puzzle": game_named(puzzle.game).json_form.to_json(puzzle),
        "answer": play.answer(result),
    }


def _joined(names: Iterable[str]) -> str:
    assets = files("boxsolve.play") / "assets"
    return "\n".join((assets / name).read_text(encoding="utf-8") for name in names)


def _hash(source: str) -> str:
    """How a Content-Security-Policy names the one script or style that it lets run."""
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()

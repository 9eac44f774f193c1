"""Joining the page's HTML, styles, scripts and puzzles into one file."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from importlib.resources import files

from boxsolve.core.templates import render
from boxsolve.jobs.play.entries import Entry

_ASSETS = files("boxsolve.jobs.play") / "assets"
_STYLES = ("theme.css", "layout.css", "wide.css", "dialogs.css")
_SCRIPTS = ("dom", "store", "clock", "attempt", "pack", "downloads", "dialogs")


def assemble(entries: list[Entry], recipes: dict[str, object], title: str | None) -> str:
    """The page that plays these puzzles, with the code of their games alone.

    `recipes` says, by size, how the page makes more puzzles once those have run out.
    """
    games = sorted({entry["puzzle"]["game"] for entry in entries})
    style = _joined([*_STYLES, *(f"{game}/board.css" for game in games)])
    scripts = [*_SCRIPTS, *(script for game in games for script in _scripts_of(game)), "main"]
    script = _joined(f"{name}.js" for name in scripts)
    return render(
        "jobs/play/assets",
        "page.html",
        title=title,
        games=games,
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        entries=entries,
        recipes=recipes,
    )


def _scripts_of(game: str) -> list[str]:
    """A game's scripts. Its `play` and `board` come first, as the others may extend them."""
    names = {file.name for file in (_ASSETS / game).iterdir()}
    others = sorted(name[:-3] for name in names if name.endswith(".js"))
    return [f"{game}/{name}" for name in dict.fromkeys(["play", "board", *others])]


def _joined(names: Iterable[str]) -> str:
    return "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)


def _hash(source: str) -> str:
    """How a Content-Security-Policy names the one script or style that it lets run."""
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()

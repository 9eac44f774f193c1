"""`play_page`: solve the puzzles, leave out those that are not fit, and write the page."""

import os
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import Annotated, Literal, NamedTuple, TypedDict, Unpack

from boxsolve.core.engine import Settings
from boxsolve.core.errors import (
    Disagreement,
    InputWarning,
    InvalidInput,
    LimitReached,
    not_one_of,
    quoted,
)
from boxsolve.core.files import page_path, replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Progress, no_progress
from boxsolve.core.options import Flag, Jobs, MemoryLimit, TimeLimit
from boxsolve.core.public_fields import Fields, field_names, fields_note
from boxsolve.core.puzzle import Puzzle, one_or_many
from boxsolve.core.templates import render
from boxsolve.core.validation import puzzle_name, whole_number
from boxsolve.core.verdict import Verdict
from boxsolve.core.workers import parallel_map
from boxsolve.games import GAMES
from boxsolve.jobs.play.entries import Entry, entry_of, presets_of, size_of
from boxsolve.jobs.solve import solve

_COUNT = 20
# The same puzzles every time, so that a player finds their scores again.
_SEED = 1
_GENERATED = "With a game's name as INPUT"

_ASSETS = files("boxsolve.jobs.play") / "assets"
_STYLES = ("theme.css", "layout.css", "wide.css", "dialogs.css")
_SCRIPTS = ("dom", "store", "clock", "attempt", "pack", "downloads", "dialogs")


class PageOptions(TypedDict, total=False):
    """The keywords of `play_page`, and the flags of `play`."""

    title: Annotated[str | None, Flag("A title for the page.", "TEXT")]
    classic: Annotated[
        bool, Flag("Start each box blank: the player fires rays one at a time, for points.")
    ]
    fields: Fields
    count: Annotated[
        int | None,
        Flag(
            f"Puzzles of each preset. Default: {_COUNT}.", "N", ("--count", "-n"), panel=_GENERATED
        ),
    ]
    seed: Annotated[
        int | None,
        Flag(f"Another seed gives other puzzles. Default: {_SEED}.", "N", panel=_GENERATED),
    ]
    time_limit: TimeLimit
    memory_limit: MemoryLimit
    jobs: Jobs


class Page(NamedTuple):
    """A page's text, how many puzzles it holds, and any word on the fields that it does not."""

    text: str
    puzzles: int
    fields_note: str


class NothingToPlay(InvalidInput):
    """Every puzzle was left out."""


class _Solved(NamedTuple):
    called: str
    verdict: Verdict
    notes: tuple[str, ...]
    entry: Entry | None


Placed = tuple[Puzzle, str | None]
"""A puzzle, with its file and line if it was read from one."""
LeftOut = Callable[[Verdict | None, str], None]
"""Hears why a puzzle does not go in, with the verdict against it. A repeat has none."""


def play_page(
    puzzles: Puzzle | Iterable[Puzzle] | Literal["nucleus", "blackbox"],
    path: str | os.PathLike[str] | None = None,
    *,
    progress: Progress = no_progress,
    **options: Unpack[PageOptions],
) -> str | None:
    """Write one self-contained page on which the puzzles can be played. With no path, return it.

    Every puzzle is solved first. One that is not fit, or that repeats an earlier one, is left out
    and named in an `InputWarning`. A game's name in place of puzzles generates `count` of each
    preset. With `classic`, each box starts blank and the player chooses the rays. Of a puzzle's
    extra fields, the page holds only `author`, `date`, `grade` and those in `fields`. The other
    keywords are `title`, `seed`, `time_limit`, `memory_limit` and `jobs`.

    >>> from boxsolve import Box
    >>> play_page(Box.from_atoms(3, 3, [(1, 2)]))[:15]
    '<!doctype html>'
    """
    game = game_meant(puzzles) if isinstance(puzzles, str) else None
    given: list[Placed] = [] if game else [(each, None) for each in one_or_many(puzzles)]  # type: ignore[arg-type]
    verdicts = set()

    def left_out(verdict: Verdict | None, objection: str) -> None:
        if verdict is Verdict.DISAGREEMENT:
            raise Disagreement(objection)
        verdicts.add(verdict)
        warnings.warn(objection, InputWarning, stacklevel=5)

    try:
        page = write_page([game] if game else [], given, path, left_out, progress, **options)
    except NothingToPlay as error:
        raise (LimitReached if Verdict.UNKNOWN in verdicts else InvalidInput)(str(error)) from None
    return page.text if path is None else None


def write_page(
    games: list[str],
    given: list[Placed],
    path: str | os.PathLike[str] | None,
    left_out: LeftOut,
    progress: Progress,
    **options: Unpack[PageOptions],
) -> Page:
    """Make a page of new puzzles of `games` and those `given`, and write it if there is a path."""
    _check(options, games)
    classic, fields = options.get("classic", False), field_names(options.get("fields"))
    settings = Settings(
        time_limit=options.get("time_limit", DEFAULT_SECONDS),
        memory_limit=options.get("memory_limit", DEFAULT_GIGABYTES),
    )
    with nullcontext() if path is None else replacing(page_path(path)) as scratch:
        generated, recipes = _generated(games, options, settings, progress)
        puzzles = [*generated, *given]
        work = partial(_solved, classic=classic, fields=fields, settings=settings)
        with closing(parallel_map(work, puzzles, options.get("jobs", 1))) as solved:
            entries = list(_playable(solved, left_out, lambda done: progress(done, len(puzzles))))
        if not entries:
            raise NothingToPlay("there is no fit puzzle to play, so no page was written")
        if classic and not any(entry["answer"].get("classic") for entry in entries):
            raise InvalidInput("the classic game is Black Box's, and there is no box to play")
        note = fields_note([puzzle.extra for puzzle, _ in given], fields)
        page = Page(assemble(entries, recipes, options.get("title")), len(entries), note)
        if scratch:
            scratch.write_text(page.text, encoding="utf-8")
    return page


def game_meant(word: str) -> str | None:
    """The game that "Black Box" or "nucleus" names. Anything like "./nucleus" is a path."""
    plain = word.lower().replace("-", "").replace(" ", "")
    return plain if plain in GAMES else None


def _check(options: PageOptions, games: list[str]) -> None:
    for keyword in options.keys() - PageOptions.__optional_keys__:
        raise not_one_of("keyword", keyword, PageOptions.__annotations__)
    try:
        puzzle_name(options.get("title"))
    except InvalidInput as error:
        raise error.within("the title") from None
    if not isinstance(classic := options.get("classic", False), bool):
        raise InvalidInput(f"classic is True or False, not {quoted(classic)}")
    if not games and (options.get("count"), options.get("seed")) != (None, None):
        raise InvalidInput("a count and a seed apply only to a game's name, such as nucleus")


def _generated(
    games: list[str], options: PageOptions, settings: Settings, progress: Progress
) -> tuple[list[Placed], dict[str, object]]:
    """Puzzles of each preset of the games, and by size the recipes from which a page makes more."""
    if not games:
        return [], {}

    from boxsolve.jobs.generate import generate

    count, seed = options.get("count"), options.get("seed")
    seed = whole_number(_SEED if seed is None else seed, "the seed", -(2**64), 2**64)
    puzzles: list[Placed] = []
    recipes: dict[str, object] = {}
    for game in games:
        for preset, name, recipe in presets_of(game):
            pack = generate(
                game,
                preset=preset,
                count=_COUNT if count is None else count,
                # Classic games get other boxes, which a player has not seen with every ray fired.
                seed=seed ^ 2**32 if options.get("classic") else seed,
                name=name,
                time_limit=settings.time_limit,
                jobs=options.get("jobs", 1),
                progress=progress,
            )
            puzzles += [(puzzle, None) for puzzle in pack]
            if recipe:
                recipes[size_of(pack[0])] = {"name": name, **recipe}
    return puzzles, recipes


def _solved(
    placed: Placed, *, classic: bool, fields: tuple[str, ...], settings: Settings
) -> _Solved:
    """The verdict and answer that the page relies on, replayed on the simulator."""
    puzzle, place = placed
    called = puzzle.name or place or puzzle.id
    result = solve(puzzle, time_limit=settings.time_limit, memory_limit=settings.memory_limit)
    try:
        return _Solved(
            called, result.verdict, result.notes, entry_of(result, classic, fields, settings)
        )
    except LimitReached as limit:
        return _Solved(called, Verdict.UNKNOWN, (str(limit),), None)


def _playable(
    solved: Iterable[_Solved], left_out: LeftOut, progress: Callable[[int], None]
) -> Iterator[Entry]:
    # Scores are kept by id, so a page could not tell a puzzle from its repeat.
    first_with: dict[str, str] = {}
    for done, (called, verdict, notes, entry) in enumerate(solved, 1):
        if entry is None:
            left_out(verdict, f"left out {called}: {'; '.join([verdict.value, *notes])}")
        elif entry["id"] in first_with:
            left_out(None, f"left out {called}: it repeats {first_with[entry['id']]}")
        else:
            first_with[entry["id"]] = called
            yield entry
        progress(done)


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

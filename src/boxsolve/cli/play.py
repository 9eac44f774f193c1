"""`boxsolve play`."""

import webbrowser
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from boxsolve.cli.batch import Batch
from boxsolve.cli.console import complain, progress_bar, say, warn
from boxsolve.cli.options import Jobs, MemoryLimit, MissingAtoms, TimeLimit
from boxsolve.core.arguments import page_path
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.games import GAMES, game_named

# Some browsers keep a file's storage under its path, and some cannot read a hidden or a temporary
# folder, so the page that is opened has a fixed name in plain sight.
_DEFAULT_PAGE = Path("boxsolve-play.html")
_DEFAULT_COUNT = 20
# The same puzzles every time, so that a player finds their scores again.
_DEFAULT_SEED = 1
_GENERATED = "With a game's name as INPUT"


def play(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT",
            help="A file, a folder, - for standard input, or a Tatham game ID. "
            "Or nucleus or blackbox, to generate puzzles of each preset.",
            show_default=False,
        ),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"Write the page (.html) here. Default: write {_DEFAULT_PAGE} and open it.",
        ),
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="A title for the page.")] = None,
    count: Annotated[
        int | None,
        Option(
            "--count",
            "-n",
            min=1,
            metavar="N",
            help=f"Puzzles of each preset. Default: {_DEFAULT_COUNT}.",
            rich_help_panel=_GENERATED,
        ),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            metavar="N",
            help=f"Another seed gives other puzzles. Default: {_DEFAULT_SEED}.",
            rich_help_panel=_GENERATED,
        ),
    ] = None,
    atoms: MissingAtoms = None,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
    jobs: Jobs = None,
) -> None:
    """Play-test puzzles in a browser, on one page that works offline.

    The page times each attempt, and downloads the CSV that `grade --times` reads. Only fit puzzles
    go in. The rest are named, and set the exit status as they would for `verify`.
    """
    from boxsolve.play.assembly import assemble
    from boxsolve.play.page import NOTHING_TO_PLAY, judged, page_title, screened

    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    path, title = page_path(output or _DEFAULT_PAGE), page_title(title)
    games = list(dict.fromkeys(filter(None, map(_game_meant, inputs))))
    sources = [source for source in inputs if not _game_meant(source)]
    if not games and (count is not None or seed is not None):
        raise InvalidInput("--count and --seed apply only to `play nucleus` and `play blackbox`")
    if atoms is not None and not sources:
        raise InvalidInput("--atoms is for a box that is read; to choose a count, use `generate`")
    count, seed = count or _DEFAULT_COUNT, _DEFAULT_SEED if seed is None else seed
    batch = Batch(sources, atoms) if sources else None

    with replacing(path) as scratch:
        fit, status = [], 0
        judge = partial(judged, settings=settings)
        candidates = chain(
            *[map(judge, _generated(game, count, seed, time_limit, jobs)) for game in games],
            batch.map_with_place(judge, "solving", jobs) if batch else (),
        )
        for result, objection in screened(candidates):
            status = max(status, result.verdict.exit_status)
            if objection is None:
                fit.append(result)
            else:
                (complain if result.verdict is Verdict.DISAGREEMENT else warn)(objection)
        status = max(status, batch.status if batch else 0)
        if not fit:
            complain(NOTHING_TO_PLAY)
            raise Exit(status or Verdict.INVALID.exit_status)
        scratch.write_text(assemble(fit, title), encoding="utf-8")
    say(f"wrote {counted(len(fit), 'puzzle')} to {harmless(str(path))}")
    if output is None and not webbrowser.open(address := path.resolve().as_uri()):
        say(f"no browser could be started; open {address} in one")
    raise Exit(status)


def _game_meant(word: str) -> str | None:
    """The game that "Black Box" or "nucleus" names. Anything like "./nucleus" is a path."""
    plain = word.lower().replace("-", "").replace(" ", "")
    return plain if plain in GAMES else None


def _generated(
    game: str, count: int, seed: int, time_limit: float, jobs: int | None
) -> Iterator[Puzzle]:
    from boxsolve.api.generate import generate

    if Path(game).exists():
        warn(f"{game} is taken for the game; for the file or folder of that name, write ./{game}")
    for preset in game_named(game).play_page.presets():
        with progress_bar(f"generating {game}, {preset}") as progress:
            pack = generate(
                game,
                preset=preset,
                count=count,
                seed=seed,
                name=preset.capitalize(),
                time_limit=time_limit,
                jobs=jobs,
                progress=progress,
            )
        yield from pack

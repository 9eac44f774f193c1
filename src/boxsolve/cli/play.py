"""`boxsolve play`."""

import webbrowser
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from boxsolve.cli.batch import Batch
from boxsolve.cli.console import complain, progress_bar, say, warn
from boxsolve.cli.flags import reads_puzzles
from boxsolve.cli.options import Jobs, MemoryLimit, TimeLimit
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.play.request import DEFAULT_COUNT, DEFAULT_SEED, PageRequest, game_meant
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed

# Some browsers keep a file's storage under its path, and some cannot read a hidden or a temporary
# folder, so the page that is opened has a fixed name in plain sight.
_DEFAULT_PAGE = Path("boxsolve-play.html")
_GENERATED = "With a game's name as INPUT"


@reads_puzzles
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
    classic: Annotated[
        bool,
        Option(
            "--classic",
            help="Start each box blank: the player fires rays one at a time, for points.",
        ),
    ] = False,
    count: Annotated[
        int | None,
        Option(
            "--count",
            "-n",
            min=1,
            metavar="N",
            help=f"Puzzles of each preset. Default: {DEFAULT_COUNT}.",
            rich_help_panel=_GENERATED,
        ),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            metavar="N",
            help=f"Another seed gives other puzzles. Default: {DEFAULT_SEED}.",
            rich_help_panel=_GENERATED,
        ),
    ] = None,
    assumed: Assumed = NOTHING_ASSUMED,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
    jobs: Jobs = None,
) -> None:
    """Play puzzles in a browser, on one page that works offline.

    The page gives hints, times each attempt, and downloads the CSV that `grade --times` reads.
    `play nucleus` never runs out of boards. Puzzles that are not fit are left out and named, and
    set the exit status as they would for `verify`.
    """
    from boxsolve.jobs.play.page import NOTHING_TO_PLAY, write_page

    path = output or _DEFAULT_PAGE
    games = tuple(dict.fromkeys(filter(None, map(game_meant, inputs))))
    sources = [source for source in inputs if not game_meant(source)]
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    request = PageRequest(games, title, classic, count, seed, settings, jobs)
    if assumed.atoms is not None and not sources:
        raise InvalidInput("--atoms is for a box that is read; to choose a count, use `generate`")
    for game in games:
        if Path(game).exists():
            warn(f"{game} is taken for the game; for the file or folder, write ./{game}")
    batch = Batch(sources, assumed) if sources else None
    statuses = [0]

    def left_out(verdict: Verdict | None, objection: str) -> None:
        statuses.append(verdict.exit_status if verdict else 0)
        (complain if verdict is Verdict.DISAGREEMENT else warn)(objection)

    given = partial(batch.map_with_place, label="solving", jobs=jobs) if batch else None
    page = write_page(request, path, given, left_out, progress_bar)
    status = max(*statuses, batch.status if batch else 0)
    if page is None:
        complain(NOTHING_TO_PLAY)
        raise Exit(status or Verdict.INVALID.exit_status)
    say(f"wrote {counted(page.puzzles, 'puzzle')} to {harmless(str(path))}")
    if output is None and not webbrowser.open(address := path.resolve().as_uri()):
        say(f"no browser could be started; open {address} in one")
    raise Exit(status)

"""`boxsolve play`."""

import webbrowser
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Exit, Option

from boxsolve.cli.console import complain, progress_bar, say, warn
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.stream import Stream
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.play.page import NothingToPlay, PageOptions, game_meant, write_page
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed

# Some browsers keep a file's storage under its path, and some cannot read a hidden or a temporary
# folder, so the page that is opened has a fixed name in plain sight.
_DEFAULT_PAGE = Path("boxsolve-play.html")


@reads_puzzles
@flags_of(PageOptions, classic=False, time_limit=DEFAULT_SECONDS, memory_limit=DEFAULT_GIGABYTES)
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
    assumed: Assumed = NOTHING_ASSUMED,
    **options: Unpack[PageOptions],
) -> None:
    """Play puzzles in a browser, on one page that works offline.

    The page gives hints, times each attempt, and downloads the CSV that `grade --times` reads.
    `play nucleus` never runs out of boards. Puzzles that are not fit are left out and named, and
    set the exit status as they would for `verify`.
    """
    path = output or _DEFAULT_PAGE
    games = list(dict.fromkeys(filter(None, map(game_meant, inputs))))
    sources = [source for source in inputs if not game_meant(source)]
    if assumed.atoms is not None and not sources:
        raise InvalidInput("--atoms is for a box that is read; to choose a count, use `generate`")
    if games and (assumed.variant or assumed.reflection_first):
        flag = "--variant" if assumed.variant else "--reflection-first"
        raise InvalidInput(
            f"`play {games[0]}` makes puzzles under the standard rules only; "
            f"make a pack with `generate {flag}`, and play that"
        )
    for game in games:
        if Path(game).exists():
            warn(f"{game} is taken for the game; for the file or folder, write ./{game}")
    stream = Stream(sources, assumed) if sources else None
    given = list(stream.map_with_place(lambda *placed: placed, "reading")) if stream else []
    statuses = [stream.status if stream else 0]

    def left_out(verdict: Verdict | None, objection: str) -> None:
        statuses.append(verdict.exit_status if verdict else 0)
        (complain if verdict is Verdict.DISAGREEMENT else warn)(objection)

    try:
        with progress_bar("puzzles") as progress:
            page = write_page(games, given, path, left_out, progress, **options)
    except NothingToPlay as error:
        complain(str(error))
        raise Exit(max(statuses) or Verdict.INVALID.exit_status) from None
    wrote = f"wrote {counted(page.puzzles, 'puzzle')} to {harmless(str(path))}"
    say(f"{wrote}; {page.fields_note}" if page.fields_note else wrote)
    if output is None and not webbrowser.open(address := path.resolve().as_uri()):
        say(f"no browser could be started; open {address} in one")
    raise Exit(max(statuses))

"""`boxsolve generate`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from boxsolve.cli import options, pack_output
from boxsolve.cli.console import complain, progress_bar, say, warn
from boxsolve.cli.flags import flags_of
from boxsolve.cli.shapes import own_options, with_flags
from boxsolve.core import shapes as sampling
from boxsolve.core.limits import DEFAULT_SECONDS
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.games import GAMES
from boxsolve.jobs.load import load_all
from boxsolve.workflows.generating import Find
from boxsolve.workflows.pack_making import PackMaker
from boxsolve.workflows.packs import rejections

_REQUIREMENTS = {
    "grade": sampling.Option("easy, medium, hard or expert.", "NAME", str),
    "ramp": sampling.Option("Rise evenly through grades, such as easy-expert.", "GRADES", str),
    "week": sampling.Option("With --from: seven grades with commas, from Monday.", "GRADES", str),
    **own_options(lambda game: game.options.OPTIONS),
    "uniform": sampling.Option("Only draw evenly, and never search, however rare the puzzles."),
    "unchecked": sampling.Option("Write random boards, fit or not."),
}
_GAME_HELP = f"{' or '.join(GAMES)}, or {','.join(GAMES)} to take turns."


@flags_of(sampling.DrawOptions)
@with_flags("requirements", "What every puzzle must be", _REQUIREMENTS, off=False)
def generate(
    game: Annotated[str, Argument(metavar="GAME", help=_GAME_HELP, show_default=False)],
    *,
    count: Annotated[int, Option("--count", "-n", metavar="N", help="How many puzzles.")] = 1,
    output: pack_output.Output = None,
    seed: pack_output.Seed = None,
    name: pack_output.Name = None,
    start: Annotated[
        str | None,
        Option("--from", metavar="DATE", help="Date the puzzles, one a day, such as 2027-01-04."),
    ] = None,
    exclude: Annotated[
        list[Path] | None,
        Option("--exclude", metavar="PACK", help="Keep out these and their twins. Repeatable."),
    ] = None,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    jobs: options.Jobs = None,
    as_json: pack_output.Facts = False,
    requirements: dict[str, Any],
    **shape: Any,
) -> None:
    """Make a pack of puzzles that are proved fit, no two of them twins.

    The same seed gives the same pack, whatever --jobs. If too few puzzles are found, they are kept
    and the exit status is 3.
    """
    maker = PackMaker(
        game,
        count=count,
        seed=seed,
        name=name,
        exclude=load_all(*exclude or []),
        time_limit=time_limit,
        start=start,
        **shape,
        **requirements,
    )
    with pack_output.pack_writer(output, as_json) as writer:
        try:
            with progress_bar("generating") as bar, closing(maker.finds(jobs, bar)) as finds:
                for find in finds:
                    writer.write(find.puzzle, find.facts)
                    if "proved_fewest" in find.facts:
                        say(_rays(find))
        except KeyboardInterrupt:
            say(f"interrupted: {_account(maker, writer.written, output)}")
            raise
    say(_account(maker, writer.written, output))
    if maker.pack.stopped:
        complain(f"found {writer.written:,} of {count:,}: {maker.pack.stopped}")
        raise Exit(Verdict.UNKNOWN.exit_status)
    if not maker.pack.repeatable:
        warn(
            "a limit ended the drawing of spare puzzles, so the ramp had fewer to choose from "
            "and this seed may give another pack; try a longer --time-limit"
        )


def _rays(find: Find) -> str:
    standing = f"not proved the fewest; the lower bound is {find.facts['rays_at_least']}"
    if find.facts["proved_fewest"]:
        standing = "proved the fewest"
    return f"{harmless(find.puzzle.label)}: {counted(find.facts['rays'], 'ray')}, {standing}"


def _account(maker: PackMaker, written: int, output: Path | None) -> str:
    pack = maker.pack
    lines = [f"{pack_output.wrote(written, output)} ({maker.summary})", rejections(pack)]
    if pack.searched:
        some = f"the last {pack.searched:,}" if maker.schedule.is_plain else f"{pack.searched:,}"
        some = "all" if pack.searched >= written else some
        lines.append(f"such puzzles are rare, so {some} came from search and are not an even draw")
    return "\n".join(lines)

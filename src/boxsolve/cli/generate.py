"""`boxsolve generate`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from boxsolve.api.generate import new_run
from boxsolve.cli import options, pack_output
from boxsolve.cli.console import complain, progress_bar, say
from boxsolve.cli.shapes import with_shape_flags
from boxsolve.core.limits import DEFAULT_SECONDS
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named
from boxsolve.workflows.generating import Find, Generation, Requirements
from boxsolve.workflows.packs import rejections
from boxsolve.workflows.sampling import ShapeOptions, shape_of

_ORDER = "What every puzzle must be"


def _switch(flag: str, meaning: str) -> object:
    return Option(flag, help=meaning, rich_help_panel=_ORDER)


@with_shape_flags
def generate(
    game: options.Game,
    *,
    count: Annotated[int, Option("--count", "-n", metavar="N", help="How many puzzles.")] = 1,
    output: pack_output.Output = None,
    seed: pack_output.Seed = None,
    name: pack_output.Name = None,
    exclude: Annotated[
        list[Path] | None,
        Option("--exclude", metavar="PACK", help="Keep out these and their twins. Repeatable."),
    ] = None,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    jobs: options.Jobs = None,
    as_json: pack_output.Facts = False,
    shape: ShapeOptions,
    grade: Annotated[
        str | None,
        Option(
            "--grade", metavar="NAME", help="easy, medium, hard or expert.", rich_help_panel=_ORDER
        ),
    ] = None,
    par: Annotated[
        str | None,
        Option(
            "--par", metavar="P", help="Nucleus: such as 12, 8-15 or 30+.", rich_help_panel=_ORDER
        ),
    ] = None,
    unique_plan: Annotated[bool, _switch("--unique-plan", "Nucleus: one shortest plan.")] = False,
    no_idle: Annotated[
        bool, _switch("--no-idle", "Nucleus: no wall or emitter can go without changing par.")
    ] = False,
    minimal: Annotated[
        bool, _switch("--minimal", "Black Box: unfire ports until every ray left is needed.")
    ] = False,
    fewest: Annotated[
        bool, _switch("--fewest", "Black Box: fire the least number of rays that will do.")
    ] = False,
    uniform: Annotated[
        bool, _switch("--uniform", "Only draw evenly, and never search, however rare the puzzles.")
    ] = False,
) -> None:
    """Make a pack of puzzles that are proved fit, no two of them twins.

    The same seed gives the same pack, whatever --jobs. If the order cannot be filled, the puzzles
    found are kept and the exit status is 3.
    """
    order = Requirements(
        game=game_named(game).name,
        shape=shape_of(game, shape),
        grade=grade,
        par=par,
        unique_plan=unique_plan,
        no_idle=no_idle,
        minimal=minimal,
        fewest=fewest,
        uniform=uniform,
        time_limit=time_limit,
    )
    run = new_run(order, count, seed, name, exclude or [])
    with pack_output.pack_writer(output, as_json) as writer:
        try:
            with progress_bar("generating") as bar, closing(run.finds(jobs, bar)) as finds:
                for find in finds:
                    writer.write(find.puzzle, find.facts)
                    if fewest:
                        say(_rays(find))
        except KeyboardInterrupt:
            say(f"interrupted: {_account(run, writer.written, output)}")
            raise
    say(_account(run, writer.written, output))
    if run.pack.stopped:
        complain(f"found {writer.written:,} of {count:,}: {run.pack.stopped}")
        raise Exit(Verdict.UNKNOWN.exit_status)


def _rays(find: Find) -> str:
    standing = f"not proved the fewest; the lower bound is {find.facts['rays_at_least']}"
    if find.facts["proved_fewest"]:
        standing = "proved the fewest"
    return f"{harmless(find.puzzle.label)}: {counted(find.facts['rays'], 'ray')}, {standing}"


def _account(run: Generation, written: int, output: Path | None) -> str:
    pack = run.pack
    lines = [f"{pack_output.wrote(written, output)} ({run.order.shape.summary}; seed {pack.seed})"]
    lines.append(rejections(pack))
    if pack.searched:
        some = "all" if pack.searched >= written else f"the last {pack.searched:,}"
        lines.append(f"such puzzles are rare, so {some} came from search and are not an even draw")
    return "\n".join(lines)

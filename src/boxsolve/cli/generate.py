"""`boxsolve generate`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from boxsolve.cli import pack_output
from boxsolve.cli.console import complain, progress_bar, say, warn
from boxsolve.cli.flags import flags_of
from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import is_protected
from boxsolve.core.limits import DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.jobs import generate as job

_GAME_HELP = "blackbox or nucleus, or blackbox,nucleus to take turns."
_APPEND_HELP = "Add to the pack of -o without repeats, going on from its last number and date."
_GUESSABLE_SEED = 10**12


@flags_of(job.generate, count=1, time_limit=DEFAULT_SECONDS)
def generate(
    game: Annotated[str, Argument(metavar="GAME", help=_GAME_HELP, show_default=False)],
    *,
    output: pack_output.Output = None,
    append: Annotated[bool, Option("--append", help=_APPEND_HELP)] = False,
    as_json: pack_output.Facts = False,
    **options: Any,
) -> None:
    """Make a pack of puzzles that are proved fit, no two of them twins.

    The same seed gives the same pack, whatever --jobs. If too few puzzles are found, they are kept,
    and the exit status is 3, or 1 where it is proved that there are no more.
    """
    if not pack_output.is_file(output):
        if append:
            raise InvalidInput("--append adds to a file, so name it with -o")
    elif append:
        options["after"] = output if output.is_file() and output.stat().st_size else None
    elif is_protected(output):
        cause = "this is an input, which the output would overwrite; --append adds to a pack"
        raise InvalidInput(cause, str(output))
    generation = job.Generation(game, **options)
    with pack_output.pack_writer(output, as_json, append=append) as writer:
        try:
            with progress_bar("generating") as bar, closing(generation.run(bar)) as made:
                for puzzle, facts in made:
                    writer.write(puzzle, facts)
                    if "proved_fewest" in facts:
                        say(_rays(puzzle, facts))
        except KeyboardInterrupt:
            say(f"interrupted: {_account(generation, writer.written, output, append)}")
            raise
    say(_account(generation, writer.written, output, append))
    pack = generation.pack
    if pack.stopped:
        complain(generation.shortfall)
        raise Exit((Verdict.IMPOSSIBLE if pack.no_more else Verdict.UNKNOWN).exit_status)
    if not pack.repeatable:
        warn(
            "a limit ended the drawing of spare puzzles, so the ramp had fewer to choose from "
            "and this seed may give another pack; try a longer --time-limit"
        )
    if generation.schedule.start and abs(pack.seed) < _GUESSABLE_SEED:
        warn("whoever guesses this seed can make the puzzles to come; to publish, leave --seed out")


def _rays(puzzle: Puzzle, facts: dict[str, Any]) -> str:
    standing = f"not proved the fewest; the lower bound is {facts['rays_at_least']}"
    if facts["proved_fewest"]:
        standing = "proved the fewest"
    return f"{harmless(puzzle.label)}: {counted(facts['rays'], 'ray')}, {standing}"


def _account(generation: job.Generation, written: int, output: Path | None, append: bool) -> str:
    pack = generation.pack
    wrote = pack_output.wrote(written, output, "added" if append else "wrote")
    lines = [f"{wrote} ({generation.summary})", pack.rejections()]
    if pack.searched:
        some = f"{'the last ' * generation.schedule.is_plain}{pack.searched:,}"
        some = "all" if pack.searched >= written else some
        lines.append(f"{some} came from search or design, and are not an even draw")
    return "\n".join(lines)

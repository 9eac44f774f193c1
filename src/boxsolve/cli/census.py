"""`boxsolve census`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from boxsolve.cli import pack_output
from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.options import Game, Json
from boxsolve.cli.shapes import with_shape_flags
from boxsolve.core.census import DEFAULT_EXAMPLES
from boxsolve.core.limits import DEFAULT_GIGABYTES
from boxsolve.core.shapes import ShapeOptions
from boxsolve.games import game_named
from boxsolve.jobs import census as api
from boxsolve.reading.json_text import json_line


@with_shape_flags
def census(
    game: Game,
    *,
    shape: ShapeOptions,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PACK",
            help="Write the largest classes, or the boards of greatest par, as a pack.",
        ),
    ] = None,
    examples: Annotated[
        int, Option("--examples", min=1, metavar="N", help="The most puzzles in that pack.")
    ] = DEFAULT_EXAMPLES,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, metavar="N", help="Cores to use. Default: all.")
    ] = None,
    memory_limit: Annotated[
        float, Option("--memory-limit", metavar="GB", help="Memory for the whole census.")
    ] = DEFAULT_GIGABYTES,
    force: Annotated[
        bool, Option("--force", help="Go ahead even if it would take more than a day.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Count every puzzle of one shape, exactly.

    Black Box: how many layouts there are, and how many share their table with no other. Nucleus:
    how many boards have each par.
    """
    with pack_output.pack_writer(output, print_facts=False) as pack:
        with progress_bar(game_named(game).census.NOUN) as progress:
            found = api.census(
                game,
                examples=examples if output else 0,
                jobs=jobs,
                memory_limit=memory_limit,
                force=force,
                progress=progress,
                **shape,
            )
        emit(json_line(found.to_json()) if as_json else game_named(game).census.describe(found))
        for puzzle in found.examples:
            pack.write(puzzle, {})
    if output:
        say(pack_output.wrote(pack.written, output))

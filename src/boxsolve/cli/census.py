"""`boxsolve census`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from boxsolve.api import census as api
from boxsolve.api.writing import save
from boxsolve.cli.console import emit, json_line, progress_bar, say
from boxsolve.cli.options import Game, Json
from boxsolve.core.census import CENSUS, DEFAULT_EXAMPLES
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES
from boxsolve.core.terminal import counted, harmless


def census(
    game: Game,
    preset: Annotated[
        str | None, Option("--preset", metavar="NAME", help="A usual shape, such as small.")
    ] = None,
    size: Annotated[
        str | None, Option("--size", metavar="RxC", help="Rows and columns, such as 8x8.")
    ] = None,
    atoms: Annotated[
        str | None, Option("--atoms", metavar="K", help="Black Box: atoms, such as 5 or 3-6.")
    ] = None,
    walls: Annotated[int | None, Option("--walls", metavar="N", help="Nucleus: walls.")] = None,
    particles: Annotated[
        int | None,
        Option("--particles", metavar="N", help="Nucleus: particles, and as many rings."),
    ] = None,
    emitters: Annotated[
        int | None, Option("--emitters", metavar="N", help="Nucleus: emitters.")
    ] = None,
    emitters_block: Annotated[
        bool | None,
        Option("--emitters-block/--no-emitters-block", help="Nucleus: emitters stop particles."),
    ] = None,
    vacated_cells_free: Annotated[
        bool | None,
        Option(
            "--vacated-cells-free/--no-vacated-cells-free",
            help="Nucleus: a particle may enter a cell that another left in the same pulse.",
        ),
    ] = None,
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
    # The pack's place is claimed first, so that a bad path does not cost a long count.
    with nullcontext() if output is None else replacing(output) as pack:
        with progress_bar(CENSUS.of(game).NOUN) as progress:
            found = api.census(
                game,
                preset=preset,
                size=size,
                atoms=atoms,
                walls=walls,
                particles=particles,
                emitters=emitters,
                emitters_block=emitters_block,
                vacated_cells_free=vacated_cells_free,
                examples=examples if pack else 0,
                jobs=jobs,
                memory_limit=memory_limit,
                force=force,
                progress=progress,
            )
        emit(json_line(found.to_json()) if as_json else CENSUS.of(game).describe(found))
        if pack:
            save(found.examples, pack)
    if output:
        say(f"wrote {counted(len(found.examples), 'puzzle')} to {harmless(str(output))}")

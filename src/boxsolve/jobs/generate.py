"""`generate`."""

import os
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Unpack

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import DEFAULT_SECONDS, Progress, no_progress
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.shapes import DrawOptions
from boxsolve.jobs.load import load_all
from boxsolve.reading.sources import Source
from boxsolve.workflows.pack_making import PackMaker
from boxsolve.workflows.packs import Pack, Shortfall, rejections
from boxsolve.workflows.schedule import Names

Catalogue = Source | Puzzle | Iterable[Source | Puzzle]


def generate(
    game: Names,
    *,
    count: int = 1,
    seed: int | None = None,
    grade: str | None = None,
    ramp: Names | None = None,
    week: Names | None = None,
    start: date | str | None = None,
    unique_plan: bool = False,
    no_idle: bool = False,
    minimal: bool = False,
    fewest: bool = False,
    uniform: bool = False,
    unchecked: bool = False,
    exclude: Catalogue = (),
    name: str | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    jobs: int | None = 1,
    progress: Progress = no_progress,
    **shape: Unpack[DrawOptions],
) -> Pack:
    """Make `count` puzzles that are proved fit, no two of them twins.

    Several games take turns. `ramp`, such as "easy-expert", makes the scores rise. `start` dates
    the puzzles, one a day, and `week` lists seven grades from Monday. `exclude` takes puzzles or
    files of them. The same seed gives the same pack, whatever `jobs`. Finding too few puzzles
    raises `Shortfall`, whose `pack` holds what was found.

    >>> [chamber.par for chamber in generate("nucleus", preset="small", par=7, count=2)]
    [7, 7]
    """
    maker = PackMaker(
        game,
        count=count,
        seed=seed,
        name=name,
        exclude=_catalogue(exclude),
        time_limit=time_limit,
        grade=grade,
        ramp=ramp,
        week=week,
        start=start,
        uniform=uniform,
        unchecked=unchecked,
        unique_plan=unique_plan,
        no_idle=no_idle,
        minimal=minimal,
        fewest=fewest,
        **shape,
    )
    pack = maker.pack
    for find in maker.finds(jobs, progress):
        pack.puzzles.append(find.puzzle)
        pack.facts.append(find.facts)
    if pack.stopped:
        found = f"found {len(pack):,} of {count:,}"
        raise Shortfall(f"{found}: {pack.stopped}; {rejections(pack)}", pack)
    return pack


def _catalogue(exclude: Catalogue) -> Iterator[Puzzle]:
    entries = [exclude] if isinstance(exclude, str | os.PathLike | Puzzle) else exclude
    if not isinstance(entries, Iterable):
        raise InvalidInput(f"exclude takes puzzles or files of them, not {quoted(exclude)}")
    for entry in entries:
        if isinstance(entry, str | os.PathLike):
            yield from load_all(entry)
        else:
            yield require_puzzle(entry)

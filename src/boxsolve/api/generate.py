"""`generate` and `hardest`."""

import os
import secrets
from collections.abc import Iterable, Iterator
from typing import Unpack

from boxsolve.api.load import load_all
from boxsolve.core.errors import InvalidInput, LimitReached, not_one_of, quoted
from boxsolve.core.limits import DEFAULT_SECONDS, Progress, no_progress, positive_limit
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.validation import puzzle_name, whole_number
from boxsolve.formats.sources import Source
from boxsolve.games import game_named
from boxsolve.workflows.generating import Generation, Requirements
from boxsolve.workflows.packs import Pack, Shortfall, rejections
from boxsolve.workflows.record_search import Hunt
from boxsolve.workflows.sampling import ShapeOptions, Span, shape_of

DEFAULT_RECORDS = 10
DEFAULT_HUNT_SECONDS = 30.0

Catalogue = Source | Puzzle | Iterable[Source | Puzzle]


def generate(
    game: str,
    *,
    count: int = 1,
    seed: int | None = None,
    grade: str | None = None,
    par: Span | None = None,
    unique_plan: bool = False,
    no_idle: bool = False,
    minimal: bool = False,
    fewest: bool = False,
    uniform: bool = False,
    exclude: Catalogue = (),
    name: str | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    jobs: int | None = 1,
    progress: Progress = no_progress,
    **shape: Unpack[ShapeOptions],
) -> Pack:
    """Make `count` puzzles that are proved fit, no two of them twins.

    The same seed gives the same pack, whatever `jobs`. `exclude` takes puzzles or files of them.
    An order that cannot be filled raises `Shortfall`, whose `pack` holds what was found.

    >>> [chamber.par for chamber in generate("nucleus", preset="small", par=7, count=2)]
    [7, 7]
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
    run = new_run(order, count, seed, name, exclude)
    for find in run.finds(jobs, progress):
        run.pack.puzzles.append(find.puzzle)
        run.pack.facts.append(find.facts)
    if run.pack.stopped:
        found = f"found {len(run.pack):,} of {count:,}"
        raise Shortfall(f"{found}: {run.pack.stopped}; {rejections(run.pack)}", run.pack)
    return run.pack


def hardest(
    game: str,
    *,
    by: str | None = None,
    count: int = DEFAULT_RECORDS,
    seed: int | None = None,
    steps: int | None = None,
    time_limit: float | None = None,
    name: str | None = None,
    jobs: int | None = 1,
    progress: Progress = no_progress,
    **shape: Unpack[ShapeOptions],
) -> Pack:
    """Search for records in "par" or "score", and return at most `count`, hardest first.

    It ends at `steps` or `time_limit`, or with neither after 30 seconds. The pack's `seed` and
    `tried`, given as `seed` and `steps`, repeat the search.

    >>> hardest("nucleus", preset="small", steps=5000, seed=1)[0].par > 20
    True
    """
    name = puzzle_name(name)
    hunt = new_hunt(game, shape, by, count, seed)
    hunt.run(*hunt_limits(steps, time_limit), jobs, progress)
    return records_of(hunt, name)


def new_run(
    order: Requirements, count: int, seed: int | None, name: str | None, exclude: Catalogue
) -> Generation:
    """A run that has not begun, with its arguments checked."""
    count = whole_number(count, "the number of puzzles", 1)
    return Generation(order, count, _seed(seed), puzzle_name(name), _catalogue(exclude))


def new_hunt(game: str, shape: ShapeOptions, by: str | None, count: int, seed: int | None) -> Hunt:
    """A search that has not begun, with its arguments checked."""
    game, checked = game_named(game).name, shape_of(game, shape)
    count, seed = whole_number(count, "the number of puzzles", 1), _seed(seed)
    measures = game_named(game).options.MEASURES
    if by is not None and by not in measures:
        raise not_one_of(f"{game} measure", by, measures)
    return Hunt(game, checked, by or measures[0], count, seed)


def hunt_limits(steps: int | None, time_limit: float | None) -> tuple[int | None, float | None]:
    """The steps and seconds that a search may take. None is no limit."""
    if steps is not None:
        steps = whole_number(steps, "the number of steps", 1, 10**18)
    elif time_limit is None:
        time_limit = DEFAULT_HUNT_SECONDS
    seconds = positive_limit(time_limit, "the time limit")
    return steps, None if seconds == float("inf") else seconds


def records_of(hunt: Hunt, name: str | None) -> Pack:
    """What a search found. Finding nothing is a limit reached."""
    pack = hunt.pack(name)
    if not pack:
        raise LimitReached(f"no fit puzzle was found in {pack.tried:,} steps")
    return pack


def _seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbelow(10**9)
    return whole_number(seed, "the seed", -(2**64), 2**64)


def _catalogue(exclude: Catalogue) -> Iterator[Puzzle]:
    entries = [exclude] if isinstance(exclude, str | os.PathLike | Puzzle) else exclude
    if not isinstance(entries, Iterable):
        raise InvalidInput(f"exclude takes puzzles or files of them, not {quoted(exclude)}")
    for entry in entries:
        if isinstance(entry, str | os.PathLike):
            yield from load_all(entry)
        else:
            yield require_puzzle(entry)

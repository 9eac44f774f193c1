"""`solve`, `verify` and `check`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypedDict, Unpack, overload

from boxsolve.core.arguments import one_or_many
from boxsolve.core.cells import Cell
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Check, Result
from boxsolve.core.validation import listed
from boxsolve.core.workers import parallel_map
from boxsolve.games import game_named
from boxsolve.workflows.judging import engine_for, solve_with, verify_with
from boxsolve.workflows.modelling import encoding_named

if TYPE_CHECKING:
    from boxsolve.blackbox.puzzle import Box
    from boxsolve.blackbox.results import BoxCheck, BoxResult
    from boxsolve.nucleus.puzzle import Chamber
    from boxsolve.nucleus.results import ChamberCheck, ChamberResult


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keywords."""

    time_limit: float | None
    memory_limit: float | None
    limit: int | None
    count_plans: bool
    max_pulses: int
    encoding: str
    parameters: Mapping[str, object]
    seed: int | None
    log: bool


Engines = str | Iterable[str]


@overload
def solve(puzzle: "Box", *, engine: str = ..., **options: Unpack[Options]) -> "BoxResult": ...
@overload
def solve(
    puzzle: "Chamber", *, engine: str = ..., **options: Unpack[Options]
) -> "ChamberResult": ...
@overload
def solve(puzzle: Puzzle, *, engine: str = ..., **options: Unpack[Options]) -> Result: ...
def solve(puzzle: Puzzle, *, engine: str = "auto", **options: Unpack[Options]) -> Result:
    """Answer a puzzle on one engine. The keywords are the fields of `Settings`.

    >>> from boxsolve import Box
    >>> solve(Box.from_atoms(3, 3, [(1, 2)]), engine="reference").solutions
    (((1, 2),),)
    """
    settings = settings_from(options, "engine")
    return solve_with(require_puzzle(puzzle), engine_for(engine, settings), settings)


@overload
def verify(puzzle: "Box", *, engines: Engines = ..., **options: Unpack[Options]) -> "BoxResult": ...
@overload
def verify(
    puzzle: "Chamber", *, engines: Engines = ..., **options: Unpack[Options]
) -> "ChamberResult": ...
@overload
def verify(puzzle: Puzzle, *, engines: Engines = ..., **options: Unpack[Options]) -> Result: ...
def verify(puzzle: Puzzle, *, engines: Engines = (), **options: Unpack[Options]) -> Result:
    """Prove a puzzle fit to publish, or show why it is not.

    By default it seeks two implementations of the rules that agree, and `independent` says whether
    it found them. With `engines`, those run and no others.
    """
    return verify_with(require_puzzle(puzzle), _names(engines), _verifying(options))


def solve_all(
    puzzles: Iterable[Puzzle],
    *,
    engine: str = "auto",
    jobs: int | None = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`solve` each puzzle, in order, on `jobs` processes. None is one for each core."""
    settings = settings_from(options, "engine")
    work = partial(solve_with, engine=engine_for(engine, settings), settings=settings)
    return parallel_map(work, one_or_many(puzzles), jobs)


def verify_all(
    puzzles: Iterable[Puzzle],
    *,
    engines: Engines = (),
    jobs: int | None = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`verify` each puzzle, in order, on `jobs` processes. None is one for each core."""
    work = partial(verify_with, engines=_names(engines), settings=_verifying(options), in_pack=True)
    return parallel_map(work, one_or_many(puzzles), jobs)


@overload
def check(
    puzzle: "Box", answer: str | Iterable[Cell], **options: Unpack[Options]
) -> "BoxCheck": ...
@overload
def check(puzzle: "Chamber", answer: str, **options: Unpack[Options]) -> "ChamberCheck": ...
@overload
def check(puzzle: Puzzle, answer: str | Iterable[Cell], **options: Unpack[Options]) -> Check: ...
def check(puzzle: Puzzle, answer: str | Iterable[Cell], **options: Unpack[Options]) -> Check:
    """Judge a player's answer: cells such as "r1c1 r2c4" for a box, "DDDCB" for a chamber."""
    return game_named(require_puzzle(puzzle).game).judge.check(
        puzzle, answer, settings_from(options)
    )


def settings_from(options: Options, *other_keywords: str) -> Settings:
    """Settings from keywords, of which a misspelt one is refused with the nearest right one."""
    for keyword in options.keys() - Options.__optional_keys__:
        raise not_one_of("keyword", keyword, [*Options.__annotations__, *other_keywords])
    settings = Settings(**options)
    encoding_named(None, settings.encoding)
    return settings


def _names(engines: Engines) -> tuple[str, ...]:
    return (engines,) if isinstance(engines, str) else listed(engines, "engines")


def _verifying(options: Options) -> Settings:
    if "limit" in options:
        raise InvalidInput("verify always looks for two solutions; solve takes a limit")
    return settings_from(options, "engines")

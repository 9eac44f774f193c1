"""`verify` and `verify_all`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated, Unpack, cast, overload

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.arguments import one_or_many
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.options import Flag, Jobs
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.validation import listed
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult

Engines = Annotated[
    str | Iterable[str],
    Flag(
        "Use only this engine: cpsat, sat, search or reference. Repeatable.",
        "NAME",
        ("--engine",),
        kind=list[str] | None,
    ),
]


@overload
def verify(puzzle: Box, *, engines: Engines = ..., **options: Unpack[Options]) -> BoxResult: ...
@overload
def verify(
    puzzle: Chamber, *, engines: Engines = ..., **options: Unpack[Options]
) -> ChamberResult: ...
@overload
def verify(puzzle: Puzzle, *, engines: Engines = ..., **options: Unpack[Options]) -> Result: ...
def verify(puzzle: Puzzle, *, engines: Engines = (), **options: Unpack[Options]) -> Result:
    """Prove a puzzle fit to publish, or show why it is not.

    By default it seeks two implementations of the rules that agree, and `independent` says whether
    it found them. With `engines`, those run and no others.
    """
    return verify_with(puzzle, _names(engines), _verifying(options))


def verify_all(
    puzzles: Iterable[Puzzle],
    *,
    engines: Engines = (),
    jobs: Jobs = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`verify` each puzzle, in order, on `jobs` processes. None is one for each core."""
    work = partial(verify_with, engines=_names(engines), settings=_verifying(options), in_pack=True)
    return parallel_map(work, one_or_many(puzzles), jobs)


def verify_with(
    puzzle: Puzzle, engines: Sequence[str], settings: Settings, in_pack: bool = False
) -> Result:
    """One puzzle's verdict, by its game's policy. Every way to `verify` comes through here."""
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.verify import verify as verify_box

        return verify_box(puzzle, settings, engines)
    from boxsolve.nucleus.verify import verify as verify_chamber

    return verify_chamber(cast(Chamber, require_puzzle(puzzle)), settings, engines, in_pack)


def _names(engines: Engines) -> tuple[str, ...]:
    return (engines,) if isinstance(engines, str) else listed(engines, "engines")


def _verifying(options: Options) -> Settings:
    if "limit" in options:
        raise InvalidInput("verify always looks for two solutions; solve takes a limit")
    return settings_from(options, "engines")

"""`census`."""

from typing import TYPE_CHECKING, Literal, Unpack, overload

from boxsolve.core.census import (
    DEFAULT_EXAMPLES,
    MOST_EXAMPLES,
    Census,
    CensusOptions,
    CensusTaker,
    large_number,
)
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import DEFAULT_GIGABYTES, GIGABYTE, Progress, no_progress, positive_limit
from boxsolve.core.shapes import Shape, ShapeOptions, whole_shape_of
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.core.workers import job_count
from boxsolve.games import game_named

if TYPE_CHECKING:
    from boxsolve.blackbox.census.space import BoxCensus
    from boxsolve.nucleus.census.space import ChamberCensus

_NANOSECONDS_A_DAY = 24 * 60 * 60 * 10**9
_SAMPLE_INSTEAD = "sample random boards with `boxsolve run` instead"


@overload
def census(
    game: Literal["blackbox"],
    *,
    examples: int = ...,
    jobs: int | None = ...,
    memory_limit: float | None = ...,
    force: bool = ...,
    progress: Progress = ...,
    **shape: Unpack[ShapeOptions],
) -> "BoxCensus": ...
@overload
def census(
    game: Literal["nucleus"],
    *,
    examples: int = ...,
    jobs: int | None = ...,
    memory_limit: float | None = ...,
    force: bool = ...,
    progress: Progress = ...,
    **shape: Unpack[ShapeOptions],
) -> "ChamberCensus": ...
@overload
def census(
    game: str,
    *,
    examples: int = ...,
    jobs: int | None = ...,
    memory_limit: float | None = ...,
    force: bool = ...,
    progress: Progress = ...,
    **shape: Unpack[ShapeOptions],
) -> Census: ...
def census(
    game: str,
    *,
    examples: int = DEFAULT_EXAMPLES,
    jobs: int | None = 1,
    memory_limit: float | None = DEFAULT_GIGABYTES,
    force: bool = False,
    progress: Progress = no_progress,
    **shape: Unpack[ShapeOptions],
) -> Census:
    """Count every puzzle of one shape, exactly, on `jobs` cores. None is all of them.

    The result does not depend on `jobs`, or on `memory_limit`, which is in gigabytes for the whole
    census. One that would take more than a day is refused, unless `force` is set.

    >>> found = census("blackbox", size="4x4", atoms=3)
    >>> found.layouts, found.tables, found.unique
    (560, 556, 552)
    """
    taker = game_named(game).census
    checked = whole_shape_of(game, shape)
    request = CensusOptions(
        examples=whole_number(examples, "the number of examples", 0, MOST_EXAMPLES),
        jobs=job_count(jobs),
        memory=positive_limit(memory_limit, "the memory limit") * GIGABYTE,
        progress=progress,
    )
    _refuse_if_too_large(taker, checked, request, force)
    return taker.take(checked, request)


def _refuse_if_too_large(
    taker: CensusTaker, shape: Shape, request: CensusOptions, force: bool
) -> None:
    population = taker.population(shape)
    size = f"{shape.summary} has {large_number(population)} {taker.NOUN}"
    if population > taker.MOST:
        limit = f"past the limit of {large_number(taker.MOST)} for a census, even with --force"
        raise InvalidInput(f"{size}, {limit}; {_SAMPLE_INSTEAD}")
    cores = min(request.jobs, job_count(None))
    days = taker.nanoseconds(shape, request.memory) / cores / _NANOSECONDS_A_DAY
    if days > 1 and not force:
        time = counted(round(days), "day") if days < 730 else counted(round(days / 365), "year")
        raise InvalidInput(
            f"{size}, and counting them would take about {time} on {counted(cores, 'core')} with "
            f"{request.memory / GIGABYTE:g} GB; {_SAMPLE_INSTEAD}, or go ahead with --force"
        )

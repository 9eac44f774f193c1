"""`census`: counting every puzzle of one shape."""

from typing import Annotated, Any, Literal, Unpack, overload

from boxsolve.blackbox.census import space as boxes
from boxsolve.blackbox.census.space import BoxCensus
from boxsolve.blackbox.shapes import Shape as BoxShape
from boxsolve.core.census import Census, CensusOptions, Workload, large_number
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import DEFAULT_GIGABYTES, GIGABYTE, Progress, no_progress, positive_limit
from boxsolve.core.options import Flag
from boxsolve.core.shapes import Shape, ShapeOptions
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.core.workers import job_count
from boxsolve.games import whole_shape_of
from boxsolve.nucleus.census import space as chambers
from boxsolve.nucleus.census.space import ChamberCensus
from boxsolve.nucleus.shapes import Shape as ChamberShape

_MOST_EXAMPLES = 10_000
_NANOSECONDS_A_DAY = 24 * 60 * 60 * 10**9
_SAMPLE_INSTEAD = "sample random boards with `boxsolve run` instead"


@overload
def census(game: Literal["blackbox"], **options: Any) -> BoxCensus: ...
@overload
def census(game: Literal["nucleus"], **options: Any) -> ChamberCensus: ...
@overload
def census(game: str, **options: Any) -> Census: ...
def census(  # type: ignore[misc]  # the overloads only give the class of the result
    game: str,
    *,
    examples: Annotated[int, Flag("The most puzzles in the pack that -o writes.", "N")] = 10,
    jobs: Annotated[int | None, Flag("Cores to use. Default: all.", "N", ("--jobs", "-j"))] = 1,
    memory_limit: Annotated[
        float | None, Flag("Memory for the whole census.", "GB")
    ] = DEFAULT_GIGABYTES,
    force: Annotated[bool, Flag("Go ahead even if it would take more than a day.")] = False,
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
    checked = whole_shape_of(game, shape)
    request = CensusOptions(
        examples=whole_number(examples, "the number of examples", 0, _MOST_EXAMPLES),
        jobs=job_count(jobs),
        memory=positive_limit(memory_limit, "the memory limit") * GIGABYTE,
        progress=progress,
    )
    # The kernels are loaded only after the refusals, which are then quick.
    if isinstance(checked, BoxShape):
        if checked.rules.reflection_first:
            raise InvalidInput("a census counts by the standard rules, and not reflection_first")
        _refuse_if_too_large(checked, boxes.workload(checked, request.memory), request, force)
        from boxsolve.blackbox.census.counting import count_layouts

        return count_layouts(checked, request)
    assert isinstance(checked, ChamberShape)
    if checked.rules.variant is not None:
        variant = f"the variant {checked.rules.variant!r}"
        raise InvalidInput(f"a census cannot count under {variant}; {_SAMPLE_INSTEAD}")
    _refuse_if_too_large(checked, chambers.workload(checked), request, force)
    from boxsolve.nucleus.census.counting import count_boards

    return count_boards(checked, request)


def _refuse_if_too_large(shape: Shape, work: Workload, request: CensusOptions, force: bool) -> None:
    size = f"{shape.summary} has {large_number(work.population)} {work.noun}"
    if work.population > work.most:
        limit = f"past the limit of {large_number(work.most)} for a census, even with --force"
        raise InvalidInput(f"{size}, {limit}; {_SAMPLE_INSTEAD}")
    cores = min(request.jobs, job_count(None))
    days = work.nanoseconds() / cores / _NANOSECONDS_A_DAY
    if days > 1 and not force:
        time = counted(round(days), "day") if days < 730 else counted(round(days / 365), "year")
        raise InvalidInput(
            f"{size}, and counting them would take about {time} on {counted(cores, 'core')} with "
            f"{request.memory / GIGABYTE:g} GB; {_SAMPLE_INSTEAD}, or go ahead with --force"
        )

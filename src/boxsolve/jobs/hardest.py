"""`hardest`."""

from typing import Unpack

from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.shapes import ShapeOptions
from boxsolve.workflows.packs import Pack
from boxsolve.workflows.record_search import DEFAULT_RECORDS, RecordSearch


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
    search = RecordSearch(
        game, shape, by=by, count=count, seed=seed, steps=steps, time_limit=time_limit, name=name
    )
    search.run(jobs, progress)
    return search.pack()

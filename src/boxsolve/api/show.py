"""`draw`, and the page that `explain` writes."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from boxsolve.core.arguments import one_or_many, page_path
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning
from boxsolve.core.explaining import Explanation
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Progress, no_progress
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.workers import parallel_map
from boxsolve.drawing.picture import Entry
from boxsolve.workflows.printing import Design, format_of, prepare, publish


def draw(
    puzzles: Puzzle | Iterable[Puzzle],
    path: str | os.PathLike[str] | None = None,
    *,
    solution: bool | None = None,
    grades: bool | None = None,
    check: bool = True,
    title: str | None = None,
    order: str = "given",
    paper: str | None = None,
    per_page: int | None = None,
    jobs: int | None = 1,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
    progress: Progress = no_progress,
) -> str | None:
    """Draw puzzles as one picture (.svg, .png) or as a book (.pdf).

    With no path, return the SVG text, which a notebook shows as a picture. By default a book has
    answers and grades, and a picture has neither. `order` is "given" or "difficulty"; `paper` is
    "a4" or "letter"; `per_page` is 1, 2, 4, 6, 9 or 12.

    Unless `check` is off, every puzzle is solved first. One that is not fit is stamped as such, and
    raises an `InputWarning`.

    >>> from boxsolve import Box
    >>> draw(Box.from_atoms(3, 3, [(1, 2)]), check=False)[:4]
    '<svg'
    """
    design = Design(
        suffix=".svg" if path is None else format_of(path),
        solution=solution,
        grades=grades,
        check=check,
        title=title,
        order=order,
        paper=paper,
        per_page=per_page,
    )
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    chosen = []
    for puzzle in one_or_many(puzzles):
        chosen.append(puzzle)
        design.require_room(len(chosen))

    def prepared() -> Iterator[Entry]:
        work = partial(prepare, design=design, settings=settings)
        with closing(parallel_map(work, chosen, jobs)) as entries:
            for done, entry in enumerate(entries, 1):
                progress(done, len(chosen))
                yield entry

    return publish(prepared(), design, path, lambda text: warnings.warn(text, InputWarning, 4))


def write_walkthrough(explanation: Explanation, path: str | os.PathLike[str]) -> None:
    """Write an explanation as one self-contained page, with a picture for each step."""
    from boxsolve.drawing.walkthrough import walkthrough

    with replacing(page_path(path)) as scratch:
        scratch.write_text(walkthrough(explanation), encoding="utf-8")

"""`draw`, and the page that `explain` writes."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from boxsolve.core.arguments import one_or_many
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Progress, no_progress
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.workers import parallel_map
from boxsolve.drawing.picture import Entry
from boxsolve.workflows.printing import Design, prepare, publish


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
    gutter: str | None = None,
    ink: str | None = None,
    large_print: bool = False,
    author: str | None = None,
    front_matter: str | os.PathLike[str] | None = None,
    hints: bool | None = None,
    jobs: int | None = 1,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
    progress: Progress = no_progress,
) -> str | None:
    """Draw puzzles as one picture (.svg, .png) or as a book (.pdf).

    With no path, return the SVG text, which a notebook shows as a picture. A path with `{id}` or
    `{number}` in it gives each puzzle a file. By default a book has answers, hints and grades, and
    a picture has none. `order` is "given" or "difficulty".

    For a book, `paper` is "a4", "a5", "letter", "legal" or a size such as "6x9in"; `gutter` is a
    length such as "0.25in"; `ink` is "colour" or "black"; `per_page` is 1, 2, 4, 6, 9 or 12; and
    `front_matter` names a text file.

    Unless `check` is off, every puzzle is solved first. One that is not fit is stamped as such, and
    raises an `InputWarning`.

    >>> from boxsolve import Box
    >>> draw(Box.from_atoms(3, 3, [(1, 2)]), check=False)[:4]
    '<svg'
    """
    design = Design(
        path=path,
        solution=solution,
        grades=grades,
        check=check,
        title=title,
        order=order,
        paper=paper,
        per_page=per_page,
        gutter=gutter,
        ink=ink,
        large_print=large_print,
        author=author,
        front_matter=front_matter,
        hints=hints,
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

    return publish(prepared(), design, partial(warnings.warn, category=InputWarning, stacklevel=3))

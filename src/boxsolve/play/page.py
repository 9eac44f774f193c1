"""`play_page`, and the choice of the puzzles that go on a page."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from functools import partial
from typing import NamedTuple

from boxsolve.core.arguments import one_or_many, page_path
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InputWarning, InvalidInput, LimitReached
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Progress, no_progress
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.validation import puzzle_name
from boxsolve.core.verdict import Verdict
from boxsolve.core.workers import parallel_map
from boxsolve.play.assembly import assemble
from boxsolve.workflows.judging import solve_with

NOTHING_TO_PLAY = "there is no fit puzzle to play, so no page was written"


class Candidate(NamedTuple):
    """A puzzle's result, and what a warning would call the puzzle."""

    result: Result
    called: str


def play_page(
    puzzles: Puzzle | Iterable[Puzzle],
    path: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    jobs: int | None = 1,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
    progress: Progress = no_progress,
) -> str | None:
    """Write one self-contained page on which the puzzles can be played. With no path, return it.

    Every puzzle is solved first. One that is not fit, or that repeats an earlier one, is left out
    and named in an `InputWarning`.

    >>> from boxsolve import Box
    >>> play_page(Box.from_atoms(3, 3, [(1, 2)]))[:15]
    '<!doctype html>'
    """
    title = page_title(title)
    work = partial(judged, settings=Settings(time_limit=time_limit, memory_limit=memory_limit))
    given = list(one_or_many(puzzles))
    with nullcontext() if path is None else replacing(page_path(path)) as scratch:
        fit, out_of_reach = [], False
        with closing(parallel_map(work, given, jobs)) as candidates:
            for done, (result, objection) in enumerate(screened(candidates), 1):
                if result.verdict is Verdict.DISAGREEMENT:
                    raise Disagreement(objection)
                out_of_reach |= result.verdict is Verdict.UNKNOWN
                if objection:
                    warnings.warn(objection, InputWarning, stacklevel=2)
                else:
                    fit.append(result)
                progress(done, len(given))
        if not fit:
            raise (LimitReached if out_of_reach else InvalidInput)(NOTHING_TO_PLAY)
        page = assemble(fit, title)
        if scratch is None:
            return page
        scratch.write_text(page, encoding="utf-8")
    return None


def judged(puzzle: Puzzle, place: str | None = None, *, settings: Settings) -> Candidate:
    """The verdict and answer that the page relies on, replayed on the simulator."""
    return Candidate(solve_with(puzzle, "auto", settings), puzzle.name or place or puzzle.id)


def screened(candidates: Iterable[Candidate]) -> Iterator[tuple[Result, str | None]]:
    """Each result, with a sentence that says why its puzzle is left out, if it is."""
    # Scores are kept by id, so a page could not tell a puzzle from its repeat.
    first_with: dict[str, str] = {}
    for result, called in candidates:
        puzzle, cause = result.puzzle, None
        if not result.verdict.fit:
            cause = "; ".join([result.verdict.value, *result.notes])
        elif puzzle.id in first_with:
            cause = f"it repeats {first_with[puzzle.id]}"
        else:
            first_with[puzzle.id] = called
        yield result, cause and f"left out {called}: {cause}"


def page_title(title: object) -> str | None:
    """A title is any text that could be a puzzle's name."""
    try:
        return puzzle_name(title)
    except InvalidInput as error:
        raise error.within("the title") from None

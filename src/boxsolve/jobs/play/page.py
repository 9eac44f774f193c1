"""`play_page`, and the one way from puzzles to a page, which the `play` command takes too."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple

from boxsolve.core.arguments import one_or_many, page_path
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InputWarning, InvalidInput, LimitReached
from boxsolve.core.files import replacing
from boxsolve.core.judging import solve_with
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Progress, no_progress
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.core.workers import parallel_map
from boxsolve.games import game_named
from boxsolve.jobs.play.assembly import Entry, assemble
from boxsolve.jobs.play.request import DEFAULT_COUNT, PageRequest, game_meant

NOTHING_TO_PLAY = "there is no fit puzzle to play, so no page was written"


class Candidate(NamedTuple):
    """A puzzle that has been solved, and its entry if it can be played."""

    called: str
    verdict: Verdict
    notes: tuple[str, ...]
    entry: Entry | None


class Page(NamedTuple):
    """A page's text, and how many puzzles it holds."""

    text: str
    puzzles: int


Work = Callable[..., Candidate]
"""Takes a puzzle, and perhaps its file and line."""
LeftOut = Callable[[Verdict | None, str], None]
"""Hears why a puzzle does not go in, with the verdict against it. A repeat has none."""
Bars = Callable[[str], AbstractContextManager[Progress]]
"""Opens a progress bar with a label."""


def play_page(
    puzzles: Puzzle | Iterable[Puzzle] | Literal["nucleus", "blackbox"],
    path: str | os.PathLike[str] | None = None,
    *,
    title: str | None = None,
    classic: bool = False,
    count: int | None = None,
    seed: int | None = None,
    jobs: int | None = 1,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
    progress: Progress = no_progress,
) -> str | None:
    """Write one self-contained page on which the puzzles can be played. With no path, return it.

    Every puzzle is solved first. One that is not fit, or that repeats an earlier one, is left out
    and named in an `InputWarning`. A game's name in place of puzzles generates `count` of each
    preset. With `classic`, each box starts blank and the player chooses the rays.

    >>> from boxsolve import Box
    >>> play_page(Box.from_atoms(3, 3, [(1, 2)]))[:15]
    '<!doctype html>'
    """
    game = game_meant(puzzles) if isinstance(puzzles, str) else None
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    request = PageRequest((game,) if game else (), title, classic, count, seed, settings, jobs)
    given = [] if game else list(one_or_many(puzzles))  # type: ignore[arg-type]
    verdicts = set()

    def left_out(verdict: Verdict | None, objection: str) -> None:
        if verdict is Verdict.DISAGREEMENT:
            raise Disagreement(objection)
        verdicts.add(verdict)
        warnings.warn(objection, InputWarning, stacklevel=5)

    solving = partial(_each, given, jobs, progress)
    page = write_page(request, path, solving, left_out, lambda _: nullcontext(progress))
    if page is None:
        raise (LimitReached if Verdict.UNKNOWN in verdicts else InvalidInput)(NOTHING_TO_PLAY)
    return page.text if path is None else None


def write_page(
    request: PageRequest,
    path: str | os.PathLike[str] | None,
    given: Callable[[Work], Iterable[Candidate]] | None,
    left_out: LeftOut,
    bars: Bars,
) -> Page | None:
    """Make the page, and write it if there is a path. With nothing to play, return None.

    `given` does some work on each of the caller's puzzles.
    """
    work = partial(_candidate, classic=request.classic, settings=request.settings)
    recipes: dict[str, object] = {}
    try:
        with nullcontext() if path is None else replacing(page_path(path)) as scratch:
            generated = _generated(request, work, bars, recipes)
            entries = _screened(chain(generated, given(work) if given else ()), left_out)
            if not entries:
                raise _NothingToPlay
            if request.classic and not any(entry["answer"].get("classic") for entry in entries):
                raise InvalidInput("the classic game is Black Box's, and there is no box to play")
            page = Page(assemble(entries, recipes, request.title), len(entries))
            if scratch:
                scratch.write_text(page.text, encoding="utf-8")
    except _NothingToPlay:
        return None
    return page


class _NothingToPlay(Exception):
    """Leaves `replacing` without replacing an earlier page."""


def _candidate(
    puzzle: Puzzle, place: str | None = None, *, classic: bool, settings: Settings
) -> Candidate:
    """The verdict and answer that the page relies on, replayed on the simulator."""
    game, result = game_named(puzzle.game), solve_with(puzzle, "auto", settings)
    called, entry = puzzle.name or place or puzzle.id, None
    try:
        answer = game.play_page.answer(result, classic, settings)
    except LimitReached as limit:
        return Candidate(called, Verdict.UNKNOWN, (f"par was not found: {limit}",), None)
    if answer:
        size, data = game.play_page.size(puzzle), game.json_form.to_json(puzzle)
        entry = {"id": puzzle.id, "size": size, "puzzle": data, "answer": answer}
    return Candidate(called, result.verdict, result.notes, entry)


def _each(
    puzzles: list[Puzzle], jobs: int | None, progress: Progress, work: Work
) -> Iterator[Candidate]:
    with closing(parallel_map(work, puzzles, jobs)) as candidates:
        for done, candidate in enumerate(candidates, 1):
            yield candidate
            progress(done, len(puzzles))


def _generated(
    request: PageRequest, work: Work, bars: Bars, recipes: dict[str, object]
) -> Iterator[Candidate]:
    """Puzzles of each preset of the games named. Their recipes are added to `recipes`."""
    from boxsolve.jobs.generate import generate

    for game in request.games:
        part = game_named(game).play_page
        for preset, name, recipe in part.series():
            with bars(f"generating {game}, {preset}") as progress:
                pack = generate(
                    game,
                    preset=preset,
                    count=DEFAULT_COUNT if request.count is None else request.count,
                    seed=request.generator_seed,
                    name=name,
                    time_limit=request.settings.time_limit,
                    jobs=request.jobs,
                    progress=progress,
                )
            if recipe:
                recipes[part.size(pack[0])] = {"name": name, **recipe}
            with bars(f"solving {game}, {preset}") as progress:
                yield from _each(list(pack), request.jobs, progress, work)


def _screened(candidates: Iterable[Candidate], left_out: LeftOut) -> list[Entry]:
    # Scores are kept by id, so a page could not tell a puzzle from its repeat.
    first_with: dict[str, str] = {}
    entries = []
    for called, verdict, notes, entry in candidates:
        if entry is None:
            left_out(verdict, f"left out {called}: {'; '.join([verdict.value, *notes])}")
        elif entry["id"] in first_with:
            left_out(None, f"left out {called}: it repeats {first_with[entry['id']]}")
        else:
            first_with[entry["id"]] = called
            entries.append(entry)
    return entries

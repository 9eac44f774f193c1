"""`draw`, and the steps from puzzles to a picture or a book."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.files import Destination, in_its_folder, replacing
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.options import Jobs
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.workers import parallel_map
from boxsolve.drawing.fonts import LONGEST_NAME, printable, unprintable
from boxsolve.drawing.images import as_svg, write_image
from boxsolve.drawing.shapes import Drawing
from boxsolve.jobs.book.entry import Entry, solved_entry
from boxsolve.jobs.book.layout import pages_of, title_of
from boxsolve.jobs.book.numbers import record_of
from boxsolve.jobs.book.options import PLACEHOLDER, Edition, ShowOptions
from boxsolve.jobs.book.picture import picture

if TYPE_CHECKING:
    import networkx as nx

_OURS = (
    r"""(?s)<svg xmlns[^>]* role="img" font-family="'DejaVu Sans',Verdana"""
    r"|.PNG.*Software\0boxsolve|%PDF-.*/Creator \(boxsolve\)"
)
"""What shows a picture or a book to be ours."""


def draw(
    puzzles: "Puzzle | Result | Iterable[Puzzle | Result] | nx.DiGraph[Any]",
    path: Destination | None = None,
    *,
    jobs: Jobs = 1,
    progress: Progress = no_progress,
    **options: Unpack[ShowOptions],
) -> str | None:
    """Draw puzzles or results as a picture (.svg, .png) or a book (.pdf), or draw a state graph.

    With no path, return the SVG text, which a notebook shows as a picture. A path with `{id}` or
    `{number}` in it gives each puzzle a file. By default a book has answers, hints and grades, and
    a picture has none, though a result is drawn with its answer. The keywords are the flags of
    `show`, such as `solution=True`, `order="difficulty"` and `paper="6x9in"`.

    Unless `check` is off, every puzzle is solved first. One that is not fit is stamped as such, and
    raises an `InputWarning`.

    >>> from boxsolve import Box
    >>> draw(Box.from_atoms(3, 3, [(1, 2)]), check=False)[:4]
    '<svg'
    """
    edition = Edition(path, options)
    if hasattr(puzzles, "is_multigraph"):  # which spares loading networkx to ask
        return _draw_graph(puzzles, edition, options)
    several = isinstance(puzzles, Iterable) and not isinstance(puzzles, str | bytes | Mapping)
    chosen: list[Puzzle | Result] = []
    for each in puzzles if several and isinstance(puzzles, Iterable) else [puzzles]:
        chosen.append(each if isinstance(each, Result) else require_puzzle(each))
        edition.require_room(len(chosen))

    def prepared() -> Iterator[Entry]:
        with closing(parallel_map(partial(prepare, edition), chosen, jobs)) as entries:
            for done, entry in enumerate(entries, 1):
                progress(done, len(chosen))
                yield entry

    return publish(prepared(), edition, partial(warnings.warn, category=InputWarning, stacklevel=3))


def prepare(edition: Edition, given: Puzzle | Result, place: str | None = None) -> Entry:
    """Work out as much of one puzzle as will be drawn, and no more.

    A warning calls a puzzle that has no name by its `place` in a file.
    """
    puzzle = given.puzzle if isinstance(given, Result) else given
    called = quoted(puzzle.name, 60) if puzzle.name else place or puzzle.id
    if not edition.checks:
        return Entry(puzzle, called=called)
    graded = edition.shows_grades or edition.by_difficulty
    entry = solved_entry(given, called, edition.settings, graded=graded, hinted=edition.shows_hints)
    return entry._replace(
        revealed=edition.shows_answers or (edition.reveals_results and given is not puzzle)
    )


def publish(
    prepared: Iterable[Entry],
    edition: Edition,
    warn: Callable[[str], None],
    progress: Progress = no_progress,
) -> str | None:
    """Write puzzles as they are prepared, or with no path return their picture as SVG.

    A file that cannot be written is refused before the first puzzle is asked for. Progress is
    counted in pages, or in files where each puzzle has its own.
    """
    one_file = None if edition.file_for_each else edition.path
    with nullcontext() if one_file is None else replacing(one_file) as scratch:
        entries = []
        for entry in prepared:
            entries.append(entry)
            edition.require_room(len(entries))
            for warning in entry.warnings:
                warn(warning)
        if not entries:
            raise InvalidInput("there are no puzzles to draw")
        entries = _arranged(entries, edition)
        repeats = _repeats(entries) if edition.is_book or edition.file_for_each else ()
        for warning in [*repeats, *_misprints(entries, edition)]:
            warn(warning)
        if edition.path is None or not edition.file_for_each:
            return _write(entries, edition, scratch, warn, progress)
    for number, entry in enumerate(entries, 1):
        path = _own_path(edition.path, entry.puzzle, number, len(entries))
        with replacing(in_its_folder(path), ours=_OURS) as scratch:
            _write([entry], edition, scratch, warn, no_progress)
        progress(number, len(entries))
    return None


def _draw_graph(graph: object, edition: Edition, options: ShowOptions) -> str | None:
    from boxsolve.nucleus.graph.picture import graph_picture
    from boxsolve.nucleus.graph.states import explore

    if (chamber := getattr(graph, "chamber", None)) is None:
        raise InvalidInput("draw takes a graph as `graph` returns it, and not a copy or another")
    if edition.is_book or edition.file_for_each:
        raise InvalidInput("a state graph is drawn as one .svg or .png", str(edition.path))
    for option in options.keys() - {"time_limit", "memory_limit"}:
        raise InvalidInput(f"{option} does not apply to a state graph")
    with nullcontext() if edition.path is None else replacing(edition.path) as scratch:
        drawing = graph_picture(explore(chamber, edition.settings.allowance()))
        return _put(drawing, f"Shortest plans of {chamber.label}", scratch)


def _arranged(entries: Sequence[Entry], edition: Edition) -> list[Entry]:
    def difficulty(entry: Entry) -> tuple[int, str, float]:
        if entry.grade is None:
            return len(GRADES), "", 0.0
        # The two games' scores are on different scales, so only their grades are compared.
        return GRADES.index(entry.grade), entry.puzzle.game, entry.score or 0.0

    ordered = sorted(entries, key=difficulty) if edition.by_difficulty else entries
    return [entry if edition.shows_grades else entry._replace(grade=None) for entry in ordered]


def _repeats(entries: Sequence[Entry]) -> Iterator[str]:
    """A warning for each puzzle that has appeared before, as it is or in disguise."""
    first: dict[str, int] = {}
    for number, entry in enumerate(entries, 1):
        before = first.setdefault(entry.puzzle.twin_id, number)
        if before < number:
            earlier = entries[before - 1]
            how = "repeats" if earlier.puzzle.id == entry.puzzle.id else "is a symmetric twin of"
            yield f"puzzle {number} ({entry.called}) {how} puzzle {before} ({earlier.called})"


def _misprints(entries: Sequence[Entry], edition: Edition) -> Iterator[str]:
    """A warning for each of the user's texts that cannot be printed as it was typed."""

    names = [edition.title, edition.author]
    names += [text for entry in entries for text in (entry.puzzle.name, entry.author)]
    front = " ".join(edition.front_text.split())
    if edition.front_matter is not None and not front:
        yield f"{quoted(os.fspath(edition.front_matter))} is empty, so there is no front matter"
    for text in dict.fromkeys(filter(None, [*names, front])):
        if len(text) > LONGEST_NAME and text is not front:
            yield f"{quoted(text)} is cut to {LONGEST_NAME} characters"
        if edition.suffix != ".svg" and (missing := unprintable(printable(text, len(text)))):
            yield (
                f"no font here has {' '.join(missing[:8])}, "
                f"so {quoted(text)} is printed with boxes; an .svg keeps the text"
            )


def _own_path(pattern: Destination, puzzle: Puzzle, number: int, count: int) -> Path:
    fields = {"id": puzzle.id, "number": str(number).zfill(len(str(count)))}
    return Path(PLACEHOLDER.sub(lambda found: fields[found[1].lower()], os.fspath(pattern)))


def _write(
    entries: Sequence[Entry],
    edition: Edition,
    path: Path | None,
    warn: Callable[[str], None],
    progress: Progress,
) -> str | None:
    """Write one picture or book."""
    if path is None or not edition.is_book:
        usual = entries[0].puzzle.label if len(entries) == 1 else f"{len(entries)} puzzles"
        return _put(picture(entries, edition.title), edition.title or usual, path)
    from boxsolve.drawing.pdf import write_pdf

    pages = pages_of(edition, entries)
    for number in sorted({number for page in pages for number in page.crowded}):
        warn(
            f"puzzle {number} ({entries[number - 1].called}) needs larger paper: "
            f"its labels, at {edition.paper.least_type:g} pt, are too large for its cells"
        )
    title, author = title_of(entries, edition.title), printable(edition.author or "")
    numbers = record_of(entry.puzzle.id for entry in entries)
    write_pdf(pages, edition.paper, path, title, author, numbers, progress)
    return None


def _put(drawing: Drawing, title: str, path: Path | None) -> str | None:
    """Write a picture, or with no path return it as SVG."""
    if path is None:
        return as_svg(drawing, printable(title))
    write_image(drawing, printable(title), path)
    return None

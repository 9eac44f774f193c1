"""The two halves of `draw`: working out what to say of each puzzle, and setting it on the page."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from boxsolve.core.arguments import suffix_of
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached, not_one_of, quoted
from boxsolve.core.files import replacing
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.drawing.paper import GRIDS, PAPERS
from boxsolve.drawing.picture import Entry
from boxsolve.drawing.shapes import Drawing
from boxsolve.games import game_named
from boxsolve.workflows.judging import solve_or_raise

SUFFIXES = (".svg", ".png", ".pdf")
ORDERS = ("given", "difficulty")
MOST_IN_A_PICTURE = 200


@dataclass(frozen=True, kw_only=True)
class Design:
    """How puzzles are to be drawn. None leaves a choice to the format."""

    suffix: str
    solution: bool | None = None
    grades: bool | None = None
    check: bool = True
    title: str | None = None
    order: str = "given"
    paper: str | None = None
    per_page: int | None = None

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise not_one_of("order", self.order, ORDERS)
        if self.paper is not None and str(self.paper).lower() not in PAPERS:
            raise not_one_of("paper", self.paper, PAPERS)
        if self.per_page is not None and (
            type(self.per_page) is not int or self.per_page not in GRIDS
        ):
            counts = ", ".join(map(str, GRIDS))
            raise InvalidInput(
                f"the puzzles on a page are one of {counts}, not {quoted(self.per_page)}"
            )
        if self.title is not None and not isinstance(self.title, str):
            raise InvalidInput(f"the title must be text, not {quoted(self.title)}")
        if not self.is_book and (self.paper or self.per_page):
            raise InvalidInput("the paper and the puzzles on a page apply only to a .pdf")
        if not self.check and self.needs_check:
            raise InvalidInput("answers, grades and order of difficulty need the puzzles checked")

    @property
    def is_book(self) -> bool:
        """Whether there are pages, rather than one picture."""
        return self.suffix == ".pdf"

    @property
    def needs_check(self) -> bool:
        """Whether something was asked for that only solving can give."""
        return bool(self.solution or self.grades) or self.order != "given"

    @property
    def shows_answers(self) -> bool:
        """Whether the answers are drawn."""
        return self.is_book and self.check if self.solution is None else self.solution

    @property
    def shows_grades(self) -> bool:
        """Whether the grades are printed."""
        by_default = (self.is_book and self.check) or self.order == "difficulty"
        return by_default if self.grades is None else self.grades

    def require_room(self, count: int) -> None:
        """Refuse, before any is solved, more puzzles than one picture can show."""
        if not self.is_book and count > MOST_IN_A_PICTURE:
            raise InvalidInput(
                f"one picture holds at most {MOST_IN_A_PICTURE} puzzles; a .pdf holds any number"
            )


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for, as one of `SUFFIXES`."""
    if (suffix := suffix_of(path)) not in SUFFIXES:
        raise InvalidInput("the name must end in .svg, .png or .pdf", str(path))
    return suffix


def prepare(
    puzzle: Puzzle, place: str | None = None, *, design: Design, settings: Settings
) -> Entry:
    """Solve a puzzle and grade it, as far as the design calls for either.

    A warning calls a puzzle that has no name by its `place` in a file.
    """
    if not design.check:
        return Entry(puzzle)
    result = solve_or_raise(puzzle, settings)
    entry = Entry(puzzle, result)
    called = quoted(puzzle.name, 60) if puzzle.name else place or puzzle.id
    if entry.fault:
        warning = f"{called} is {result.verdict}, so it is stamped {entry.fault!r}"
        return entry._replace(warnings=("; ".join([warning, *result.notes]),))
    if not design.shows_grades and design.order == "given":
        return entry
    try:
        grading = game_named(puzzle.game).grader.grade(puzzle.without_key(), settings)
    except LimitReached as limit:
        return entry._replace(warnings=(f"{called} has no grade: {limit}",))
    if grading.verdict not in (result.verdict, Verdict.UNKNOWN):
        raise Disagreement(f"solving finds it {result.verdict}, and grading {grading.verdict}")
    return entry._replace(grade=grading.grade, score=grading.score)


def publish(
    prepared: Iterable[Entry],
    design: Design,
    path: str | os.PathLike[str] | None,
    warn: Callable[[str], None],
    progress: Progress = no_progress,
) -> str | None:
    """Write puzzles as they are prepared, or with no path return their picture as SVG.

    A path that cannot be written is refused before the first puzzle is asked for.
    """
    with nullcontext() if path is None else replacing(path) as scratch:
        entries = []
        for entry in prepared:
            entries.append(entry)
            design.require_room(len(entries))
            for warning in entry.warnings:
                warn(warning)
        if not entries:
            raise InvalidInput("there are no puzzles to draw")
        for warning in misprints(entries, design):
            warn(warning)
        if scratch is None:
            from boxsolve.drawing.svg import as_svg

            return as_svg(*picture_of(entries, design))
        write(entries, design, scratch, progress)
    return None


def picture_of(entries: Sequence[Entry], design: Design) -> tuple[Drawing, str]:
    """The one picture of a design that is no book, and its title."""
    from boxsolve.drawing.fonts import printable
    from boxsolve.drawing.montage import sheet

    drawing = sheet(_arranged(entries, design), design.title, design.shows_answers)
    usual = entries[0].puzzle.label if len(entries) == 1 else f"{len(entries)} puzzles"
    return drawing, printable(design.title or usual)


def write(
    entries: Sequence[Entry], design: Design, path: Path, progress: Progress = no_progress
) -> None:
    """Write the picture or the book. Progress is counted in pages."""
    if design.suffix == ".svg":
        from boxsolve.drawing.svg import as_svg

        path.write_text(as_svg(*picture_of(entries, design)) + "\n", encoding="utf-8")
        return
    from boxsolve.drawing.book import book, book_title
    from boxsolve.drawing.painting import write_pdf, write_png

    if not design.is_book:
        drawing, title = picture_of(entries, design)
        write_png(drawing, path, title)
        return
    entries, paper = _arranged(entries, design), (design.paper or "a4").lower()
    pages = book(entries, design.title, paper, design.per_page, design.shows_answers)
    write_pdf(pages, path, book_title(entries, design.title), progress)


def misprints(entries: Sequence[Entry], design: Design) -> Iterator[str]:
    """A warning for each name or title that cannot be printed as it was typed."""
    from boxsolve.drawing.fonts import LONGEST_NAME, printable, unprintable

    for text in dict.fromkeys(filter(None, [design.title, *[e.puzzle.name for e in entries]])):
        if len(text) > LONGEST_NAME:
            yield f"{quoted(text)} is cut to {LONGEST_NAME} characters"
        if design.suffix != ".svg" and (missing := unprintable(printable(text))):
            yield (
                f"no TrueType font here has {' '.join(missing[:8])}, "
                f"so {quoted(text)} is printed with boxes; an .svg keeps the text"
            )


def _arranged(entries: Sequence[Entry], design: Design) -> list[Entry]:
    def difficulty(entry: Entry) -> tuple[int, str, float]:
        if entry.grade is None:
            return len(GRADES), "", 0.0
        # The two games' scores are on different scales, so only their grades are compared.
        return GRADES.index(entry.grade), entry.puzzle.game, entry.score or 0.0

    ordered = sorted(entries, key=difficulty) if design.order == "difficulty" else entries
    return [entry if design.shows_grades else entry._replace(grade=None) for entry in ordered]

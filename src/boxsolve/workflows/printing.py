"""The two halves of `draw`: working out what to say of each puzzle, and setting it on the page."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from boxsolve.core.arguments import suffix_of
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached, not_one_of, quoted
from boxsolve.core.files import replacing
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.drawing.paper import GRIDS, INKS, Press, press_for
from boxsolve.drawing.picture import Entry
from boxsolve.drawing.shapes import Drawing
from boxsolve.games import game_named
from boxsolve.jobs.solve import solve_or_raise
from boxsolve.reading.decoding import MEGABYTE, read_text

Destination = str | os.PathLike[str]

SUFFIXES = (".svg", ".png", ".pdf")
ORDERS = ("given", "difficulty")
MOST_IN_A_PICTURE = 200

_FIELD = re.compile(r"\{(id|number)\}", re.IGNORECASE)
_FOR_BOOKS = (
    "paper",
    "per_page",
    "gutter",
    "ink",
    "large_print",
    "author",
    "front_matter",
    "hints",
)


@dataclass(kw_only=True)
class Design:
    """How puzzles are to be drawn, checked before any is read. None leaves it to the format."""

    path: Destination | None = None
    solution: bool | None = None
    grades: bool | None = None
    hints: bool | None = None
    check: bool = True
    title: str | None = None
    author: str | None = None
    front_matter: Destination | None = None
    order: str = "given"
    paper: str | None = None
    gutter: str | None = None
    ink: str | None = None
    large_print: bool = False
    per_page: int | None = None

    suffix: str = field(init=False)
    press: Press = field(init=False)
    front_text: str = field(init=False, default="")

    def __post_init__(self) -> None:
        self.suffix = ".svg" if self.path is None else suffix_of(self.path)
        if self.suffix not in SUFFIXES:
            raise InvalidInput("the name must end in .svg, .png or .pdf", str(self.path))
        if "{name}" in os.fspath(self.path or "").lower():
            raise InvalidInput("a name never decides a path; use {id} or {number}", str(self.path))
        if self.order not in ORDERS:
            raise not_one_of("order", self.order, ORDERS)
        ink = str(self.ink or "colour").lower().replace("color", "colour")
        if ink not in INKS:
            raise not_one_of("ink", self.ink, INKS)
        paper = "a4" if self.paper is None else self.paper
        self.press = press_for(paper, self.gutter, ink == "black", self.large_print)
        if self.per_page is not None and (
            type(self.per_page) is not int or self.per_page not in GRIDS
        ):
            counts = ", ".join(map(str, GRIDS))
            raise InvalidInput(
                f"the puzzles on a page are one of {counts}, not {quoted(self.per_page)}"
            )
        for what, text in (("title", self.title), ("author", self.author)):
            if text is not None and not isinstance(text, str):
                raise InvalidInput(f"the {what} must be text, not {quoted(text)}")
        for option in _FOR_BOOKS:
            if not self.is_book and getattr(self, option):
                raise InvalidInput(f"--{option.replace('_', '-')} applies only to a .pdf")
        if not self.check and self.needs_check:
            raise InvalidInput(
                "answers, hints, grades and order of difficulty need the puzzles checked"
            )
        if self.front_matter is not None:
            if not isinstance(self.front_matter, str | os.PathLike):
                raise InvalidInput(
                    f"front matter is a file's name, not {quoted(self.front_matter)}"
                )
            self.front_text = read_text(self.front_matter, limit=MEGABYTE)

    @property
    def file_for_each(self) -> bool:
        """Whether the path is a pattern, which gives each puzzle a file of its own."""
        return bool(_FIELD.search(os.fspath(self.path or "")))

    @property
    def is_book(self) -> bool:
        """Whether there are pages, rather than one picture."""
        return self.suffix == ".pdf"

    @property
    def needs_check(self) -> bool:
        """Whether something was asked for that only solving can give."""
        return bool(self.solution or self.grades or self.hints) or self.order != "given"

    @property
    def shows_answers(self) -> bool:
        """Whether the answers are drawn."""
        return self.is_book and self.check if self.solution is None else self.solution

    @property
    def shows_hints(self) -> bool:
        """Whether there is a section of hints."""
        return self.is_book and self.shows_answers if self.hints is None else self.hints

    @property
    def shows_grades(self) -> bool:
        """Whether the grades are printed."""
        by_default = (self.is_book and self.check) or self.order == "difficulty"
        return by_default if self.grades is None else self.grades

    def require_room(self, count: int) -> None:
        """Refuse, before any is solved, more puzzles than one picture can show."""
        if count > MOST_IN_A_PICTURE and not self.is_book and not self.file_for_each:
            raise InvalidInput(
                f"one picture holds at most {MOST_IN_A_PICTURE} puzzles; a .pdf holds any number, "
                "and a name with {id} in it gives each a file"
            )


def prepare(
    puzzle: Puzzle, place: str | None = None, *, design: Design, settings: Settings
) -> Entry:
    """Solve a puzzle, grade it and find its hints, as far as the design calls for each.

    A warning calls a puzzle that has no name by its `place` in a file.
    """
    called = quoted(puzzle.name, 60) if puzzle.name else place or puzzle.id
    if not design.check:
        return Entry(puzzle, called=called)
    result, game = solve_or_raise(puzzle, settings), game_named(puzzle.game)
    entry = Entry(puzzle, result, called=called)
    if entry.fault:
        warning = f"{called} is {result.verdict}, so it is stamped {entry.fault!r}"
        return entry._replace(warnings=("; ".join([warning, *result.notes]),))
    if design.shows_grades or design.order != "given":
        try:
            grading = game.grader.grade(puzzle.without_key(), settings)
            if grading.verdict not in (result.verdict, Verdict.UNKNOWN):
                found = f"solving finds it {result.verdict}, and grading {grading.verdict}"
                raise Disagreement(found)
            entry = entry._replace(grade=grading.grade, score=grading.score)
        except LimitReached as limit:
            entry = entry._replace(warnings=(f"{called} has no grade: {limit}",))
    if design.shows_hints:
        try:
            hint = game.explainer.hint(puzzle.without_key(), "", settings)
            entry = entry._replace(nudges=hint.nudges if hint.kind == "step" else ())
        except LimitReached as limit:
            entry = entry._replace(warnings=(*entry.warnings, f"{called} has no hints: {limit}"))
    return entry


def publish(
    prepared: Iterable[Entry],
    design: Design,
    warn: Callable[[str], None],
    progress: Progress = no_progress,
) -> str | None:
    """Write puzzles as they are prepared, or with no path return their picture as SVG.

    A file that cannot be written is refused before the first puzzle is asked for. Progress is
    counted in pages, or in files where each puzzle has its own.
    """
    one_file = None if design.file_for_each else design.path
    with nullcontext() if one_file is None else replacing(one_file) as scratch:
        entries = []
        for entry in prepared:
            entries.append(entry)
            design.require_room(len(entries))
            for warning in entry.warnings:
                warn(warning)
        if not entries:
            raise InvalidInput("there are no puzzles to draw")
        entries = _arranged(entries, design)
        repeats = _repeats(entries) if design.is_book or design.file_for_each else ()
        for warning in [*repeats, *_misprints(entries, design)]:
            warn(warning)
        if design.path is None:
            from boxsolve.drawing.svg import as_svg

            return as_svg(*_picture(entries, design))
        if scratch:
            for warning in _write(entries, design, scratch, progress):
                warn(warning)
            return None
    for number, entry in enumerate(entries, 1):
        path = _own_path(design.path, entry.puzzle, number, len(entries))
        with replacing(in_its_folder(path)) as scratch:
            for warning in _write([entry], design, scratch, no_progress):
                warn(warning)
        progress(number, len(entries))
    return None


def _repeats(entries: Sequence[Entry]) -> Iterator[str]:
    """A warning for each puzzle that has appeared before, as it is or in disguise."""
    first: dict[str, int] = {}
    for number, entry in enumerate(entries, 1):
        before = first.setdefault(entry.puzzle.twin_id, number)
        if before < number:
            earlier = entries[before - 1]
            how = "repeats" if earlier.puzzle.id == entry.puzzle.id else "is a symmetric twin of"
            yield f"puzzle {number} ({entry.called}) {how} puzzle {before} ({earlier.called})"


def in_its_folder(path: Path) -> Path:
    """A file's path, once its folder exists."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write here: {error.strerror}", str(path.parent)) from None
    return path


def _own_path(pattern: Destination, puzzle: Puzzle, number: int, count: int) -> Path:
    fields = {"id": puzzle.id, "number": str(number).zfill(len(str(count)))}
    return Path(_FIELD.sub(lambda found: fields[found[1].lower()], os.fspath(pattern)))


def _picture(entries: Sequence[Entry], design: Design) -> tuple[Drawing, str]:
    """The one picture of a design that is no book, and its title."""
    from boxsolve.drawing.fonts import printable
    from boxsolve.drawing.montage import sheet

    usual = entries[0].puzzle.label if len(entries) == 1 else f"{len(entries)} puzzles"
    return sheet(entries, design.title, design.shows_answers), printable(design.title or usual)


def _write(entries: Sequence[Entry], design: Design, path: Path, progress: Progress) -> list[str]:
    """Write one file, and return the warnings that only its layout could give."""
    if design.suffix == ".svg":
        from boxsolve.drawing.svg import as_svg

        path.write_text(as_svg(*_picture(entries, design)) + "\n", encoding="utf-8")
    elif design.suffix == ".png":
        from boxsolve.drawing.painting import write_png

        drawing, title = _picture(entries, design)
        write_png(drawing, path, title)
    else:
        from boxsolve.drawing.book import Book, pages_of, title_of
        from boxsolve.drawing.fonts import printable
        from boxsolve.drawing.pdf import write_pdf

        title, author = title_of(entries, design.title), printable(design.author or "")
        press, answers = design.press, design.shows_answers
        book = Book(press, title, author, design.front_text, design.per_page, answers)
        pages = pages_of(book, entries)
        write_pdf(pages, press, path, title, author, progress)
        return [
            f"puzzle {number} ({entries[number - 1].called}) needs larger paper: "
            f"its labels, at {press.least_type:g} pt, are too large for its cells"
            for number in sorted({number for page in pages for number in page.crowded})
        ]
    return []


def _misprints(entries: Sequence[Entry], design: Design) -> Iterator[str]:
    """A warning for each of the user's texts that cannot be printed as it was typed."""
    from boxsolve.drawing.fonts import LONGEST_NAME, printable, unprintable

    names = [design.title, design.author, *[entry.puzzle.name for entry in entries]]
    front = " ".join(design.front_text.split())
    if design.front_matter is not None and not front:
        yield f"{quoted(os.fspath(design.front_matter))} is empty, so there is no front matter"
    for text in dict.fromkeys(filter(None, [*names, front])):
        if len(text) > LONGEST_NAME and text is not front:
            yield f"{quoted(text)} is cut to {LONGEST_NAME} characters"
        if design.suffix != ".svg" and (missing := unprintable(printable(text, len(text)))):
            yield (
                f"no font here has {' '.join(missing[:8])}, "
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

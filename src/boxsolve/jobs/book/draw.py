"""`draw`, its options, and the steps from puzzles to a picture or a book."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, Unpack

from boxsolve.core.arguments import suffix_of
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning, InvalidInput, not_one_of, quoted
from boxsolve.core.files import Destination, in_its_folder, replacing
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.options import Flag, Jobs
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.workers import parallel_map
from boxsolve.drawing.paper import GRIDS, INKS, paper_for
from boxsolve.drawing.shapes import Drawing
from boxsolve.reading.decoding import MEGABYTE, read_text

if TYPE_CHECKING:
    import networkx as nx

    from boxsolve.jobs.book.entry import Entry

_ORDERS = ("given", "difficulty")
_MOST_IN_A_PICTURE = 200
_FIELD = re.compile(r"\{(id|number)\}", re.IGNORECASE)

_for_files = partial(Flag, panel="Pictures and books (with -o)")
_for_books = partial(Flag, panel="Books (with -o FILE.pdf)")


class _BookOptions(TypedDict, total=False):
    paper: Annotated[
        str | None,
        _for_books("a4 (the default), a5, letter, legal, or a size such as 6x9in.", "SIZE"),
    ]
    gutter: Annotated[
        str | None,
        _for_books(
            "Added to the inner margin. Default: 0.25in, or 0 on paper over 8in wide.", "LENGTH"
        ),
    ]
    ink: Annotated[
        str | None, _for_books("colour (the default), or black for true black and greys.", "INK")
    ]
    per_page: Annotated[
        int | None,
        _for_books("1, 2, 4, 6, 9 or 12 puzzles. Default: up to 6, with room to write.", "N"),
    ]
    large_print: Annotated[bool, _for_books("Set no type under 16 pt.")]
    author: Annotated[str | None, _for_books("The name on the title page.", "TEXT")]
    front_matter: Annotated[
        Destination | None, _for_books("Text to follow the title page.", "FILE", kind=Path | None)
    ]
    hints: Annotated[
        bool | None,
        _for_books(
            "Print hints, as a book with answers does by default.", names=("--hints/--no-hints",)
        ),
    ]


class ShowOptions(_BookOptions, total=False):
    """The keywords of `draw`. One that is None is left to the kind of file."""

    solution: Annotated[
        bool | None,
        Flag(
            "Solve, and draw the answer. A book has its answers at the back by default.",
            names=("--solution/--no-solution",),
        ),
    ]
    title: Annotated[str | None, _for_files("A picture's heading, or a book's title.", "TEXT")]
    order: Annotated[
        str | None, _for_files("given (the default), or difficulty for the easiest first.", "ORDER")
    ]
    grades: Annotated[
        bool | None,
        _for_files(
            "Print grades, as a book does by default. They come from a model of a player.",
            names=("--grades/--no-grades",),
        ),
    ]
    check: Annotated[
        bool | None,
        _for_files(
            "Solve nothing, so print no par, grade or answer, and stamp no puzzle as unfit.",
            names=("--no-check",),
        ),
    ]
    time_limit: float | None
    memory_limit: float | None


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
    design = Design(path, options)
    if hasattr(puzzles, "is_multigraph"):  # which spares loading networkx to ask
        return _draw_graph(puzzles, design, options)
    several = isinstance(puzzles, Iterable) and not isinstance(puzzles, str | bytes | Mapping)
    chosen: list[Puzzle | Result] = []
    for each in puzzles if several and isinstance(puzzles, Iterable) else [puzzles]:
        chosen.append(each if isinstance(each, Result) else require_puzzle(each))
        design.require_room(len(chosen))

    def prepared() -> Iterator["Entry"]:
        with closing(parallel_map(design.prepare, chosen, jobs)) as entries:
            for done, entry in enumerate(entries, 1):
                progress(done, len(chosen))
                yield entry

    return publish(prepared(), design, partial(warnings.warn, category=InputWarning, stacklevel=3))


class Design:
    """How puzzles are to be drawn, checked before any is read."""

    def __init__(self, path: Destination | None, options: ShowOptions) -> None:
        for keyword in options.keys() - ShowOptions.__annotations__.keys():
            raise not_one_of("keyword", keyword, ShowOptions.__annotations__)
        self.path, self.suffix = path, ".svg" if path is None else suffix_of(path)
        if self.suffix not in (".svg", ".png", ".pdf"):
            raise InvalidInput("the name must end in .svg, .png or .pdf", str(path))
        if "{name}" in os.fspath(path or "").lower():
            raise InvalidInput("a name never decides a path; use {id} or {number}", str(path))
        self.file_for_each = bool(_FIELD.search(os.fspath(path or "")))
        self.is_book = self.suffix == ".pdf"
        self.settings = Settings(
            time_limit=options.get("time_limit", Settings.time_limit),
            memory_limit=options.get("memory_limit", Settings.memory_limit),
        )
        self.title, self.author = options.get("title"), options.get("author")
        for what, text in (("title", self.title), ("author", self.author)):
            if text is not None and not isinstance(text, str):
                raise InvalidInput(f"the {what} must be text, not {quoted(text)}")
        self._choose_contents(options)
        self._choose_pages(options)

    def _choose_contents(self, options: ShowOptions) -> None:
        if (order := options.get("order")) not in (None, *_ORDERS):
            raise not_one_of("order", order, _ORDERS)
        self.by_difficulty = order == "difficulty"
        solution, grades = options.get("solution"), options.get("grades")
        hints, check = options.get("hints"), options.get("check")
        self.checks = check is None or bool(check)
        self.needs_check = bool(solution or grades or hints or self.by_difficulty)
        if self.needs_check and not self.checks:
            raise InvalidInput(
                "answers, hints, grades and order of difficulty need the puzzles checked"
            )
        in_full = self.is_book and self.checks
        self._reveals_results = solution is None
        self.shows_answers = in_full if solution is None else solution
        self.shows_hints = self.is_book and self.shows_answers if hints is None else hints
        self.shows_grades = in_full or self.by_difficulty if grades is None else grades

    def _choose_pages(self, options: ShowOptions) -> None:
        for option in _BookOptions.__annotations__:
            if not self.is_book and options.get(option):
                raise InvalidInput(f"--{option.replace('_', '-')} applies only to a .pdf")
        ink = str(options.get("ink") or "colour").lower().replace("color", "colour")
        if ink not in INKS:
            raise not_one_of("ink", options.get("ink"), INKS)
        size, large = options.get("paper"), bool(options.get("large_print"))
        size = "a4" if size is None else size
        self.paper = paper_for(size, options.get("gutter"), ink == "black", large)
        self.per_page = count = options.get("per_page")
        if count is not None and (type(count) is not int or count not in GRIDS):
            counts = ", ".join(map(str, GRIDS))
            raise InvalidInput(f"the puzzles on a page are one of {counts}, not {quoted(count)}")
        self.front_matter = file = options.get("front_matter")
        if not isinstance(file, str | os.PathLike | None):
            raise InvalidInput(f"front matter is a file's name, not {quoted(file)}")
        self.front_text = "" if file is None else read_text(file, limit=MEGABYTE)

    def require_room(self, count: int) -> None:
        """Refuse, before any is solved, more puzzles than one picture can show."""
        if count > _MOST_IN_A_PICTURE and not self.is_book and not self.file_for_each:
            raise InvalidInput(
                f"one picture holds at most {_MOST_IN_A_PICTURE} puzzles; a .pdf holds any number, "
                "and a name with {id} in it gives each a file"
            )

    def prepare(self, given: Puzzle | Result, place: str | None = None) -> "Entry":
        """Work out as much of one puzzle as will be drawn, and no more."""
        from boxsolve.jobs.book.entry import prepare

        entry = prepare(
            given,
            place,
            settings=self.settings,
            checked=self.checks,
            graded=self.shows_grades or self.by_difficulty,
            hinted=self.shows_hints,
        )
        return entry._replace(revealed=self._reveals_results and isinstance(given, Result))


def publish(
    prepared: Iterable["Entry"],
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
            return _put(*_picture(entries, design), None)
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


def _draw_graph(graph: object, design: Design, options: ShowOptions) -> str | None:
    from boxsolve.drawing.fonts import printable
    from boxsolve.nucleus.graph.picture import graph_picture
    from boxsolve.nucleus.graph.states import explore

    if (chamber := getattr(graph, "chamber", None)) is None:
        raise InvalidInput("draw takes a graph as `graph` returns it, and not a copy or another")
    if design.is_book or design.file_for_each:
        raise InvalidInput("a state graph is drawn as one .svg or .png", str(design.path))
    for option in options.keys() - {"time_limit", "memory_limit"}:
        raise InvalidInput(f"{option} does not apply to a state graph")
    with nullcontext() if design.path is None else replacing(design.path) as scratch:
        drawing = graph_picture(explore(chamber, design.settings.allowance()))
        return _put(drawing, f"Shortest plans of {printable(chamber.label)}", scratch)


def _arranged(entries: Sequence["Entry"], design: Design) -> list["Entry"]:
    def difficulty(entry: "Entry") -> tuple[int, str, float]:
        if entry.grade is None:
            return len(GRADES), "", 0.0
        # The two games' scores are on different scales, so only their grades are compared.
        return GRADES.index(entry.grade), entry.puzzle.game, entry.score or 0.0

    ordered = sorted(entries, key=difficulty) if design.by_difficulty else entries
    return [entry if design.shows_grades else entry._replace(grade=None) for entry in ordered]


def _repeats(entries: Sequence["Entry"]) -> Iterator[str]:
    """A warning for each puzzle that has appeared before, as it is or in disguise."""
    first: dict[str, int] = {}
    for number, entry in enumerate(entries, 1):
        before = first.setdefault(entry.puzzle.twin_id, number)
        if before < number:
            earlier = entries[before - 1]
            how = "repeats" if earlier.puzzle.id == entry.puzzle.id else "is a symmetric twin of"
            yield f"puzzle {number} ({entry.called}) {how} puzzle {before} ({earlier.called})"


def _misprints(entries: Sequence["Entry"], design: Design) -> Iterator[str]:
    """A warning for each of the user's texts that cannot be printed as it was typed."""
    from boxsolve.drawing.fonts import LONGEST_NAME, printable, unprintable

    names = [design.title, design.author]
    names += [text for entry in entries for text in (entry.puzzle.name, entry.author)]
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


def _own_path(pattern: Destination, puzzle: Puzzle, number: int, count: int) -> Path:
    fields = {"id": puzzle.id, "number": str(number).zfill(len(str(count)))}
    return Path(_FIELD.sub(lambda found: fields[found[1].lower()], os.fspath(pattern)))


def _picture(entries: Sequence["Entry"], design: Design) -> tuple[Drawing, str]:
    """The one picture of a design that is no book, and its title."""
    from boxsolve.drawing.fonts import printable
    from boxsolve.jobs.book.sheet import sheet

    usual = entries[0].puzzle.label if len(entries) == 1 else f"{len(entries)} puzzles"
    return sheet(entries, design.title, design.shows_answers), printable(design.title or usual)


def _put(drawing: Drawing, title: str, path: Path | None) -> str | None:
    """Write a picture as its path's ending says, or with no path return it as SVG."""
    from boxsolve.drawing.svg import as_svg

    if path is None:
        return as_svg(drawing, title)
    if path.suffix.lower() == ".png":
        from boxsolve.drawing.painting import write_png

        write_png(drawing, path, title)
    else:
        path.write_text(as_svg(drawing, title) + "\n", encoding="utf-8")
    return None


def _write(entries: Sequence["Entry"], design: Design, path: Path, progress: Progress) -> list[str]:
    """Write one file, and return the warnings that only its layout could give."""
    if not design.is_book:
        _put(*_picture(entries, design), path)
        return []
    from boxsolve.drawing.fonts import printable
    from boxsolve.drawing.pdf import write_pdf
    from boxsolve.jobs.book.layout import Book, pages_of, title_of
    from boxsolve.jobs.book.numbers import record_of

    title, author = title_of(entries, design.title), printable(design.author or "")
    book = Book(
        design.paper, title, author, design.front_text, design.per_page, design.shows_answers
    )
    pages = pages_of(book, entries)
    numbers = record_of(entry.puzzle.id for entry in entries)
    write_pdf(pages, design.paper, path, title, author, numbers, progress)
    return [
        f"puzzle {number} ({entries[number - 1].called}) needs larger paper: "
        f"its labels, at {design.paper.least_type:g} pt, are too large for its cells"
        for number in sorted({number for page in pages for number in page.crowded})
    ]

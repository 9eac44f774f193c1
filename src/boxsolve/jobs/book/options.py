"""The options of `draw` and `show`, and the edition that they describe."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.files import Destination, suffix_of
from boxsolve.core.options import Flag
from boxsolve.drawing.paper import GRIDS, INKS, paper_for
from boxsolve.reading.decoding import MEGABYTE, read_text

_ORDERS = ("given", "difficulty")
_MOST_IN_A_PICTURE = 200
PLACEHOLDER = re.compile(r"\{(id|number)\}", re.IGNORECASE)

_for_files = partial(Flag, panel="Pictures and books (with -o)")
_for_books = partial(Flag, panel="Books (with -o FILE.pdf)")


class _BookOptions(TypedDict, total=False):
    paper: Annotated[
        str | None,
        _for_books("a4 (the default), a5, letter, legal, or a size such as 6x9in.", "SIZE"),
    ]
    gutter: Annotated[
        str | None,
        _for_books("Room for the binding. Default: 0.25in, or 0 on paper over 8in wide.", "LENGTH"),
    ]
    ink: Annotated[
        str | None,
        _for_books("Either colour (the default), or black for true black and greys.", "INK"),
    ]
    per_page: Annotated[
        int | None,
        _for_books(
            "Puzzles on a page: 1, 2, 4, 6, 9 or 12. Default: up to 6, as room allows.", "N"
        ),
    ]
    large_print: Annotated[bool, _for_books("Set no type under 16 pt.")]
    author: Annotated[str | None, _for_books("The name on the title page.", "TEXT")]
    front_matter: Annotated[
        Destination | None,
        _for_books("A text file to print after the title page.", "FILE", kind=Path | None),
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
        str | None,
        _for_files("Either given (the default), or difficulty to put the easiest first.", "ORDER"),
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


class Edition:
    """How puzzles are to be drawn, checked before any is read."""

    def __init__(self, path: Destination | None, options: ShowOptions) -> None:
        for keyword in options.keys() - ShowOptions.__annotations__.keys():
            raise not_one_of("keyword", keyword, ShowOptions.__annotations__)
        self.path, self.suffix = path, ".svg" if path is None else suffix_of(path)
        if self.suffix not in (".svg", ".png", ".pdf"):
            raise InvalidInput("the name must end in .svg, .png or .pdf", str(path))
        if "{name}" in os.fspath(path or "").lower():
            raise InvalidInput("a name never decides a path; use {id} or {number}", str(path))
        self.file_for_each = bool(PLACEHOLDER.search(os.fspath(path or "")))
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
        self.reveals_results = solution is None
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

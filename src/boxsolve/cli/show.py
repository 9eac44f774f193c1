"""`boxsolve show`."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from boxsolve.cli import verdicts
from boxsolve.cli.batch import Batch
from boxsolve.cli.console import emit, progress_bar, say, warn
from boxsolve.cli.flags import reads_puzzles
from boxsolve.cli.options import Inputs, Jobs, Json, MemoryLimit, TimeLimit
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted, harmless, unpainted
from boxsolve.drawing.picture import Entry
from boxsolve.jobs.solve import solve_or_raise
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line
from boxsolve.reading.sources import count_records
from boxsolve.workflows.printing import Design, prepare, publish

_FILES = "Pictures and books (with -o)"
_BOOKS = "Books (with -o FILE.pdf)"


def _for_books(flag: str, metavar: str | None, text: str) -> object:
    return Option(flag, metavar=metavar, help=text, show_default=False, rich_help_panel=_BOOKS)


@reads_puzzles
def show(
    inputs: Inputs,
    solution: Annotated[
        bool | None,
        Option(
            "--solution/--no-solution",
            help="Solve, and draw the answer. A book has its answers at the back by default.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a picture (.svg, .png) or a book (.pdf). "
            "With {id} or {number} in its name, each puzzle gets a file.",
        ),
    ] = None,
    title: Annotated[
        str | None, Option(metavar="TEXT", help="A title.", rich_help_panel=_FILES)
    ] = None,
    order: Annotated[
        str | None,
        Option(
            "--order",
            metavar="ORDER",
            help="given (the default), or difficulty for the easiest first.",
            rich_help_panel=_FILES,
        ),
    ] = None,
    grades: Annotated[
        bool | None,
        Option(
            "--grades/--no-grades",
            help="Print grades, as a book does by default. They come from a model of a player, "
            "and are not validated on people.",
            show_default=False,
            rich_help_panel=_FILES,
        ),
    ] = None,
    paper: Annotated[
        str | None,
        _for_books(
            "--paper", "SIZE", "a4 (the default), a5, letter, legal, or a size such as 6x9in."
        ),
    ] = None,
    gutter: Annotated[
        str | None,
        _for_books(
            "--gutter",
            "LENGTH",
            "Added to the inner margin. Default: 0.25in, or 0 on paper over 8in wide.",
        ),
    ] = None,
    ink: Annotated[
        str | None,
        _for_books("--ink", "INK", "colour (the default), or black for true black and greys."),
    ] = None,
    per_page: Annotated[
        int | None,
        _for_books(
            "--per-page", "N", "1, 2, 4, 6, 9 or 12 puzzles. Default: up to 6, with room to write."
        ),
    ] = None,
    large_print: Annotated[
        bool, _for_books("--large-print", None, "Set no type under 16 pt.")
    ] = False,
    author: Annotated[str | None, _for_books("--author", "TEXT", "For the title page.")] = None,
    front_matter: Annotated[
        Path | None, _for_books("--front-matter", "FILE", "Text to follow the title page.")
    ] = None,
    hints: Annotated[
        bool | None,
        _for_books(
            "--hints/--no-hints", None, "Print hints, as a book with answers does by default."
        ),
    ] = None,
    no_check: Annotated[
        bool,
        Option(
            "--no-check",
            help="Solve nothing: no par, grades or answers, and no stamp on an unfit puzzle.",
            rich_help_panel=_FILES,
        ),
    ] = False,
    assumed: Assumed = NOTHING_ASSUMED,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Draw puzzles in the terminal, as a picture, or as a book to print.

    An answer is always solved for and replayed, never copied from the file. In a picture or a book,
    a puzzle that is not fit to publish is stamped as such.
    """
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    options: dict[str, Any] = {
        "title": title,
        "order": order,
        "grades": grades,
        "paper": paper,
        "gutter": gutter,
        "ink": ink,
        "per_page": per_page,
        "large_print": large_print or None,
        "author": author,
        "front_matter": front_matter,
        "hints": hints,
    }
    given = {option: value for option, value in options.items() if value is not None}
    if output is None:
        if given or no_check:
            flag = next(iter(given), "no-check").replace("_", "-")
            raise InvalidInput(f"--{flag} applies to a picture or a book, so it needs -o")
        batch = Batch(inputs, assumed, as_json)
        _in_the_terminal(batch, bool(solution), settings, jobs, as_json)
        raise Exit(batch.status)
    design = Design(path=output, solution=solution, check=not no_check, **given)
    if not design.is_book:
        design.require_room(count_records(inputs) or 0)
    batch = Batch(inputs, assumed, as_json)
    drawn: list[Entry] = []
    with ExitStack() as bars:
        # The bar for drawing opens with the first page, when the one for solving has closed.
        bar = cache(lambda: bars.enter_context(progress_bar("drawing")))
        entries = _prepared(batch, design, settings, jobs, as_json, drawn)
        publish(entries, design, warn, lambda done, total: bar()(done, total))
    if not design.is_book and not design.needs_check and any(each.fault for each in drawn):
        say("--no-check draws a puzzle without solving or stamping it")
    batch.summarise()
    say(f"wrote {counted(len(drawn), 'puzzle')} to {harmless(str(output))}")
    raise Exit(batch.status)


def _in_the_terminal(
    batch: Batch, solution: bool, settings: Settings, jobs: int | None, as_json: bool
) -> None:
    if solution:
        entries = batch.map_with_place(partial(_with_answer, settings), "solving", jobs)
    else:
        entries = batch.map_with_place(lambda puzzle, place: (Entry(puzzle), place), "reading")
    for number, (entry, place) in enumerate(entries):
        puzzle, result = entry.puzzle, entry.result
        lines = [verdicts.title(puzzle, place)]
        if result is not None:
            batch.count(result.verdict, _answer_status(result))
            headline = verdicts.headline(result)
            lines.append(", ".join(filter(None, [result.verdict, headline])))
            lines += [f"Note: {harmless(note)}." for note in result.notes]
        drawn = verdicts.details(result) if result and result.answered else verdicts.drawn(puzzle)
        if as_json:
            emit(json_line({**_findings(entry), "text": unpainted(drawn)}))
        else:
            emit("\n" * (number > 0) + "\n".join([*lines, drawn]))


def _with_answer(settings: Settings, puzzle: Puzzle, place: str) -> tuple[Entry, str]:
    return Entry(puzzle, solve_or_raise(puzzle, settings)), place


def _prepared(
    batch: Batch,
    design: Design,
    settings: Settings,
    jobs: int | None,
    as_json: bool,
    drawn: list[Entry],
) -> Iterator[Entry]:
    work = partial(prepare, design=design, settings=settings)
    for entry in batch.map_with_place(work, "solving" if design.check else "reading", jobs):
        drawn.append(entry)
        result = entry.result
        if result is None:
            batch.count("not checked")
        elif design.is_book:
            batch.count(result.verdict, result.verdict.exit_status)
        else:
            batch.count(result.verdict, _answer_status(result) if design.shows_answers else 0)
        if as_json:
            emit(json_line({**_findings(entry), "grade": entry.grade, "score": entry.score}))
        yield entry
    if not drawn:
        raise Exit(batch.status)


def _findings(entry: Entry) -> dict[str, object]:
    return identity(entry.puzzle) if entry.result is None else entry.result.to_json()


def _answer_status(result: Result) -> int:
    return 0 if result.answered else result.verdict.exit_status

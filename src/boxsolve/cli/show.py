"""`boxsolve show`."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn, Unpack

from typer import Exit, Option

from boxsolve.cli import verdicts
from boxsolve.cli.console import emit, progress_bar, say, warn
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.options import Inputs, Jobs, Json
from boxsolve.cli.stream import Stream
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted, harmless, unpainted
from boxsolve.jobs.book.options import Edition, ShowOptions
from boxsolve.jobs.load import count_records
from boxsolve.jobs.solve import solve_or_raise
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line

if TYPE_CHECKING:
    from boxsolve.jobs.book.entry import Entry


@reads_puzzles
@flags_of(Settings, "time_limit", "memory_limit")
@flags_of(ShowOptions)
def show(
    inputs: Inputs,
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
    assumed: Assumed = NOTHING_ASSUMED,
    jobs: Jobs = None,
    as_json: Json = False,
    **options: Unpack[ShowOptions],
) -> None:
    """Draw puzzles in the terminal, as a picture, or as a book to print.

    An answer is always solved for and replayed, never copied from the file. In a picture or a book,
    a puzzle that is not fit to publish is stamped as such.
    """
    if output is None:
        _in_the_terminal(inputs, assumed, options, jobs, as_json)
    from boxsolve.jobs.book.draw import prepare, publish  # which loads matplotlib

    edition = Edition(output, options)
    if not edition.is_book:
        edition.require_room(count_records(inputs) or 0)
    stream = Stream(inputs, assumed, as_json)
    faults = []

    def entries() -> Iterator["Entry"]:
        label = "solving" if edition.checks else "reading"
        for entry in stream.map_with_place(partial(prepare, edition), label, jobs):
            faults.append(entry.fault)
            if (result := entry.result) is None:
                stream.count("not checked")
            elif edition.is_book:
                stream.count(result.verdict, result.verdict.exit_status)
            else:
                stream.count(result.verdict, _answer_status(result) if edition.shows_answers else 0)
            if as_json:
                findings = _findings(entry.puzzle, result)
                emit(json_line({**findings, "grade": entry.grade, "score": entry.score}))
            yield entry
        if not faults:
            raise Exit(stream.status)

    with ExitStack() as bars:
        # The bar for drawing opens with the first page, when the one for solving has closed.
        bar = cache(lambda: bars.enter_context(progress_bar("drawing")))
        publish(entries(), edition, warn, lambda done, total: bar()(done, total))
    if not edition.is_book and not edition.needs_check and any(faults):
        say("--no-check draws a puzzle without solving or stamping it")
    stream.summarise()
    say(f"wrote {counted(len(faults), 'puzzle')} to {harmless(str(output))}")
    raise Exit(stream.status)


def _in_the_terminal(
    inputs: list[str], assumed: Assumed, options: ShowOptions, jobs: int | None, as_json: bool
) -> NoReturn:
    for option, value in options.items():
        if value is not None and option not in ("solution", "time_limit", "memory_limit"):
            flag = "no-check" if option == "check" else option.replace("_", "-")
            raise InvalidInput(f"--{flag} applies to a picture or a book, so it needs -o")
    settings = Settings(time_limit=options["time_limit"], memory_limit=options["memory_limit"])
    stream = Stream(inputs, assumed, as_json)
    if options["solution"]:
        found = stream.map_with_place(partial(_solved, settings), "solving", jobs)
    else:
        found = stream.map_with_place(partial(_solved, None), "reading")
    for number, (puzzle, result, place) in enumerate(found):
        lines = [verdicts.title(puzzle, place)]
        if result is not None:
            stream.count(result.verdict, _answer_status(result))
            lines.append(", ".join(filter(None, [result.verdict, verdicts.headline(result)])))
            lines += [f"Note: {harmless(note)}." for note in result.notes]
        drawn = verdicts.details(result) if result and result.answered else verdicts.drawn(puzzle)
        if as_json:
            emit(json_line({**_findings(puzzle, result), "text": unpainted(drawn)}))
        else:
            emit("\n" * (number > 0) + "\n".join([*lines, drawn]))
    raise Exit(stream.status)


def _solved(
    settings: Settings | None, puzzle: Puzzle, place: str
) -> tuple[Puzzle, Result | None, str]:
    return puzzle, solve_or_raise(puzzle, settings) if settings else None, place


def _findings(puzzle: Puzzle, result: Result | None) -> dict[str, object]:
    return identity(puzzle) if result is None else result.to_json()


def _answer_status(result: Result) -> int:
    return 0 if result.answered else result.verdict.exit_status

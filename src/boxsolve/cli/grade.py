"""`boxsolve grade`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Exit, Option

from boxsolve.cli.console import emit, say, warn
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.options import Inputs, Json
from boxsolve.cli.stream import Stream
from boxsolve.cli.verdicts import title
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import replacing
from boxsolve.core.grading import Grading
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted, harmless, paint
from boxsolve.jobs import grade as grades
from boxsolve.jobs.grade import require_table_path, table_of, write_table
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line

if TYPE_CHECKING:
    from boxsolve.analysis.times.comparison import TimesReport

_CAVEAT = "Grades come from a model of a player, and are not validated on people."
_OUR_TABLE = r"\ufeff?game,name,id,|PAR1|\Z"  # any other CSV may be a typed puzzle, or times
_SHOWN = {
    "rung": "the least skilled of four players who finishes",
    "rounds": "the looks over the box that it takes to find every atom",
    "decoys": "the empty cells at which a pattern suggests an atom",
    "cells_proved": "the cells settled by strict reasoning, where likely cells fail",
    "failed_suppositions": "the atoms that one expects to try and take back",
    "par": "the fewest pulses that win",
    "shortest_plans": "the plans of that length",
    "away_pulses": "the pulses that must lead away from the rings",
    "losing_first_moves": "the first pulses that lose the board",
    "leaning_win_chance": "the chance of a win for a player who heads for the rings",
}
"""The measures that a terminal shows, with their meanings."""
_COLOURS = {
    "easy": "green",
    "medium": "cyan",
    "hard": "blue",
    "expert": "bold",
    "unknown": "yellow",
}


@reads_puzzles
@flags_of(Settings, "time_limit", "memory_limit")
@flags_of(grades.grade_table, "jobs", jobs=None)
def grade(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the table: .csv or .parquet."),
    ] = None,
    times: Annotated[
        list[Path] | None,
        Option(
            "--times",
            metavar="CSV",
            help="Correlate each measure with your own solving times: a puzzle's id, name or "
            "number, seconds, and optionally solved and tester. May be repeated.",
        ),
    ] = None,
    book: Annotated[
        Path | None,
        Option(
            "--book",
            metavar="PDF",
            help="The book whose numbers the times use, or none if the testers saw no book.",
        ),
    ] = None,
    assumed: Assumed = NOTHING_ASSUMED,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Measure difficulty: easy, medium, hard or expert, with a score and the reasons.

    Grades are model-based and not validated on people; `--times` tests them on yours. A puzzle
    that is ambiguous, impossible or trivial gets no grade, and exit status 1.
    """
    from boxsolve.analysis.times.table import read_times

    jobs, limits = options.pop("jobs"), cast(Options, options)
    settings_from(limits)  # a bad limit is refused once, and not for each puzzle
    work = partial(_graded, limits)
    if output:
        require_table_path(output)
    if book and not times:
        raise InvalidInput("--book says what the numbers in --times mean, so it needs --times")
    if times:
        from boxsolve.analysis.times.comparison import TIME_COLUMNS, compare, numbers_in

        numbers = numbers_in(book)
    timed = [read_times(path) for path in times or ()]
    for each in timed:
        for warning in each.warnings:
            warn(f"{each.source}: {warning}")
    stream = Stream(inputs, assumed, as_json)
    gradings = []
    with replacing(output, ours=_OUR_TABLE) if output else nullcontext() as scratch:
        for grading, place in stream.map_with_place(work, "grading", jobs):
            verdict = grading.verdict
            stream.count(
                grading.grade if grading.grade and verdict.fit else verdict, verdict.exit_status
            )
            if as_json:
                emit(json_line(grading.to_json()))
            else:
                emit(_in_full(grading, place) if stream.single else _in_a_line(grading, place))
            if output or timed:
                gradings.append(grading)
        stream.summarise()
        if (output or timed) and not gradings:
            raise Exit(stream.status)  # an earlier table is worth more than an empty one
        if output or timed:
            table = table_of(gradings)
        if timed:
            report = compare(table, timed, numbers)
            found = report.puzzles.set_index("id")[TIME_COLUMNS].convert_dtypes()
            table = table.join(found.astype({"seconds": float}), on="id")
        if scratch:
            write_table(table, scratch)
    if output:
        say(f"wrote {harmless(str(output))}")
    if timed:
        if as_json:
            emit(json_line({**dict.fromkeys(("game", "name", "id")), **report.to_json()}))
        else:
            emit("\n".join(_comparison(report)))
        if not report.rows_used:
            raise InvalidInput("no row of the times is an attempt at one of these puzzles")
    elif not as_json and stream.status < 2:
        say(paint(_CAVEAT, "dim"))
    raise Exit(stream.status)


def _graded(limits: Options, puzzle: Puzzle, place: str) -> tuple[Grading, str]:
    return grades.grade(puzzle, **limits), place


def _outcome(grading: Grading, width: int = 0) -> str:
    word = grading.grade or grading.verdict.value
    return paint(word.ljust(width), _COLOURS.get(word, "red"))


def _in_a_line(grading: Grading, place: str) -> str:
    score = "" if grading.score is None else f"{grading.score:.2f}"
    reasons = grading.reasons[:1] if grading.verdict.fit else grading.reasons
    label = harmless(grading.puzzle.name or place)
    return f"{_outcome(grading, 10)} {score:>6}  {label}  {paint(' '.join(reasons), 'dim')}"


def _in_full(grading: Grading, place: str) -> str:
    score = "no grade" if grading.score is None else f"score {grading.score:.2f}"
    lines = [f"{title(grading.puzzle, place)}: {_outcome(grading)}, {score}"]
    lines += grading.reasons
    shown = {name: _number(grading.measures[name]) for name in _SHOWN if name in grading.measures}
    if shown:
        names, digits = max(map(len, shown)), max(map(len, shown.values()))
        lines += ["", paint("Measures", "bold") + paint(" (--json gives all of them)", "dim")]
        lines += [
            f"  {name:{names}}  {value:>{digits}}  {paint(_SHOWN[name], 'dim')}"
            for name, value in shown.items()
        ]
    return "\n".join(lines)


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e15 else f"{min(value, 1e308):.4g}"


def _comparison(report: "TimesReport") -> Iterator[str]:
    from boxsolve.analysis.times.comparison import FEWEST_PUZZLES

    timed = report.puzzles.assign(name=report.puzzles["name"].fillna(report.puzzles["id"]))
    if len(timed):
        yield ""
        yield paint("Your times", "bold")
        yield paint("  grade    score    seconds   solved  puzzle", "dim")
    for row in timed.to_dict("records"):
        seconds = (
            f"{'>= ' if row['at_least'] else ''}{row['seconds']:.1f}" if row["seconds"] else "-"
        )
        solved = "{solved} of {testers}".format_map(row)
        figures = f"  {row['grade']:6} {row['score']:7.2f} {seconds:>10} {solved:>8}  "
        yield figures + harmless(row["name"]) + ("" if row["solved"] else "  (nobody solved it)")
    for game, rows in report.correlations.groupby("game"):
        puzzles = int(rows["puzzles"].max())
        yield ""
        yield paint(
            f"Rank correlation with your times: {game}, {counted(puzzles, 'puzzle')}", "bold"
        )
        if puzzles < FEWEST_PUZZLES:
            yield f"  too few: it takes at least {FEWEST_PUZZLES}"
            continue
        width = max(map(len, rows["measure"]))
        yield paint(f"  {'measure':{width}}    rho  95% interval", "dim")
        for row in rows.to_dict("records"):
            figures = "{rho:+.2f}  {low:+.2f} to {high:+.2f}".format_map(row)
            if "nan" in figures:
                figures = "    -  too few puzzles differ"
            yield f"  {row['measure']:{width}}  {figures}"
    reasons = Counter(row.reason for row in report.left_out)
    left_out = ", ".join(f"{count:,} ({reason})" for reason, count in reasons.most_common())
    yield ""
    yield f"{counted(report.rows_used, 'row')} used{f'; left out: {left_out}' if left_out else ''}."
    if report.unmatched:
        yield paint(f"{counted(len(report.unmatched), 'row')} matched no puzzle:", "yellow")
    for file, line, puzzle, reason in report.unmatched:
        yield harmless(f"  {file}, line {line}: {puzzle or '(unnamed)'}: {reason}")

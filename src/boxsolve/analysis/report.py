"""`report`: a run's page, with its tables and figures as files beside it."""

import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Annotated

from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.files import replacing
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.options import Flag
from boxsolve.lab.store import reading

PAGE, CSV, PARQUET = FILES = ("report.html", "results.csv", "results.parquet")
COMPARISON = "comparison.csv"

_NARROWEST, _WIDEST = 2.5, 8.6
_MOST_NAMED = 10
_OUR_HEADER = re.compile(rb"\W*(puzzle_)?id\W+name\W+game\W+source\W")


def report(
    folder: str | os.PathLike[str],
    *,
    baseline: Annotated[
        str | None, Flag("Compare every other configuration with this one, such as cpsat.", "NAME")
    ] = None,
    metric: Annotated[
        str | None,
        Flag(
            "The measure of effort to compare and to plot. With cpu_seconds, every time in the "
            "report is CPU time. Default: seconds, or cpu_seconds if the spec has a cpu_limit.",
            "COLUMN",
        ),
    ] = None,
    pdf: Annotated[bool, Flag("Write the figures as PDF too.")] = False,
    latex: Annotated[bool, Flag("Write the tables as LaTeX too.")] = False,
    width: Annotated[
        float | None, Flag("Draw the figures this wide, such as 3.3 for a column.", "INCHES")
    ] = None,
    progress: Progress = no_progress,
    say: Callable[[str], object] | None = None,
) -> Path:
    """Write report.html, results.csv and results.parquet in a run's folder, and return the page.

    Its figures go in figures/ as SVG, and its tables in tables/ as CSV. With a `baseline`,
    comparison.csv holds what `compare` gives for `metric`, and `say` is given each row in words.
    Nothing is solved. An unfinished run is reported as far as it has got, with a warning.
    """
    if width is not None and not (isinstance(width, Real) and _NARROWEST <= width <= _WIDEST):
        raise InvalidInput(f"a width is {_NARROWEST} to {_WIDEST} inches, not {quoted(width)}")
    with reading(home := Path(folder)):  # a wrong folder is refused before pandas is loaded
        pass
    from boxsolve.analysis import blocks, comparison, page, pairing
    from boxsolve.analysis.figures import styled
    from boxsolve.analysis.results import read_run
    from boxsolve.analysis.statistics import clock_of
    from boxsolve.core.spreadsheet import write_csv

    run = read_run(home)
    trials = run.table
    metric = metric or pairing.default_clock(trials)
    pairing.require_metric(trials, metric)
    clock = clock_of(metric) or pairing.default_clock(trials)
    pairs = None if baseline is None else pairing.pair(trials, baseline, metric)
    progress(0, None)
    with styled(width):
        sections = list(page.sections_of(run, metric, clock))
        if pairs:
            sections.insert(0, comparison.comparison_section(trials, pairs, clock))
        named = list(blocks.named_blocks(sections))
        paths = [path for each in named for path in blocks.paths_of(home, *each)]
        _require_ours(home, [*(home / name for name in (*FILES, COMPARISON)), *paths])
        with replacing(home / CSV) as scratch:
            write_csv(run.trials, scratch)
        with replacing(home / PARQUET) as scratch:
            trials.to_parquet(scratch, index=False)
        if pairs:
            with replacing(home / COMPARISON) as scratch:
                write_csv(pairs.ratios(), scratch)
        for done, (name, block) in enumerate(named):
            progress(done, len(named) + 1)
            blocks.write_block(home, name, block, pdf=pdf, latex=latex)
        with replacing(home / PAGE) as scratch:
            scratch.write_text(page.page(run, sections), "utf-8")
    progress(len(named) + 1, len(named) + 1)
    earlier = blocks.other_files(home, named)
    if not pairs and (home / COMPARISON).exists():
        earlier.insert(0, home / COMPARISON)
    for warning in filter(None, [run.shortfall, _left_over(home, earlier), page.dispute(run)]):
        warnings.warn(warning, InputWarning, stacklevel=2)
    if pairs and say:
        for sentence in comparison.sentences(pairs):
            say(sentence)
    return home / PAGE


def _require_ours(folder: Path, paths: list[Path]) -> None:
    """A run may share its folder with a user's work. Every report begins by writing results.csv."""
    with suppress(OSError), (folder / CSV).open("rb") as file:
        if _OUR_HEADER.match(file.readline(100)):
            return
    for path in filter(Path.exists, paths):
        raise InvalidInput("no report wrote this file; move it, or the run", str(path))


def _left_over(folder: Path, files: list[Path]) -> str | None:
    """A warning of files that would pass for this report's. Their owner may still want them."""
    if not files:
        return None
    names = ", ".join(path.relative_to(folder).as_posix() for path in files[:_MOST_NAMED])
    more = f" and {len(files) - _MOST_NAMED:,} more" if len(files) > _MOST_NAMED else ""
    return f"these files are not from this report, and may be out of date: {names}{more}"

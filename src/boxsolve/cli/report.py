"""`boxsolve report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from boxsolve.cli.console import emit, progress_bar, say, warn
from boxsolve.core.terminal import harmless


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `run` wrote.")],
    baseline: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Compare every other configuration with this one, such as cpsat."
        ),
    ] = None,
    metric: Annotated[
        str, Option(metavar="COLUMN", help="The measure of effort to compare and to plot.")
    ] = "seconds",
    pdf: Annotated[bool, Option("--pdf", help="Write the figures as PDF too.")] = False,
    latex: Annotated[bool, Option("--latex", help="Write the tables as LaTeX too.")] = False,
) -> None:
    """Analyse a run, finished or not.

    Writes report.html, results.csv, results.parquet, figures/ and tables/ in the run's folder, and
    with a baseline, comparison.csv. Nothing is solved.
    """
    from boxsolve.lab.store import reading

    with reading(folder):  # a wrong folder is refused before pandas is loaded
        pass
    from boxsolve.analysis.block_files import FIGURES, TABLES
    from boxsolve.analysis.comparison import sentence
    from boxsolve.analysis.report import COMPARISON, FILES, write_report

    with progress_bar("report") as progress:
        run, ratios, warnings = write_report(
            folder, baseline, metric, pdf=pdf, latex=latex, progress=progress
        )
    for warning in warnings:
        warn(warning)
    if run.trials["disputed"].any():
        warn("the answers disagree on some puzzles, which the report lists")
    names = [*FILES, *(name for name in (FIGURES, TABLES) if (folder / name).is_dir())]
    if ratios is not None:
        names.append(COMPARISON)
        for line in (*(sentence(row) for _, row in ratios.iterrows()), ratios.attrs["method"]):
            say(harmless(line))
    emit("\n".join(harmless(str(folder / name)) for name in names))

"""`boxsolve report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from boxsolve.cli.console import emit, progress_bar, warn
from boxsolve.core.terminal import harmless


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `run` wrote.")],
) -> None:
    """Analyse a run, finished or not.

    Writes report.html, results.csv and results.parquet in the run's folder. Nothing is solved.
    """
    from boxsolve.lab.store import reading

    with reading(folder):  # a wrong folder is refused before pandas is loaded
        from boxsolve.analysis.report import FILES, write_report

    with progress_bar("report") as progress:
        run = write_report(folder, progress)
    if run.shortfall:
        warn(run.shortfall)
    if run.trials["disputed"].any():
        warn("the answers disagree on some puzzles, which the report lists")
    emit("\n".join(harmless(str(folder / name)) for name in FILES))

"""`boxsolve report`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from boxsolve.analysis import report as job
from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.flags import flags_of
from boxsolve.core.terminal import harmless


@flags_of(job.report)
def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `run` wrote.")],
    **options: Any,
) -> None:
    """Analyse a run, finished or not.

    It writes report.html, results.csv, results.parquet, figures/ and tables/ in the run's folder,
    and with a baseline, comparison.csv. Nothing is solved.
    """
    with progress_bar("report") as progress:
        job.report(folder, **options, progress=progress, say=lambda text: say(harmless(text)))
    compared = [job.COMPARISON] if options["baseline"] is not None else []
    paths = [folder / name for name in (*job.FILES, "figures", "tables", *compared)]
    emit("\n".join(harmless(str(path)) for path in paths if path.exists()))

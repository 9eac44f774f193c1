"""`report`: a run's tables and its page."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from pandas.api.types import is_numeric_dtype

from boxsolve.analysis.blocks import Section, Table
from boxsolve.analysis.figures import styled
from boxsolve.analysis.findings import finding_sections
from boxsolve.analysis.results import Run, described, read_run
from boxsolve.analysis.speed import speed_section
from boxsolve.analysis.sweep import Sweep
from boxsolve.core.errors import InputWarning
from boxsolve.core.files import replacing
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.spreadsheet import write_csv
from boxsolve.core.templates import render
from boxsolve.core.terminal import counted

PAGE, CSV, PARQUET = FILES = ("report.html", "results.csv", "results.parquet")

_MOST_LISTED = 50
_MOST_NOTABLE = 10


def report(folder: str | os.PathLike[str], *, progress: Progress = no_progress) -> Path:
    """Write report.html, results.csv and results.parquet in a run's folder, and return the page.

    Nothing is solved. An unfinished run is reported as far as it has got, with a warning.
    """
    run = write_report(Path(folder), progress)
    if run.shortfall:
        warnings.warn(run.shortfall, InputWarning, stacklevel=2)
    return Path(folder, PAGE)


def write_report(folder: Path, progress: Progress) -> Run:
    """`report`, which leaves it to the caller to say how the run stands."""
    steps = 1 + len(FILES)
    run = read_run(folder)
    progress(1, steps)
    with replacing(folder / PARQUET) as scratch:
        described(run).to_parquet(scratch, index=False)
    progress(2, steps)
    with replacing(folder / CSV) as scratch:
        write_csv(run.trials, scratch)
    progress(3, steps)
    with replacing(folder / PAGE) as scratch:
        scratch.write_text(_page(run), "utf-8")
    progress(steps, steps)
    return run


@styled()
def _page(run: Run) -> str:
    trials = run.trials
    return render(
        "analysis",
        "report.html",
        run=run,
        latest=run.sessions[-1],
        trials=len(trials),
        boards=len(trials[["source", "number"]].drop_duplicates()),
        statuses=trials["status"].value_counts().to_dict(),
        disputed=trials["puzzle_id"][trials["disputed"]].nunique(),
        sections=[*_sections(run), *_troubles(trials)],
        counted=counted,
    )


def _sections(run: Run) -> Iterator[Section]:
    games = run.trials.groupby("game", sort=False)
    for game, trials in games:
        sweep = Sweep(run, trials)
        sections = list(finding_sections(sweep))
        is_a_race = sweep.engine_axes and not sweep.own_task
        sections.insert(0 if is_a_race else len(sections), speed_section(sweep))
        for section in (*sections, *_notable(sweep)):
            section.title += f" ({game})" if games.ngroups > 1 else ""
            yield section


def _notable(sweep: Sweep) -> Iterator[Section]:
    """The boards at the top of the leading measure, or else the slowest."""
    name = next((name for name in ("score", "par") if name in sweep.findings), "seconds")
    trials = sweep.trials[sweep.trials["status"] == "ok"]
    if trials.empty or not is_numeric_dtype(trials[name]):
        return
    ranked = trials[trials[name].notna()].sort_values(name, ascending=False, kind="stable")
    top = ranked.drop_duplicates("puzzle_id").head(_MOST_NOTABLE)
    text = "The puzzle column of results.csv holds each one in full."
    caption, beside = (
        ("The slowest", "engine") if name == "seconds" else (f"The highest {name}", "verdict")
    )
    table = _listing(caption, top, [beside, name], text_columns=4)
    yield Section("Boards that stand out", text, [table])


def _troubles(trials: pd.DataFrame) -> Iterator[Section]:
    columns = ["engine", "status", "verdict", "message"]
    if (disputed := trials[trials["disputed"]]).size:
        text = (
            "These answers cannot all be right. A finished run has the puzzles in disagreements/."
        )
        yield Section("Disagreements", text, [_listing("Their trials", disputed, columns)])
    failed = trials[(trials["status"] != "ok") & ~trials["disputed"]]
    if failed.size:
        failed = failed.sort_values("status", key=lambda status: status == "timeout", kind="stable")
        text = f"{counted(len(failed), 'trial')} reached a limit, raised an error or crashed."
        listing = _listing("Errors first", failed, ["engine", "status", "message"])
        yield Section("Trials without an answer", text, [listing])


def _listing(
    caption: str, trials: pd.DataFrame, columns: list[str], text_columns: int | None = None
) -> Table:
    if len(trials) > _MOST_LISTED:
        caption += f": {_MOST_LISTED} of {len(trials):,}"
    shown = trials.head(_MOST_LISTED)
    shown = shown.assign(puzzle=shown["name"].astype(object).fillna(shown["puzzle_id"]))
    header = ["puzzle", "source", "number", *columns]
    rows = [
        ["" if pd.isna(v) else f"{v:.4g}" if isinstance(v, float) else str(v) for v in row]
        for row in shown[header].itertuples(index=False)
    ]
    return Table(caption, header, rows, text_columns or len(header))

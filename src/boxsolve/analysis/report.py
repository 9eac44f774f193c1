"""`report`: a run's tables and its page."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pandas.api.types import is_numeric_dtype

from boxsolve.analysis.block_files import named_blocks, other_files, write_block
from boxsolve.analysis.blocks import Section, Table
from boxsolve.analysis.comparison import comparison_section
from boxsolve.analysis.figures import styled
from boxsolve.analysis.findings import finding_sections
from boxsolve.analysis.pairing import pair, require_metric
from boxsolve.analysis.results import Run, described, read_run
from boxsolve.analysis.speed import speed_section
from boxsolve.analysis.sweep import Sweep
from boxsolve.analysis.transition import transition_section
from boxsolve.core.errors import InputWarning
from boxsolve.core.files import replacing
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.spreadsheet import write_csv
from boxsolve.core.templates import render
from boxsolve.core.terminal import counted

PAGE, CSV, PARQUET = FILES = ("report.html", "results.csv", "results.parquet")
COMPARISON = "comparison.csv"

_MOST_LISTED = 50
_MOST_NOTABLE = 10


class Written(NamedTuple):
    """What a report was made from, its comparison if it has one, and its warnings."""

    run: Run
    ratios: pd.DataFrame | None
    warnings: list[str]


def report(
    folder: str | os.PathLike[str],
    *,
    baseline: str | None = None,
    metric: str = "seconds",
    pdf: bool = False,
    latex: bool = False,
    progress: Progress = no_progress,
) -> Path:
    """Write report.html, results.csv and results.parquet in a run's folder, and return the page.

    Its figures go in figures/ as SVG, with `pdf` as PDF too, and its tables in tables/ as CSV, with
    `latex` as LaTeX too. With a `baseline`, comparison.csv holds what `compare` gives for `metric`.
    Nothing is solved. An unfinished run is reported as far as it has got, with a warning.
    """
    written = write_report(Path(folder), baseline, metric, pdf=pdf, latex=latex, progress=progress)
    for warning in written.warnings:
        warnings.warn(warning, InputWarning, stacklevel=2)
    return Path(folder, PAGE)


@styled()
def write_report(
    folder: Path, baseline: str | None, metric: str, *, pdf: bool, latex: bool, progress: Progress
) -> Written:
    """`report`, which leaves it to the caller to give the warnings."""
    run, ratios, sections = read_run(folder), None, []
    trials = described(run)
    require_metric(trials, metric)
    if baseline is not None:
        pairs = pair(trials, baseline, metric)
        ratios = pairs.ratios()
        with replacing(folder / COMPARISON) as scratch:
            write_csv(ratios, scratch)
        sections.append(comparison_section(trials, pairs, ratios))
    progress(0, None)
    with replacing(folder / PARQUET) as scratch:
        trials.to_parquet(scratch, index=False)
    with replacing(folder / CSV) as scratch:
        write_csv(run.trials, scratch)
    sections += [*_sections(run, metric), *_troubles(run.trials)]
    blocks = list(named_blocks(sections))
    for done, (name, block) in enumerate(blocks):
        progress(done, len(blocks) + 1)
        write_block(folder, name, block, pdf=pdf, latex=latex)
    with replacing(folder / PAGE) as scratch:
        scratch.write_text(_page(run, sections), "utf-8")
    progress(len(blocks) + 1, len(blocks) + 1)
    earlier = other_files(folder, blocks)
    if ratios is None and (folder / COMPARISON).exists():
        earlier.insert(0, folder / COMPARISON)
    return Written(run, ratios, list(filter(None, [run.shortfall, _left_over(folder, earlier)])))


def _left_over(folder: Path, files: list[Path]) -> str | None:
    """A warning of files that would pass for this report's. Their owner may still want them."""
    if not files:
        return None
    names = ", ".join(path.relative_to(folder).as_posix() for path in files[:_MOST_NOTABLE])
    more = f" and {len(files) - _MOST_NOTABLE:,} more" if len(files) > _MOST_NOTABLE else ""
    return f"these files are not from this report, and may be out of date: {names}{more}"


def _page(run: Run, sections: list[Section]) -> str:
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
        sections=sections,
        counted=counted,
    )


def _sections(run: Run, metric: str) -> Iterator[Section]:
    for part, trials in _parts(run):
        sweep = Sweep(run, trials)
        sections = list(finding_sections(sweep))
        is_a_race = sweep.several_setups and not sweep.own_task
        sections.insert(0 if is_a_race else len(sections), speed_section(sweep))
        for section in (*transition_section(sweep, metric), *sections, *_notable(sweep)):
            section.part = part
            yield section


def _parts(run: Run) -> Iterator[tuple[str, pd.DataFrame]]:
    """The trials of each game, and of each grading model, as their scores do not compare."""
    games = run.trials.groupby("game", sort=False)
    for game, trials in games:
        words = [str(game)] if games.ngroups > 1 else []
        if run.returned != "gradings" or trials["model"].nunique() < 2:
            yield "".join(words), trials
            continue
        # A trial that gave no grade goes with the rest of its session.
        models = trials["model"].fillna(trials.groupby("session")["model"].transform("max"))
        for model, graded in trials.groupby(models.fillna(models.max())):
            yield ", ".join([*words, f"model {model}"]), graded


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
        ("The slowest", "configuration")
        if name == "seconds"
        else (f"The highest {name}", "verdict")
    )
    table = _listing("notable", caption, top, [beside, name], text_columns=4)
    yield Section("Boards that stand out", text, [table])


def _troubles(trials: pd.DataFrame) -> Iterator[Section]:
    columns = ["configuration", "status", "verdict", "message"]
    if (disputed := trials[trials["disputed"]]).size:
        text = (
            "These answers cannot all be right. A finished run has the puzzles in disagreements/."
        )
        yield Section(
            "Disagreements", text, [_listing("disagreements", "Their trials", disputed, columns)]
        )
    failed = trials[(trials["status"] != "ok") & ~trials["disputed"]]
    if failed.size:
        failed = failed.sort_values("status", key=lambda status: status == "timeout", kind="stable")
        text = f"{counted(len(failed), 'trial')} reached a limit, raised an error or crashed."
        listing = _listing(
            "failures", "Errors first", failed, ["configuration", "status", "message"]
        )
        yield Section("Trials without an answer", text, [listing])


def _listing(
    name: str,
    caption: str,
    trials: pd.DataFrame,
    columns: list[str],
    text_columns: int | None = None,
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
    return Table(name, caption, header, rows, text_columns or len(header))

"""A report's page: which sections a run calls for, and the HTML that holds them."""

from collections.abc import Iterator

import pandas as pd
from pandas.api.types import is_numeric_dtype

from boxsolve.analysis.blocks import Section, Table
from boxsolve.analysis.findings import finding_sections
from boxsolve.analysis.results import Run
from boxsolve.analysis.speed import speed_section, transition_section
from boxsolve.analysis.statistics import CLOCKS
from boxsolve.analysis.sweep import Sweep, with_marked_names
from boxsolve.core.templates import render
from boxsolve.core.terminal import counted

_MOST_LISTED = 50
_MOST_NOTABLE = 10


def dispute(run: Run) -> str | None:
    """Sentences on the answers that disagree, if any do."""
    trials = run.trials
    if not (puzzles := trials["id"][trials["disputed"]].nunique()):
        return None
    text = f"The answers disagree on {counted(puzzles, 'puzzle')}."
    if unsound := " and ".join(trials["configuration"][trials["unsound"]].unique()):
        text += f" A replay proves {unsound} unsound, and no finding about the boards rests on it."
    if (trials["disputed"] & (trials["status"] == "disagreement") & ~trials["unsound"]).any():
        text += " Some counts differ, and no replay can settle which is right."
    return text


def page(run: Run, sections: list[Section]) -> str:
    """The whole page, as one file with no scripts."""
    trials = run.trials
    return render(
        "analysis",
        "report.html",
        run=run,
        latest=run.sessions[-1],
        trials=len(trials),
        boards=len(trials[["source", "number"]].drop_duplicates()),
        statuses=trials["status"].value_counts().to_dict(),
        dispute=dispute(run),
        sections=sections,
        counted=counted,
    )


def sections_of(run: Run, metric: str, clock: str) -> Iterator[Section]:
    """All but the comparison with a baseline."""
    for part, trials in _parts(run):
        sweep = Sweep(run, trials, clock)
        sections = list(finding_sections(sweep))
        is_a_race = len(sweep.setups) > 1 and not sweep.own_task
        sections.insert(0 if is_a_race else len(sections), speed_section(sweep))
        for section in (*transition_section(sweep, metric), *sections, *_notable(sweep)):
            section.part = part
            yield section
    yield from _troubles(with_marked_names(run.trials))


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
    name = next((name for name in ("score", "par") if name in sweep.findings), sweep.clock)
    trials = sweep.trials[(sweep.trials["status"] == "ok") & ~sweep.trials["unsound"]]
    if trials.empty or not is_numeric_dtype(trials[name]):
        return
    ranked = trials[trials[name].notna()].sort_values(name, ascending=False, kind="stable")
    top = ranked.drop_duplicates("id").head(_MOST_NOTABLE)
    text = "The puzzle column of results.csv holds each one in full."
    caption, beside = (
        (f"The slowest in {CLOCKS[name]}", "configuration")
        if name in CLOCKS
        else (f"The highest {name}", "verdict")
    )
    table = _listing("notable", caption, top, [beside, name], text_columns=4)
    yield Section("Boards that stand out", text, [table])


def _troubles(trials: pd.DataFrame) -> Iterator[Section]:
    columns = ["configuration", "message"]
    at_fault = trials["status"] == "disagreement"
    if (disputed := trials[at_fault]).size:
        text = (
            "These answers are wrong, or in dispute. A finished run has the puzzles in "
            "disagreements/, and running disagreements.toml asks for them again."
        )
        yield Section(
            "Disagreements", text, [_listing("disagreements", "Their trials", disputed, columns)]
        )
    failed = trials[(trials["status"] != "ok") & ~at_fault]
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
    shown = shown.assign(puzzle=shown["name"].astype(object).fillna(shown["id"]))
    header = ["puzzle", "source", "number", *columns]
    rows = [
        ["" if pd.isna(v) else f"{v:.4g}" if isinstance(v, float) else str(v) for v in row]
        for row in shown[header].itertuples(index=False)
    ]
    return Table(name, caption, header, rows, text_columns or len(header))

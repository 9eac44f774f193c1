"""The sections of a report that tell what was found about the boards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf, isnan
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from boxsolve.analysis import plots
from boxsolve.analysis.blocks import Cell, Chart, Section, Table, share_cell
from boxsolve.analysis.figures import COLOUR_OF, COLOURS, GREY, panels
from boxsolve.analysis.statistics import clock_of, correlations, shares, summary
from boxsolve.analysis.sweep import FIT, GROUP, USUAL_RULES, Sweep, label, tally
from boxsolve.core.numbers import number, percent
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

_BOOKKEEPING = {
    "complete",
    "plan",
    "budget",
    "no_plan_within",
    "finished_by",
    "independent",
    "model",
}
_HEADLINE_MEASURES = ("score", "par", "shortest_plans", "solutions")
_ANSWER = ("verdict", "par", "grade")
_LARGEST = 1e150  # beyond this a variance overflows, and a value is likely to stand for infinity
_MOST_BARS = 48
_MOST_HISTOGRAMS = 12
_MOST_SECTIONS = 12
_MOST_CORRELATED = 24


def finding_sections(sweep: Sweep) -> Iterator[Section]:
    """Whichever sections the task's columns call for."""
    boards = sweep.boards
    names = [name for name in sweep.findings if sweep.own_task or name not in _BOOKKEEPING]
    flags = [name for name in names if is_bool_dtype(boards[name])]
    measures = [name for name in names if is_numeric_dtype(boards[name]) and name not in flags]
    measures = [name for name in measures if boards[name].notna().any()]
    foregone = boards["fit_only"].astype(bool).all() and boards["verdict"].nunique() == 1
    if boards["verdict"][boards["status"] == "ok"].notna().any() and not foregone:
        yield _verdicts(sweep)
    yield from _changes(sweep)
    for name in [name for name in names if name not in (*flags, *measures)][:_MOST_SECTIONS]:
        if 0 < boards[name].nunique() <= len(COLOURS):
            yield _categories(sweep, name, _title(name), _left_out(sweep, name))
    for name in flags[:_MOST_SECTIONS]:
        yield _flag(sweep, name)
    shown = measures[:_MOST_SECTIONS]
    if not sweep.own_task:
        shown = [name for name in _HEADLINE_MEASURES if name in measures]
        # Where the search stops at two solutions, their number only repeats the verdict.
        shown = [name for name in shown if name != "solutions" or boards[name].max() > 2]
    for name in shown:
        values = _numbers(boards[name])
        if name == "shortest_plans" and not sweep.own_task:
            values = values[values > 0]  # the rest are impossible, which the verdicts show
        if values.size:
            yield _distribution(sweep, name, values)
    if sweep.own_task or sweep.task == "grade":
        yield from _relations(sweep, measures)


def _verdicts(sweep: Sweep) -> Section:
    unknown = (sweep.boards["verdict"] == Verdict.UNKNOWN).any()
    note = " A board that no trial settled counts as unknown." if unknown else ""
    section = _categories(sweep, "verdict", "Verdicts", note)
    fit = sweep.boards["verdict"].isin(FIT)
    if fit.nunique() > 1:
        section.blocks[:0] = _heat(sweep, fit, "mean", "The share that is fit to publish", _rounded)
    return section


def _categories(sweep: Sweep, name: str, title: str, note: str) -> Section:
    boards = sweep.boards[sweep.boards[name].notna()]
    present = set(boards[name])
    values = [*(str(value) for value in COLOUR_OF if value in present)]
    values += sorted(present.difference(values))
    kinds = {value: boards[name] == value for value in values}
    overall = ", ".join(f"{percent(holds.mean())} {value}" for value, holds in kinds.items())
    blocks = _parts(name, f"The share of each {name}", boards, kinds, COLOUR_OF)
    return Section(title, f"Of {tally(boards)}: {overall}.{note}", blocks)


def _parts(
    name: str,
    caption: str,
    boards: pd.DataFrame,
    kinds: Mapping[str, "pd.Series[bool]"],
    colours: Mapping[str, str],
) -> list[Table | Chart]:
    """How each group divides among some kinds of board, as bars and with intervals."""
    found = {kind: shares(boards, GROUP, holds) for kind, holds in kinds.items()}
    first = next(iter(found.values()))
    parts = pd.DataFrame({label(kind): table["share"] for kind, table in found.items()})
    parts = parts.set_axis(list(first[GROUP])).head(_MOST_BARS)
    figure, [axes] = panels(height=0.5 + 0.3 * len(parts))
    plots.share_bars(axes, parts, colours)
    if len(kinds) == 1:  # a bar that is not stacked has room for its interval
        ends = first.head(_MOST_BARS)
        axes.hlines(np.arange(len(ends)) + 0.28, ends["low"], ends["high"], color="black", lw=1)
    rows = [
        [group, f"{total:,}", *(share_cell(table.iloc[place]) for table in found.values())]
        for place, (group, total) in enumerate(zip(first[GROUP], first["total"], strict=True))
    ]
    return [
        Chart(name, f"{caption}{_cut(len(first))}.", figure),
        Table(name, f"{caption}, with 95% intervals", ["boards", "n", *kinds], rows),
    ]


def _flag(sweep: Sweep, name: str) -> Section:
    holds = sweep.boards[name]
    text = f"True for {int(holds.sum()):,} of {tally(sweep.boards[holds.notna()])}."
    blocks = _parts(name, f"The share of {name}", sweep.boards, {name: holds}, {})
    heat = _heat(sweep, holds, "mean", f"The share of {name}", _rounded)
    return Section(_title(name), text + _left_out(sweep, name), [*blocks, *heat])


def _changes(sweep: Sweep) -> Iterator[Section]:
    """How often the same board has another answer under other rules or in another order."""
    answer = [name for name in _ANSWER if name in ("verdict", *sweep.findings)]
    boards = sweep.boards[_is_settled(sweep.boards) & sweep.boards["verdict"].notna()]
    if not sweep.variations or boards.empty:
        return
    variant = pd.Series(sweep.labels(boards, sweep.variations), boards.index)
    baseline = USUAL_RULES if (variant == USUAL_RULES).any() else variant.iloc[0]
    usual = variant == baseline
    # Shapes that differ only in their rules draw the same boards, unless only fit ones are kept.
    apart = boards["fit_only"].astype(bool) | boards["file"].notna()
    keys = ["source", "number", *(key for key in sweep.board_axes if key not in sweep.variations)]
    table = boards[[*keys, GROUP, *answer]].assign(source=boards["source"].where(apart, ""))
    before = table[usual].drop_duplicates(keys).drop(columns=GROUP)
    pairs = table[~usual].merge(before, on=keys, suffixes=("", "\0before"))
    if pairs.empty:
        return
    old = pairs[[f"{name}\0before" for name in answer]].astype(object).fillna("").to_numpy()
    changed = pd.Series((pairs[answer].astype(object).fillna("").to_numpy() != old).any(axis=1))
    text = (
        f"Each board is compared with itself under {baseline}. Its {' or '.join(answer)} "
        f"changed in {int(changed.sum()):,} of {counted(len(pairs), 'comparison')}."
    )
    kinds = {"changed answers": changed}
    blocks = _parts("changed answers", "The share of answers that changed", pairs, kinds, {})
    if "par" in answer and is_numeric_dtype(pairs["par"]):
        blocks[:1] = _par_changes(pairs)
    yield Section("What the variations change", text, blocks)


def _par_changes(pairs: pd.DataFrame) -> list[Table | Chart]:
    before, after = (pairs[key].astype(float).fillna(inf) for key in ("par\0before", "par"))
    kinds = {
        "shorter par": (after < before) & (before < inf),
        "same par": (after == before) & (before < inf),
        "longer par": (before < after) & (after < inf),
        "no plan now": (before < inf) & (after == inf),
        "a plan now": (before == inf) & (after < inf),
        "no plan either way": (before == inf) & (after == inf),
    }
    colours = (COLOURS[0], "#dadce0", COLOURS[1], COLOURS[4], COLOURS[2], GREY)
    found = {kind: holds for kind, holds in kinds.items() if holds.any()}
    caption = "What becomes of each board's par"
    return _parts("par-change", caption, pairs, found, dict(zip(kinds, colours, strict=True)))


def _distribution(sweep: Sweep, name: str, values: "pd.Series[float]") -> Section:
    boards = sweep.boards.loc[values.index].assign(**{name: values})
    finite = values[values.abs() < inf]
    spreads = summary(boards, GROUP, name)
    rows = [[row[GROUP], *_spread(row)] for _, row in spreads.iterrows()]
    text = (
        f"Over the {tally(boards)} with a value, the median is {number(_median(values))} "
        f"and the range {number(values.min())} to {number(values.max())}."
    )
    if endless := len(values) - len(finite):
        text += f" It is infinite for {endless:,} of them, which the chart alone leaves out."
    text += _left_out(sweep, name)
    if name == "solutions" and not sweep.own_task and (cut := int((~boards["complete"]).sum())):
        text += (
            f" A limit cut the list short on {counted(cut, 'puzzle')}, so these are lower bounds."
        )
    chart = [_histograms(name, finite, boards[GROUP])] if finite.size else []
    table = Table(name, "Means, with 95% intervals", ["boards", *_SPREAD_HEADER], rows)
    heat = _heat(sweep, values, "median", f"The median of {name}", number)
    return Section(_title(name), text, [*chart, table, *heat])


def _histograms(name: str, values: "pd.Series[float]", groups: "pd.Series[Any]") -> Chart:
    samples = {str(group): each for group, each in values.groupby(groups, observed=True)}
    if len(samples) > _MOST_HISTOGRAMS:
        figure, [axes] = panels(height=0.5 + 0.25 * min(len(samples), _MOST_BARS))
        plots.boxes(axes, dict(list(samples.items())[:_MOST_BARS]))
        axes.set_xlabel(label(name))
        return Chart(
            name, f"The range, quartiles and median of {name}{_cut(len(samples))}.", figure
        )
    longest = max(map(len, samples))
    across = 3 if longest <= 32 else 2 if longest <= 58 else 1
    figure, grid = panels(len(samples), height=1.7 if len(samples) > 1 else 2.6, across=across)
    plots.histograms(grid, samples)
    figure.supxlabel(label(name), size="medium")
    return Chart(name, f"The distribution of {name}.", figure)


def _median(values: "pd.Series[float]") -> float:
    with np.errstate(invalid="ignore"):  # halfway between two infinities there is no number
        return float(values.median())


def _is_settled(boards: pd.DataFrame) -> "pd.Series[bool]":
    return (boards["status"] == "ok") & (boards["verdict"] != Verdict.UNKNOWN)


def _left_out(sweep: Sweep, name: str) -> str:
    """A warning of the boards that failed to give a value, as they tend to be the hard ones."""
    missing = sweep.boards[sweep.boards[name].isna() & ~_is_settled(sweep.boards)]
    if missing.empty:
        return ""
    ending = "settled it" if (missing["status"] == "ok").any() else "finished"
    return f" This leaves out {tally(missing)} on which no trial {ending}."


def _relations(sweep: Sweep, measures: Sequence[str]) -> Iterator[Section]:
    boards = sweep.boards[sweep.boards["status"] == "ok"]
    if sweep.task == "grade":
        boards = boards[boards["score"].notna()] if "score" in boards else boards[:0]
    effort = [
        name
        for name in map(str, boards)
        if name.startswith("stat_") and clock_of(name) in (None, sweep.clock)
    ]
    names = [str(name) for name in (*measures, *effort) if is_numeric_dtype(boards[name])]
    names = [name for name in dict.fromkeys(names) if boards[name].nunique() > 1]
    if len(names) < 2 or len(boards) < 3:
        return
    grid = correlations(boards, names[:_MOST_CORRELATED]).rename(index=label, columns=label)
    margin = max(1.2, 0.08 * max(map(len, grid.index)))
    figure, [axes] = panels(
        height=margin + 0.36 * len(grid), width=min(8.6, 1.3 + margin + 0.8 * len(grid))
    )
    plots.heat_map(axes, grid, "{:.2f}".format, colours="RdBu", span=(-1, 1))
    whole = boards.assign(**{GROUP: ""}, **{name: _numbers(boards[name]) for name in names})
    rows = [[name, *_spread(summary(whole, GROUP, name).iloc[0])] for name in names]
    text = f"Over {tally(boards)}, with all groups pooled."
    if sweep.task == "grade":
        text += " Grades come from a model of a player, and are not validated on people."
        text += " The stat_ columns are a solver's effort."
    yield Section(
        "How the measures relate",
        text,
        [
            Chart("correlations", "Spearman's rank correlation of each pair of measures.", figure),
            Table("measures", "Every measure", ["measure", *_SPREAD_HEADER], rows),
        ],
    )


def _heat(
    sweep: Sweep, values: "pd.Series[Any]", how: str, what: str, text: Callable[[float], str]
) -> list[Table | Chart]:
    """A heat map, where the sweep has two axes or more. The last one runs across."""
    if len(sweep.free_axes) < 2:
        return []
    *down, across = sweep.free_axes
    boards = sweep.boards.loc[values.index]
    keys = [sweep.labels(boards, down), sweep.labels(boards, [across])]
    grid = values.astype(float).groupby(keys, observed=True).agg(how).unstack()
    if not 1 < min(grid.shape) <= max(grid.shape) <= _MOST_BARS:
        return []
    margin = 0.08 * max(len(str(name)) for name in grid.index)
    figure, [axes] = panels(
        height=0.5 + 0.36 * len(grid), width=min(8.6, 1 + margin + 1.3 * grid.shape[1])
    )
    plots.heat_map(axes, grid, text)
    caption = f"{what}, by {', '.join(down)} and {across}."
    return [Chart(f"heat {what.removeprefix('The ')}", caption, figure)]


_SPREAD_HEADER = ("n", "mean", "least", "median", "most")


def _spread(row: "pd.Series[Any]") -> list[Cell | str]:
    interval = "" if isnan(row["low"]) else f"{number(row['low'])} to {number(row['high'])}"
    count = Cell(f"{row['total']:,}", f"{row['infinite']:,} infinite" if row["infinite"] else "")
    ends = [number(row[key]) for key in ("min", "median", "max")]
    return [count, Cell(number(row["mean"]), interval), *ends]


def _numbers(column: "pd.Series[Any]") -> "pd.Series[float]":
    """A column's values, with the vast ones made infinite."""
    values = column.astype(float).dropna()
    return values.where(values.abs() < _LARGEST, values * inf)


def _rounded(share: float) -> str:
    """Whole percents, where 0% and 100% mean none and all.

    >>> [_rounded(share) for share in (0, 0.004, 0.5, 0.996, 1)]
    ['0%', '<1%', '50%', '>99%', '100%']
    """
    text = f"{share:.0%}"
    return text if share in (0, 1) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _cut(groups: int) -> str:
    return f", for the first {_MOST_BARS} of {groups:,} groups" if groups > _MOST_BARS else ""

"""Charts. Each draws on the axes given, so that it can be one panel of several."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from math import inf
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from boxsolve.analysis.figures import COLOUR_OF, COLOURS, GREY, characters_across, is_wide, styled
from boxsolve.core.numbers import duration, number
from boxsolve.core.terminal import harmless

_MARKERS = "osD^vPX"
_DASHES = ("-", "--", ":", "-.")
_MOST_STEPS = 400
_MOST_BARS = 40
_MOST_VECTOR_DOTS = 2000
_SHORTEST_SECONDS = 1e-6


@styled()
def share_bars(axes: Axes, shares: pd.DataFrame, colours: Mapping[str, str] | None = None) -> None:
    """One stacked bar for each row of a table whose columns are shares that add up to 1."""
    left, labels = np.zeros(len(shares)), _wrapped(shares.index)
    for part, usual in zip(shares.columns, cycle(COLOURS)):
        widths, colour = shares[part].to_numpy(float), (colours or {}).get(part, usual)
        bars = axes.barh(labels, widths, 0.72, left, color=colour, label=part)
        texts = [
            f"{width:.0%}" if width >= (0.06 if is_wide() else 0.14) else "" for width in widths
        ]
        axes.bar_label(bars, texts, label_type="center", color=_ink(to_rgb(colour)), size="small")
        left += widths
    axes.set(xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(visible=False)
    if is_wide():
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, borderaxespad=0.2)
    else:
        legend_above([axes])


@styled()
def interval_lines(
    axes: Axes, table: pd.DataFrame, x: str, series: str, value: str = "share"
) -> None:
    """A line in a band from `low` to `high` for each series of `shares` or `summary`."""
    table = table.assign(**{x: _places(axes, table[x])})
    for place, (name, rows) in enumerate(table.groupby(series, observed=True, sort=False)):
        _line_in_band(axes, place, name, rows[x], rows[["low", value, "high"]])
    axes.set_xlabel(x)
    if value == "share":
        axes.yaxis.set_major_formatter(PercentFormatter(1))


@styled()
def histograms(panels: Sequence[Axes], samples: Mapping[str, "pd.Series[float]"]) -> None:
    """One panel for each sample, all with the same bins, in shares of the sample."""
    every = np.concatenate([sample.to_numpy(float) for sample in samples.values()])
    least, most = every.min(), every.max()
    whole = bool((every == every.round()).all())
    long_tailed = least > 0 and most > 30 * np.median(every)
    if long_tailed:
        bins = np.geomspace(least, most, 21)
    elif whole:
        step = (most - least) // _MOST_BARS + 1
        bins = least - 0.5 + step * np.arange((most - least) // step + 2)
    else:
        bins = np.histogram_bin_edges(every, 24)
    for axes, (name, sample) in zip(panels, samples.items(), strict=True):
        heights = np.histogram(sample, bins)[0] / max(len(sample), 1)
        axes.bar(bins[:-1], heights, np.diff(bins), align="edge", edgecolor="white", linewidth=0.4)
        axes.set_title(name, wrap=True)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(visible=False, axis="x")
        if long_tailed:
            axes.set_xscale("log")
            _label(axes.xaxis, number)
        else:
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=whole, steps=[1, 2, 5, 10]))


@styled()
def boxes(axes: Axes, samples: Mapping[str, "pd.Series[float]"]) -> None:
    """Each sample's range, quartiles and median, for more samples than histograms have room for."""
    ends = np.array([sample.quantile([0, 0.25, 0.5, 0.75, 1]) for sample in samples.values()])
    places = np.arange(len(samples))
    axes.hlines(places, ends[:, 0], ends[:, 4], color=GREY, linewidth=1)
    axes.hlines(places, ends[:, 1], ends[:, 3], color=COLOURS[5], linewidth=8)
    axes.plot(ends[:, 2], places, "o", color=COLOURS[0], ms=5)
    axes.set_yticks(places, _wrapped(samples))
    axes.set_ylim(len(samples) - 0.5, -0.5)


@styled()
def heat_map(
    axes: Axes,
    grid: pd.DataFrame,
    text: Callable[[float], str] = number,
    *,
    colours: str = "Blues",
    span: tuple[float, float] | None = None,
) -> None:
    """A table with each cell shaded by its value, which is written in it."""
    values = grid.to_numpy(float, na_value=np.nan)
    least, most = span or (None, None)
    mesh = axes.pcolormesh(values, cmap=colours, vmin=least, vmax=most, edgecolor="white", lw=1)
    size = min(9.5, 150 / max(grid.shape)) if is_wide() else min(7, 40 / grid.shape[1])
    for (row, col), value in np.ndenumerate(values):
        if not np.isnan(value):
            ink = "black" if np.isinf(value) else _ink(mesh.cmap(mesh.norm(value)))
            axes.text(col + 0.5, row + 0.5, text(value), ha="center", va="center", c=ink, size=size)
    names = list(map(str, grid.columns))
    slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(np.arange(len(names)) + 0.5, names, **slant if _crowded(names, 0.64) else {})
    axes.set_yticks(np.arange(len(grid)) + 0.5, _wrapped(grid.index))
    axes.set(ylim=(len(grid), 0), xlabel=grid.columns.name, ylabel=grid.index.name)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)


@styled()
def cactus(axes: Axes, times: Mapping[str, "pd.Series[float]"], time_limit: float | None) -> None:
    """How many trials each engine solves within a time. `times` come from `solving_times`.

    If the engines had different numbers of trials, the axis gives each one's share.
    """
    most = max(map(len, times.values()))
    for place, (name, each) in enumerate(times.items()):
        solved = np.sort(each[each < inf].to_numpy(float)).clip(_SHORTEST_SECONDS)
        kept = np.unique(np.linspace(0, len(solved) - 1, min(len(solved), _MOST_STEPS)).astype(int))
        marker = "." if len(solved) < 30 else ""
        along = (kept + 1) * most / len(each)
        axes.plot(along, solved[kept], label=name, marker=marker, **_line_style(place))
    axes.set(xlabel="trials solved", xlim=(0, 1.02 * most))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if any(len(each) != most for each in times.values()):
        axes.xaxis.set_major_formatter(PercentFormatter(most, decimals=0))
        axes.set_xticks(np.linspace(0, most, 5))
    failed = any((each == inf).any() for each in times.values())
    _log_axis(axes, duration, time_limit if failed else None)


@styled()
def scaling(
    axes: Axes,
    timings: pd.DataFrame,
    x: str,
    series: str,
    time_limit: float | None,
    text: Callable[[float], str] = duration,
) -> None:
    """Medians with their quartiles, from `timings`. One past the limit is drawn hollow, on it.

    Categorical columns keep their places and colours from one panel to the next.
    """
    at, names = _places(axes, timings[x]), pd.Categorical(timings[series])
    ends = timings[["low", "median", "high"]].replace(inf, time_limit or np.nan)
    for place, name in enumerate(names.categories):
        rows, past = names == name, (names == name) & (timings["median"] == inf)
        colour = _line_in_band(axes, place, name, at[rows], ends[rows])
        axes.plot(at[past], ends["median"][past], _MARKERS[place % 7], ms=7, c=colour, mfc="white")
    # A count of effort may be 0, which has no logarithm.
    if ends.min().min() > 0:
        _log_axis(axes, text, time_limit if (timings["high"] == inf).any() else None)


@styled()
def ratio_dots(axes: Axes, ratios: pd.DataFrame) -> None:
    """The rows of `compare`. A ratio that is not `clear` is drawn hollow."""
    places, clear = np.arange(len(ratios)), ratios["clear"].to_numpy()
    low, high = (
        ratios[key].clip(ratios["ratio"] / 1e3, ratios["ratio"] * 1e3) for key in ("low", "high")
    )
    axes.hlines(places, low, high, color=COLOURS[0], alpha=0.45, linewidth=3)
    for chosen, face in ((clear, COLOURS[0]), (~clear, "white")):
        axes.plot(ratios["ratio"][chosen], places[chosen], "o", color=COLOURS[0], mfc=face)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(places, _wrapped(ratios["configuration"]))
    axes.set(xscale="log", ylim=(len(ratios) - 0.5, -0.5))
    _label(axes.xaxis, number)


@styled()
def scatter(
    axes: Axes, pairs: pd.DataFrame, kind: str, text: Callable[[float], str], limit: float | None
) -> None:
    """Each row's `value` against its `baseline`, on one logarithmic scale, coloured by `kind`."""
    style: dict[str, Any] = {"ms": 4.5, "mew": 0, "alpha": 0.75}
    style["rasterized"] = len(pairs) > _MOST_VECTOR_DOTS
    for (name, rows), marker in zip(pairs.groupby(kind), cycle(_MARKERS)):
        colour = COLOUR_OF.get(str(name), GREY)
        axes.plot(rows["baseline"], rows["value"], marker, label=name, color=colour, **style)
    both = pairs[["baseline", "value"]].to_numpy()
    span = both.min() / 1.3, both.max() * 1.3
    axes.plot(span, span, color="black", linewidth=0.8, zorder=1)
    if limit and limit < span[1]:
        for line in (axes.axhline, axes.axvline):
            line(limit, color=GREY, linestyle=(0, (4, 3)), linewidth=1, zorder=1)
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span)
    for axis in (axes.xaxis, axes.yaxis):
        _label(axis, text)
    axes.tick_params("x", which="both", labelrotation=45)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, handletextpad=0, borderaxespad=0)


@styled()
def legend_above(panels: Sequence[Axes]) -> None:
    """One legend for panels that show the same series."""
    handles, labels = panels[0].get_legend_handles_labels()
    widths = [len(label) + 8 for label in labels]
    room = characters_across()
    across = max(1, len(labels) if sum(widths) <= room else room // max(widths))
    panels[0].figure.legend(handles, labels, loc="outside upper center", ncols=across)


def _places(axes: Axes, steps: "pd.Series[Any]") -> "pd.Series[float]":
    """Where steps lie on the x axis. Any but numbers, such as sizes, are spaced evenly."""
    kinds = pd.Categorical(steps, None if steps.dtype == "category" else steps.dropna().unique())
    if are_numbers(kinds.categories):
        if all(step % 1 == 0 for step in kinds.categories):
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        return steps.astype(float)
    labels, grid = list(map(harmless, map(str, kinds.categories))), axes.get_gridspec()
    crowded = _crowded(labels, 0.82 / (grid.ncols if grid else 1))
    axes.set_xticks(range(len(labels)), labels, rotation=45 if crowded else 0)
    return pd.Series(kinds.codes, steps.index, dtype=float)


def are_numbers(steps: pd.Index) -> bool:
    """Whether an axis's values can be placed by their size."""
    return is_numeric_dtype(steps) and not is_bool_dtype(steps)


def _line_in_band(axes: Axes, place: int, name: object, at: Any, ends: pd.DataFrame) -> Any:
    """Draw the middle one of three columns between the other two, and return its colour."""
    style, (low, middle, high) = _line_style(place), ends.to_numpy(float).T
    axes.plot(at, middle, marker=_MARKERS[place % 7], ms=4, label=str(name), **style)
    axes.fill_between(at, low, high, color=style["color"], alpha=0.14, linewidth=0)
    return style["color"]


def _log_axis(axes: Axes, text: Callable[[float], str], limit: float | None) -> None:
    if limit:
        axes.axhline(limit, color=GREY, linestyle=(0, (4, 3)), linewidth=1, zorder=1)
    axes.set_yscale("log")
    _label(axes.yaxis, text)


def _label(axis: Any, text: Callable[[float], str]) -> None:
    """Plain labels for a logarithmic axis, between the powers of ten too if it spans few."""

    def minor(value: float, _: object) -> str:
        least, most = axis.get_view_interval()
        span = most / least
        return text(value) if span < 4 or (span < 50 and f"{value:e}"[0] in "25") else ""

    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))
    axis.set_minor_formatter(FuncFormatter(minor))


def _line_style(place: int) -> dict[str, Any]:
    turn, colour = divmod(place, len(COLOURS))
    return {"color": COLOURS[colour], "linestyle": _DASHES[turn % len(_DASHES)], "linewidth": 1.7}


def _crowded(labels: Sequence[str], share: float) -> bool:
    return (max(map(len, labels), default=0) + 1) * len(labels) > share * characters_across()


def _wrapped(labels: Iterable[object]) -> list[str]:
    """Labels for the left of a chart, which in a column's width would leave it no room."""
    return [
        str(each) if is_wide() else fill(str(each), characters_across() // 3) for each in labels
    ]


def _ink(colour: Any) -> str:
    """Black or white, whichever reads better on a colour."""
    return "black" if np.dot(colour[:3], (0.3, 0.59, 0.11)) > 0.5 else "white"

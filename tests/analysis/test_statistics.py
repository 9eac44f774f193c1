"""The figures of a report, against values worked out by formula."""

from math import inf

import pandas as pd
import pytest

from boxsolve.analysis import plots
from boxsolve.analysis.figures import panels, save_figure
from boxsolve.analysis.statistics import correlations, shares, summary, timings


def test_shares_have_wilson_intervals_and_leave_out_missing_values():
    holds = pd.array([True] * 8 + [False] * 2 + [None], dtype="boolean")
    [row] = shares(pd.DataFrame({"g": "a", "holds": holds}), "g", "holds").to_dict("records")
    expected = {"g": "a", "hits": 8, "total": 10, "share": 0.8, "low": 0.4902, "high": 0.9433}
    assert row == pytest.approx(expected, abs=1e-4)


def test_a_mean_has_a_t_interval():
    row = summary(pd.DataFrame({"g": "a", "x": [1, 2, 3, None]}), "g", "x").iloc[0]
    assert (row["total"], row["mean"], row["high"]) == pytest.approx(
        (3, 2, 2 + 4.3027 / 3**0.5), 1e-4
    )


def test_par2_keeps_time_outs_errors_and_late_answers():
    trials = pd.DataFrame(
        {
            "engine": "a",
            "status": ["ok", "ok", "ok", "timeout", "crashed"],
            "seconds": [1, 3, 11, 10, None],
        }
    )
    row = timings(trials, "engine", 10).iloc[0]
    assert (row["solved"], row["par2"], row["low"], row["median"]) == (2, 64 / 5, 3, inf)


def test_correlations_are_of_ranks():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1000, 100, 10, 1]})
    assert correlations(table, ["x", "y"]).loc["x", "y"] == pytest.approx(-1)


def test_the_same_data_gives_the_same_figure(tmp_path):
    table = pd.DataFrame({"size": "$a^$", "atoms": [1, 1, 2, 2], "fit": [True, False, True, True]})
    for name in ("a.svg", "b.svg", "c.png"):
        figure, grid = panels()
        plots.interval_lines(grid[0], shares(table, ["size", "atoms"], "fit"), "atoms", "size")
        plots.legend_above(grid)
        save_figure(figure, tmp_path / name)
    assert "$a^$" in (tmp_path / "a.svg").read_text()
    assert (tmp_path / "a.svg").read_text() == (tmp_path / "b.svg").read_text()
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")

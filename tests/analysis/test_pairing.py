"""Paired comparisons."""

import re
from math import inf
from random import Random

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy import stats

import boxsolve
from tests.experiments import query


def trials(limit=100, **times):
    """A run's rows, from each configuration's times. A row of them is one board's replicates."""
    table = pd.DataFrame(
        {
            "source": "boxes",
            "number": number,
            "configuration": name,
            "status": "ok" if time < inf else "timeout" if time == inf else "error",
            "verdict": ("unique", "ambiguous")[number % 2] if time < inf else "unknown",
            "seconds": time if time < inf else 0.001,
        }
        for name, boards in times.items()
        for number, replicates in enumerate(boards)
        for time in np.atleast_1d(replicates)
    )
    table.attrs["time_limit"] = limit
    return table


def test_the_figures_are_those_of_a_paired_t_test_on_logarithms():
    old, new = [1, 4, 9, 2, 30], [0.5, 3, 4, 2.5, 11]
    [row] = boxsolve.compare(
        trials(old=old, new=new).sample(frac=1, random_state=0), "old"
    ).itertuples()
    test = stats.ttest_rel(np.log(new), np.log(old))
    assert (row.configuration, row.pairs) == ("new", 5)
    assert row.ratio == pytest.approx(stats.gmean(new) / stats.gmean(old))
    assert (row.low, row.high, row.p) == pytest.approx(
        (*np.exp(test.confidence_interval()), test.pvalue)
    )


def test_replicates_of_a_board_are_one_pair():
    old, new = np.array([1, 4, 9.0]), np.array([0.5, 3, 4])
    once = boxsolve.compare(trials(old=old, new=new), "old")
    pooled = trials(old=np.outer(old, [0.5, 1, 2]), new=np.outer(new, [0.25, 4]))
    pd.testing.assert_frame_equal(boxsolve.compare(pooled, "old"), once)


@pytest.mark.slow
@pytest.mark.parametrize(("rivals", "boards"), [(1, 6), (4, 12)])
def test_a_configuration_is_seldom_found_to_differ_from_itself(rivals, boards):
    rng, found = np.random.default_rng(1), 0
    for _ in range(100):
        hardness = rng.lognormal(0, 2, (boards, 1))
        # Long tails, a board that suits one search, and time-outs.
        copies = {
            f"copy{n}": hardness
            * rng.lognormal(0, 0.5, (boards, 1))
            * (1 + rng.pareto(1.5, (boards, 2)))
            for n in range(rivals + 1)
        }
        table = boxsolve.compare(trials(20, **copies), "copy0")
        differs = (table["low"] > 1) | (table["high"] < 1)
        assert list(differs) == list(table["p"] < 0.05)
        found += differs.any()
    assert found <= 10  # a true rate of 5% gives more once in a hundred


def test_going_first_on_a_board_is_not_taken_for_a_difference(tmp_path):
    met, rng = set(), Random(0)

    def cold_start(trial):
        cost = rng.lognormvariate(0, 0.1) * (1 if trial.seed in met else 2)
        met.add(trial.seed)
        return {"cost": cost}

    boxsolve.register_task("cold start", cold_start, options={"copy": "a"})
    instances = {"game": "blackbox", "count": 60}
    vary = {"engine": "reference", "copy": ["a", "b"]}
    boxsolve.run({"task": "cold start", "instances": instances, "vary": vary}, tmp_path, jobs=1)
    [row] = boxsolve.compare(tmp_path, "copy=a", metric="cost").itertuples()
    assert (row.configuration, row.pairs) == ("reference copy=b", 60)
    assert row.low < 1 < row.high


def test_a_time_out_counts_as_the_limit_and_an_error_is_left_out():
    table = trials(8, old=[1, 2, inf, 1, 1], new=[inf, 1, inf, np.nan, [1, np.nan]])
    found = boxsolve.compare(table, "old")
    assert found.loc[0, ["pairs", "timeouts", "left_out"]].tolist() == [3, 2, 2]
    assert found["ratio"][0] == pytest.approx((8 * 0.5 * 1) ** (1 / 3))
    assert "time limit of 8 s" in found.attrs["method"]


def test_two_sides_that_always_run_out_of_time_are_not_shown_to_be_alike():
    [row] = boxsolve.compare(trials(8, old=[inf] * 9, new=[inf] * 9), "old").itertuples()
    assert (row.pairs, row.timeouts) == (9, 9)
    assert np.isnan([row.low, row.high, row.p]).all()
    [row] = boxsolve.compare(trials(8, old=[1, 2, 1, 2], new=[inf] * 4), "old").itertuples()
    assert row.low > 1


def test_boards_are_paired_by_their_ids_and_not_by_their_places():
    old = trials(old=[1, 10, 100]).assign(board_id=["a", "b", "c"])
    new = trials(new=[20, 2, 2, 7]).assign(board_id=["b", "a", "a", "d"])
    [row] = boxsolve.compare(pd.concat([old, new]), "old", by="configuration").itertuples()
    assert (row.pairs, row.ratio) == (2, pytest.approx(2))


def test_a_quick_wrong_answer_wins_nothing(cli, tmp_path):
    def hasty(box, settings):
        if box.id[-1] < "8":
            return boxsolve.BoxAnswer(complete=True)
        return boxsolve.BoxAnswer(solutions=boxsolve.solve(box).solutions, complete=True)

    boxsolve.register_engine("blackbox", "hasty", hasty)
    instances = {"game": "blackbox", "size": 5, "atoms": 2, "fit_only": True, "count": 16}
    with pytest.raises(boxsolve.Disagreement):
        boxsolve.run(
            {"instances": instances, "vary": {"engine": ["sat", "hasty"]}}, tmp_path, jobs=1
        )
    query(tmp_path, "UPDATE trials SET seconds = iif(configuration = 1, 1, 0.01 * (1 + number))")
    ran = cli("report", tmp_path, "--baseline", "sat")
    table = boxsolve.read_results(tmp_path)
    wrong, right = (table["board_id"][table["disputed"] == each] for each in (True, False))
    [row] = pd.read_csv(tmp_path / "comparison.csv").itertuples()
    assert (row.pairs, row.disputed) == (right.nunique(), wrong.nunique())
    assert (row.disputed > 0, row.high < 1) == (True, True)
    assert "left out: answers disagree" in ran.err
    assert list(pd.read_csv(tmp_path / "tables/comparison.csv")["finding"]) == ["answers disagree"]
    assert list(pd.read_csv(tmp_path / "tables/times.csv")["solved"]) == [16, len(right) // 2]
    assert "<td><strong>" not in (tmp_path / "report.html").read_text()


def test_no_file_of_an_earlier_report_passes_for_this_ones(cli, tmp_path):
    instances = {"game": "blackbox", "size": 4, "atoms": 2, "count": 3}
    boxsolve.run(
        {"instances": instances, "vary": {"engine": ["reference", "sat"]}}, tmp_path, jobs=1
    )
    assert "out of date" not in cli("report", tmp_path, "--baseline", "sat", "--pdf", "--latex").err
    ran = cli("report", tmp_path, "--baseline", "reference")
    assert "to that of reference" in (tmp_path / "tables/comparison.tex").read_text()
    figure = PdfReader(tmp_path / "figures/comparison.pdf").pages[0].extract_text()
    assert "that of reference" in figure
    assert "date: figures/scatter-reference.pdf, figures/scatter-reference.svg\n" in ran.err
    with pytest.warns(boxsolve.InputWarning, match="out of date: comparison.csv, figures/"):
        boxsolve.report(tmp_path)
    assert (tmp_path / "comparison.csv").exists()


def test_a_count_may_be_zero_and_has_no_value_after_a_time_out():
    table = trials(old=[0, 3, 7], new=[1, 7, inf])
    table = table.assign(conflicts=table["seconds"].round())
    found = boxsolve.compare(table, "old", metric="conflicts")
    assert found.loc[0, ["pairs", "ratio", "left_out"]].tolist() == pytest.approx([2, 2, 1])
    assert "1 is added to all" in found.attrs["method"]
    assert np.isnan(found["low"][0])  # two equal ratios prove nothing


def test_a_board_that_timed_out_keeps_its_verdict():
    found = boxsolve.compare(trials(8, old=[1, 1, 1, 1], new=[inf, 2, 2, 2]), "old", by="verdict")
    assert dict(zip(found["verdict"], found["ratio"], strict=True)) == pytest.approx(
        {"unique": 4, "ambiguous": 2}
    )


@pytest.mark.parametrize(
    ("baseline", "metric", "cause"),
    [
        ("cpsat", "seconds", "could be any of 'cpsat a=1', 'cpsat a=2'"),
        ("cpsat a=3", "seconds", "unknown baseline"),
        ("a=1", "second", "did you mean 'seconds'"),
        ("a=1", "verdict", "holds no numbers"),
    ],
)
def test_a_wrong_comparison_is_refused(baseline, metric, cause):
    with pytest.raises(boxsolve.InvalidInput, match=cause):
        boxsolve.compare(trials(**{"cpsat a=1": [1], "cpsat a=2": [1]}), baseline, metric=metric)


@pytest.mark.parametrize(
    ("factor", "wins"), [("0.3 + 0.01 * number", True), ("0.5 + 0.9 * (number % 2)", False)]
)
def test_the_page_marks_a_winner_only_outside_the_interval(cli, tmp_path, factor, wins):
    instances = {"game": "blackbox", "size": 4, "atoms": 2, "rays": 6, "count": 10}
    boxsolve.run(
        {"instances": instances, "vary": {"engine": ["reference", "sat"]}}, tmp_path, jobs=1
    )
    query(tmp_path, f"UPDATE trials SET seconds = iif(configuration = 1, 1, {factor})")
    ran = cli("report", tmp_path, "--baseline", "reference", *["--pdf", "--latex"] * wins)
    page = (tmp_path / "report.html").read_text()
    [row] = pd.read_csv(tmp_path / "comparison.csv").itertuples()
    assert (row.ratio < 1, row.high < 1, "<strong>" in page) == (True, wins, wins)
    assert ("no clear difference" in ran.err) == (not wins)
    assert "PAR2 by verdict" in page
    assert len(list(tmp_path.glob("figures/*.svg"))) == page.count("<img")
    assert len(list(tmp_path.glob("figures/*.pdf"))) == page.count("<img") * wins
    if wins:
        assert (
            "reference" in PdfReader(tmp_path / "figures/scatter-sat.pdf").pages[0].extract_text()
        )
        latex = (tmp_path / "tables/comparison.tex").read_text()
        assert re.search(rf"sat & 10 & \\textbf{{{row.ratio:.3g} \(.*\)}} & \$<\$0.001", latex)


def test_joined_runs_keep_their_time_outs_options_and_configurations(tmp_path):
    def scripted(trial):
        if trial.engine == "sat" and trial.options["depth"] == 2:
            raise boxsolve.LimitReached("out of time")
        return {}

    boxsolve.register_task("by depth", scripted, options={"depth": 1})
    tables = []
    for seed, limit in ((1, 50), (2, 90)):
        spec = {
            "task": "by depth",
            "seed": seed,
            "time_limit": limit,
            "instances": {"game": "blackbox", "count": 3},
            "vary": {"engine": ["reference", "sat"], "depth": [1, 2]},
        }
        boxsolve.run(spec, tmp_path / str(seed), jobs=1)
        boxsolve.read_results(tmp_path / str(seed)).to_csv(tmp_path / "saved.csv")
        tables.append(pd.read_csv(tmp_path / "saved.csv").assign(seconds=1.0))
    joined = pd.concat(tables)
    [row] = boxsolve.compare(joined, "reference").itertuples()
    assert (row.pairs, row.timeouts, row.left_out) == (6, 6, 0)
    assert row.ratio == pytest.approx((50 * 90) ** 0.25)
    assert len(boxsolve.compare(joined, "reference depth=1")) == 3


def test_runs_of_the_same_boards_are_told_apart_and_capped_alike():
    lean = trials(cpsat=[1, 1, inf]).assign(encoding="lean", time_limit=5)
    other = trials(cpsat=[2, 20, inf]).assign(encoding="textbook", time_limit=60)
    [row] = boxsolve.compare(pd.concat([lean, other]), "lean").itertuples()
    assert (row.configuration, row.pairs, row.timeouts) == ("cpsat encoding=textbook", 3, 2)
    assert row.ratio == pytest.approx((2 * 5 * 1) ** (1 / 3))


def test_a_side_that_gives_up_first_wins_nothing(cli, tmp_path):
    instances = {"game": "nucleus", "par": "4-6", "count": 5}
    vary = {"engine": "sat", "max_pulses": [2, 9]}
    boxsolve.run({"instances": instances, "vary": vary}, tmp_path, jobs=1)
    query(tmp_path, "UPDATE trials SET seconds = iif(configuration = 2, 1, 0.01 * number)")
    ran = cli("report", tmp_path, "--baseline", "max_pulses=9")
    assert "lower, but only it stopped with no verdict on 5" in ran.err
    assert "<strong>" not in (tmp_path / "report.html").read_text()
    assert pd.read_csv(tmp_path / "tables/times.csv")["solved"][0] == "5 (5 with no verdict)"
    [row] = boxsolve.compare(tmp_path, "max_pulses=2").itertuples()
    assert (row.stopped, row.baseline_stopped, row.timed_apart) == (0, 5, 0)


def test_a_configuration_that_was_timed_later_wins_nothing(cli, tmp_path):
    instances = {"game": "blackbox", "size": 6, "atoms": 2, "count": 5}
    for engines in (["reference"], ["reference", "sat"]):
        boxsolve.run({"instances": instances, "vary": {"engine": engines}}, tmp_path, jobs=1)
    query(tmp_path, "UPDATE sessions SET started = '2020-01-0' || id")
    query(tmp_path, "UPDATE trials SET seconds = iif(configuration = 1, 1, 0.01 * number)")
    ran = cli("report", tmp_path, "--baseline", "reference")
    assert "lower, but the two were timed apart on 5" in ran.err
    assert "<strong>" not in (tmp_path / "report.html").read_text()
    assert boxsolve.compare(tmp_path, "reference", metric="solutions")["timed_apart"][0] == 0

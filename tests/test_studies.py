"""The published studies, at a tiny size, and the arithmetic that is their own."""

import re
import shutil
from math import inf, nan
from statistics import fmean

import pandas as pd
import pytest

import boxsolve
from experiments import pages
from experiments.census import __main__ as census
from experiments.difficulty.page import within_par
from experiments.engines.page import kinds_of, require_two_opinions
from experiments.engines.timing import outcome
from experiments.par.page import most_forgiving
from experiments.studies.__main__ import main
from experiments.studies.catalogue import STUDIES
from experiments.tips.page import rate
from experiments.transition.page import by_step, peak
from experiments.uniqueness.page import crossing, resampled_lines

pytestmark = pytest.mark.slow

STRETCH = re.compile(r"<!-- ([\w-]+) -->\n(.*?)<!-- /\1 -->", re.DOTALL)


def figures_of(text):
    return set(re.findall(r"\]\((figures/[^)]+)\)", text))


@pytest.mark.parametrize("study", STUDIES)
def test_a_tiny_run_writes_every_stretch_and_figure_of_its_page(study, tmp_path):
    reports = tmp_path / "reports"
    reports.mkdir()
    published = {name: (pages.REPORTS / name).read_bytes() for name in ("README.md", f"{study}.md")}
    for name, data in published.items():
        blank = STRETCH.sub(r"<!-- \1 -->\n<!-- /\1 -->", data.decode())
        (reports / name).write_text(blank, "utf-8")

    main([study, "--tiny", "--out", str(tmp_path), "--jobs", "1"])

    page = (reports / f"{study}.md").read_text("utf-8")
    stretches = dict(STRETCH.findall(page))
    assert {"answer", "runs"} <= stretches.keys()
    assert all(text.strip() for text in stretches.values())
    assert (
        f"({study}.md)" in dict(STRETCH.findall((reports / "README.md").read_text("utf-8")))[study]
    )
    assert {f"figures/{path.name}" for path in reports.glob("figures/*")} == figures_of(page)
    assert published == {name: (pages.REPORTS / name).read_bytes() for name in published}


@pytest.mark.parametrize("study", STUDIES)
def test_a_published_page_is_whole(study):
    page = (pages.REPORTS / f"{study}.md").read_text("utf-8")
    assert all(text.strip() for _, text in STRETCH.findall(page))
    assert not re.search(r"\b(nan|inf)\b|<NA>", page)
    assert all((pages.REPORTS / figure).is_file() for figure in figures_of(page))


def test_a_tiny_run_may_not_replace_the_published_pages(capsys):
    with pytest.raises(SystemExit):
        main(["tips", "--tiny", "--out", str(pages.ROOT)])
    assert "may not replace" in capsys.readouterr().err


def test_the_census_page_is_rewritten_from_fresh_counts(tmp_path, monkeypatch):
    published = (pages.REPORTS / "census.md").read_text("utf-8")
    shutil.copytree(pages.REPORTS / "census", tmp_path / "census")
    (tmp_path / "census.md").write_text(STRETCH.sub(r"<!-- \1 -->\n<!-- /\1 -->", published))
    monkeypatch.setattr(pages, "REPORTS", tmp_path)
    monkeypatch.setattr(census, "DATA", tmp_path / "census")
    before = census.stored("blackbox")["8x8-4"]

    census.main([])
    assert (tmp_path / "census.md").read_text("utf-8") == published

    census.main(["--again", "8x8-4"])
    untimed = dict.fromkeys(["cpu_seconds", "peak_megabytes", "machine"])
    assert census.stored("blackbox")["8x8-4"] | untimed == before | untimed


def test_the_index_lists_every_report():
    linked = re.findall(r"\]\((\w+\.md)\)", (pages.REPORTS / "README.md").read_text("utf-8"))
    assert {*linked, "README.md"} == {path.name for path in pages.REPORTS.glob("*.md")}


def test_a_crossing_is_the_first_fall_through_the_level():
    assert crossing([4, 5, 6, 7, 8], [0.9, 0.6, 0.2, 0.8, 0.1], 0.5) == pytest.approx(5.25)


def test_only_sampled_shares_make_the_line_uncertain():
    def slopes(total, exact):
        shape = {"best": [0.8, 0.2], "total": total, "exact": exact}
        sizes = [pd.DataFrame({"rows": 2 * n, "atoms": [n, n + 1], **shape}) for n in (3, 4, 5)]
        return resampled_lines(sizes)[0]

    assert slopes(100, [0.8, 0.2]) == pytest.approx(0.5)
    assert slopes(100, nan).std() == pytest.approx(10 * slopes(10_000, nan).std(), rel=0.2)
    assert slopes(100, nan).std() > 0.01


def test_cases_that_fail_together_widen_a_tips_interval():
    together = pd.DataFrame({"tip_applies": 10, "tip_misleads": [0, 10] * 50})
    apart = pd.DataFrame({"tip_applies": 10, "tip_misleads": [4, 6] * 50})
    assert rate(together, "tip") == pytest.approx((0.5, 0.4, 0.6), abs=0.001)
    assert rate(apart, "tip") == pytest.approx((0.5, 0.48, 0.52), abs=0.001)


def test_no_winner_is_named_where_the_interval_covers_one_or_boards_are_few():
    rows = pd.DataFrame(
        [
            ("unique", "a", 40, 2.5, 2, 3),
            ("unique", "b", 40, 0.6, 0.3, 1.01),
            ("chamber", "c", 40, 0.5, 0.2, 0.9),
            ("chamber", "d", 3, 0.15, 0.1, 0.2),
        ],
        columns=["group", "shape", "pairs", "ratio", "low", "high"],
    )
    assert outcome(list(rows.itertuples())) == (
        "The search is clearly quicker than CP-SAT on 1 of the 3 kinds of puzzle that were "
        "compared, and CP-SAT is clearly quicker on 1.",
        "Where the search wins, CP-SAT takes 2.50 times as much CPU time. "
        "CP-SAT wins on 12×12 chambers of c. Neither clearly wins on unique boxes of b.",
    )
    assert outcome(list(rows.tail(1).itertuples()))[0].startswith("Too few")


def test_a_board_that_met_its_bound_is_not_counted_as_decided():
    boards = pd.DataFrame({"verdict": ["unknown", "impossible", "fair"], "solves": [9, 0, 4]})
    assert list(kinds_of(boards.assign(status="ok"))) == ["bounded", "encoder", "solver"]


def test_the_cross_check_refuses_a_par_that_a_search_helped_to_find():
    engines = ["cpsat", "search"]
    trials = pd.DataFrame({"engine": engines, "finished_by": engines, "verdict": "fair"})
    require_two_opinions(trials.assign(stat_states=[nan, 50]))
    with pytest.raises(SystemExit, match="not independent"):
        require_two_opinions(trials.assign(stat_states=50))


@pytest.mark.parametrize(("hardest", "relation"), [(4, "lies outside"), (6, "overlaps")])
def test_a_peak_is_placed_against_the_turn_in_uniqueness(hardest, relation):
    boards = pd.DataFrame(
        {"step": step, "number": n, "unique": step > 6, "log": n / 100 - abs(step - hardest)}
        for step in (2, 4, 6, 8)
        for n in range(10)
    )
    assert peak(boards, by_step(boards), "rays") == (
        f"the solver works hardest with {hardest} rays (95% interval {hardest} to {hardest}). The "
        f"share of unique boxes passes one half between 6 and 8 rays, which {relation} that "
        "interval."
    )


def test_a_preset_is_most_forgiving_only_clear_of_the_others():
    means = pd.DataFrame({"preset": ["small", "large"], "mean": [6, 4], "low": [5, 3]})
    assert most_forgiving(means.assign(high=[7, 4.5])).startswith("Small")
    assert most_forgiving(means.assign(high=[7, 5.5])).startswith("No preset")


def test_what_par_explains_is_gone_at_equal_par():
    chambers = pd.DataFrame(
        {"par": [3, 3, 3, 9, 9, 9], "score": [1, 2, 3, 7, 8, 9], "work": [3, 2, 1, 9, 8, 7]}
    )
    assert within_par(chambers, ["score", "work"]).loc["score", "work"] == pytest.approx(-1)


def test_forgiven_slips_agree_with_the_state_graph(tmp_path):
    spec = {
        "task": "forgiveness",
        "plugins": [str(pages.ROOT / "experiments" / "par" / "task.py")],
        "instances": {"game": "nucleus", "preset": "small", "fit_only": True, "count": 15},
    }
    boxsolve.run(spec, tmp_path / "run", jobs=1)
    trials = boxsolve.read_results(tmp_path / "run").dropna(subset="forgiven_own")
    assert trials["forgiven_own"].nunique() > 5
    for trial in trials.itertuples():
        lost = pulses_lost(boxsolve.loads(trial.puzzle))
        assert trial.forgiven_own == pytest.approx(fmean(each <= 3 for each in lost))
        assert trial.forgiven_ever == pytest.approx(fmean(each < inf for each in lost))


def pulses_lost(chamber):
    graph = boxsolve.graph(chamber)
    to_win = {
        state: inf if facts["dead"] else facts["distance_to_win"]
        for state, facts in graph.nodes.items()
    }
    return [
        to_win[after] + 1 - to_win[state]
        for state, after, on_course in graph.edges(data="on_shortest_plan")
        if graph.nodes[state]["on_shortest_plan"] and not on_course and after != state
    ]


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_uses_only_the_public_api(study):
    folders = [pages.ROOT / "experiments" / name for name in (study, "studies")]
    for path in [path for folder in folders for path in folder.glob("*.py")]:
        imported = set(re.findall(r"(?:from|import) boxsolve\.(\S+)", path.read_text()))
        # The study of tips measures the very rules that `grade` uses.
        assert imported <= {"plots", "stats", "blackbox.grade.tips"}, path

"""The files that `report` writes."""

import csv
import re
from dataclasses import replace

import matplotlib
import pandas as pd
import pytest

import boxsolve
from tests.experiments import BOXES, query, scripted, written
from tests.samples import BOX, CHAMBER


def headings(page):
    return re.findall("<h2>(.*)</h2>", page)


def page_of(spec, out):
    boxsolve.run(spec, out, jobs=1)
    return boxsolve.report(out).read_text()


def test_the_three_files_agree_and_nothing_is_solved(cli, tmp_path, monkeypatch):
    spec = BOXES.replace('"reference"', '["reference", "sat"]').replace("s = 2", "s = [2, 6]")
    boxsolve.run(written(tmp_path, spec), tmp_path)
    monkeypatch.delattr("boxsolve.core.engines.Engines.attempts")
    assert cli("report", tmp_path).status == 0
    table = boxsolve.read_results(tmp_path)
    fixed = ["id", "engine", "verdict", "seconds"]
    for saved in (
        pd.read_csv(tmp_path / "results.csv"),
        pd.read_parquet(tmp_path / "results.parquet"),
    ):
        assert list(saved) == list(table)
        pd.testing.assert_frame_equal(saved[fixed], table[fixed])
    page = (tmp_path / "report.html").read_text()
    unique = (table["verdict"] == "unique").mean()
    assert f"Of 20 puzzles: {unique:.1%} unique" in page  # each once, though two engines had it
    assert f"settled {table['id'].nunique()} distinct puzzles, and there were 0" in page
    for part in ("Cactus plot", "Median wall time by size", "by size and atoms", "PAR2 by group"):
        assert part in page
    assert "unfinished" not in page
    assert all(link.startswith(("data:", "#")) for link in re.findall('(?:src|href)="(.*?)"', page))


def test_a_name_stays_text(pack, tmp_path):
    names = ["<script>alert(1)</script>", "=1+1", "-2\r+3", 'Café, "x"']
    path = pack(*(replace(CHAMBER, name=name, slack=n) for n, name in enumerate(names)))
    instances = {"files": [path, pack(CHAMBER, name="$<b>^$.jsonl")]}
    page = page_of(
        {"name": "<i>", "instances": instances, "vary": {"engine": "reference"}}, tmp_path
    )
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search("<(script|i|b)>", page)
    with (tmp_path / "results.csv").open(newline="", encoding="utf-8") as file:
        cells = [row["name"] for row in csv.DictReader(file)]
    assert cells == [names[0], "'=1+1", "'-2\r+3", names[3], ""]
    assert list(pd.read_parquet(tmp_path / "results.parquet")["name"][:4]) == names


@pytest.mark.parametrize("kept", [0, 2])
def test_an_unfinished_run_is_reported_as_one(cli, tmp_path, kept):
    boxsolve.run(written(tmp_path, BOXES), tmp_path)
    query(tmp_path, f"DELETE FROM trials WHERE number > {kept}")
    ran = cli("report", tmp_path)
    assert (ran.status, f"unfinished: {2 * kept} of 10" in ran.err) == (0, True)
    assert "This run is unfinished" in (tmp_path / "report.html").read_text()
    saved = pd.read_csv(tmp_path / "results.csv")
    assert len(saved[["id", "engine", "verdict", "seconds"]]) == 2 * kept


@pytest.mark.parametrize("names", [["raises"], ["raises", "gives up", "exits", "a", "bb"]])
def test_failures_are_listed(tmp_path, names):
    page = page_of(scripted(tmp_path, names), tmp_path)
    assert "ValueError: no luck" in page
    assert ("leaves out 3 puzzles on which no trial finished" in page) == ("a" in names)
    assert ("Letters" in headings(page)) == ("a" in names)


def test_a_grading_has_its_scores_and_correlations(tmp_path):
    instances = {"game": "nucleus", "fit_only": True, "count": 6}
    page = page_of({"task": "grade", "instances": instances}, tmp_path)
    assert {"Grade", "Score", "Par", "How the measures relate"} <= set(headings(page))
    row = boxsolve.read_results(tmp_path).iloc[0]
    assert row["score"] == boxsolve.grade(boxsolve.loads(row["puzzle"])).score


def test_variations_are_compared_with_the_usual_rules(tmp_path):
    spec = {
        "task": "verify",
        "instances": {"game": "nucleus", "fit_only": True, "count": 10},
        "vary": {"engine": "search+reference", "emitters_block": [True, False]},
    }
    page = page_of(spec, tmp_path)
    table = boxsolve.read_results(tmp_path)
    pars = table.pivot(index="number", columns="emitters_block", values="par").fillna(-1)
    assert f"changed in {(pars[True] != pars[False]).sum()} of 10 comparisons" in page
    assert set(table["finished_by"]) == {"search+reference"}


def test_each_game_of_a_pack_has_its_own_sections(pack, tmp_path):
    spec = {"instances": {"files": pack(BOX, CHAMBER)}, "vary": {"engine": "reference"}}
    found = headings(page_of(spec, tmp_path))
    assert {"Verdicts (blackbox)", "Verdicts (nucleus)", "Par (nucleus)"} <= set(found)


def test_any_values_of_a_task_can_be_saved(tmp_path):
    def odd(trial):
        mixed = "text" if trial.repeat == 1 else 1.5
        odd = {"mixed": mixed, "huge": 10**30, "vast": 10**400, "nan": float("nan"), "=A1": None}
        edge = 1e308 if trial.puzzle.least_atoms == trial.puzzle.most_atoms else -1e308
        return odd | {"edge": edge, "bytes\udcff": "é\udcff"}

    boxsolve.register_task("odd values", odd)
    instances = {"game": "blackbox", "size": 3, "atoms": [1, "1-2"], "count": 1}
    spec = {"task": "odd values", "repeats": 2, "time_limit": float("inf"), "instances": instances}
    page_of(spec | {"vary": {"engine": "reference"}}, tmp_path)
    saved = pd.read_parquet(tmp_path / "results.parquet")
    assert list(saved["mixed"][:2]) == ["text", "1.5"]
    assert (saved["huge"][0], saved["vast"][0]) == (1e30, str(10**400))
    assert saved["bytes?"][0] == "é?"
    assert "'=A1" in pd.read_csv(tmp_path / "results.csv")


@pytest.mark.parametrize(("limits", "most"), [([2, 3], 3), ([2, "all", 3], 9)])
def test_a_board_counts_by_its_fullest_trial_and_a_cut_list_is_flagged(
    pack, tmp_path, limits, most
):
    sides = dict.fromkeys(("top", "right", "bottom", "left"), (None,) * 3)
    path = pack(boxsolve.Box(rows=3, cols=3, atom_count=1, **sides))
    spec = {"instances": {"files": path}, "vary": {"engine": "reference", "limit": limits}}
    page = page_of(spec, tmp_path)
    assert f"the median is {most} " in page
    assert ("lower bounds" in page) == (most == 3)


def test_trials_that_stop_where_they_were_asked_to_are_no_time_outs(pack, tmp_path):
    vary = {"engine": "sat", "limit": 1, "max_pulses": 2}
    spec = {"instances": {"files": pack(BOX, CHAMBER)}, "vary": vary}
    assert boxsolve.run(spec, tmp_path, jobs=1).statuses["ok"] == 2
    boxsolve.register_task("relays", lambda trial: {"verdict": trial.solve().verdict})
    assert boxsolve.run(spec | {"task": "relays"}, tmp_path / "own").statuses["ok"] == 2


def test_infinite_values_are_counted_and_move_the_median(pack, tmp_path):
    values = [1, 2, 3, float("inf"), float("inf")]
    boxsolve.register_task("far", lambda trial: {"far": values[int(trial.puzzle.name)]})
    path = pack(*(replace(BOX, name=str(place)) for place in range(5)))
    spec = {"task": "far", "instances": {"files": path}, "vary": {"engine": "reference"}}
    page = page_of(spec, tmp_path)
    assert (
        "5 puzzles with a value, the median is 3 and the range 1 to ∞. It is infinite for 2" in page
    )
    row = pd.read_csv(tmp_path / "tables" / "far.csv").iloc[0]
    assert (row["n"], row["mean"], row["median"]) == ("5 (2 infinite)", "∞", 3)


@pytest.mark.workers
def test_a_row_holds_the_puzzle_that_its_verdict_is_about(tmp_path):
    def fewer(trial):
        return trial.solve(trial.puzzle.with_ports(list(trial.puzzle.table)[: trial.options["n"]]))

    boxsolve.register_task("fewer", fewer, options={"n": 0})
    instances = {"game": "blackbox", "size": 4, "atoms": 2, "count": 3}
    vary = {"engine": ["reference", "sat"], "n": [1, 16]}
    page = page_of({"task": "fewer", "instances": instances, "vary": vary}, tmp_path)
    table = boxsolve.read_results(tmp_path)
    assert set(table["verdict"]) == {"unique", "ambiguous"}
    for row in table.itertuples():
        puzzle = boxsolve.loads(row.puzzle)
        assert (puzzle.id, boxsolve.solve(puzzle, engine="reference").verdict) == (
            row.id,
            row.verdict,
        )
    assert "Of 6 puzzles made from 3 boards:" in page


def test_the_users_matplotlib_settings_play_no_part(pack, tmp_path):
    spec = {"instances": {"files": pack(BOX)}, "vary": {"engine": "reference"}}
    page = page_of(spec, tmp_path)
    with matplotlib.rc_context(
        {"text.usetex": True, "axes.facecolor": "black", "lines.markersize": 40}
    ):
        assert boxsolve.report(tmp_path).read_text() == page
        assert matplotlib.rcParams["text.usetex"]


def test_a_name_stays_text_in_latex_and_in_the_names_of_files(pack, tmp_path):
    boxsolve.register_task("hostile", lambda trial: {"../up": True, "up": True})
    path = pack(replace(BOX, name=r"[\input{x} & 100%_^~"))
    boxsolve.run(
        {"task": "hostile", "instances": {"files": path}, "vary": {"engine": "reference"}}, tmp_path
    )
    boxsolve.report(tmp_path, latex=True)
    assert {path.name for path in tmp_path.glob("figures/*")} == {"up.svg", "up.2.svg"}
    escaped = r"{[}\textbackslash{}input\{x\} \& 100\%\_\textasciicircum{}\textasciitilde{} &"
    assert escaped in (tmp_path / "tables" / "notable.tex").read_text()


def test_one_clock_times_every_table_and_figure_and_figures_fit_a_column(tmp_path):
    instances = {"game": "blackbox", "size": [3, 4], "atoms": 2, "count": 2}
    spec = {"cpu_limit": 50, "instances": instances, "vary": {"engine": ["reference", "sat"]}}
    boxsolve.run(spec, tmp_path, jobs=1)
    statistics = "json_replace(statistics_json, '$.build_cpu_seconds', 2, '$.solve_cpu_seconds', 3)"
    query(tmp_path, f"UPDATE trials SET seconds = 40, statistics_json = {statistics}")
    query(tmp_path, "UPDATE trials SET cpu_seconds = 3 * configuration")
    boxsolve.report(tmp_path, baseline="reference", width=3.3)
    assert pd.read_csv(tmp_path / "comparison.csv")["ratio"][0] == pytest.approx(2)
    assert list(pd.read_csv(tmp_path / "tables/times.csv")["PAR2"]) == ["3 s", "6 s"]
    parts = pd.read_csv(tmp_path / "tables/times-by-part.csv")
    assert parts.to_numpy().tolist() == [["sat", 4, "2 s", "3 s", "6 s"]]
    assert not any("40" in path.read_text() for path in tmp_path.glob("tables/*"))
    for name in ("cactus", "scaling", "comparison", "scatter-sat"):
        assert "CPU time" in (tmp_path / "figures" / f"{name}.svg").read_text()
    for path in tmp_path.glob("figures/*.svg"):
        assert float(re.search(r'width="([\d.]+)pt"', path.read_text())[1]) <= 3.3 * 72 + 0.01


@pytest.mark.parametrize("name", ["results.csv", "report.html", "tables/times.csv"])
def test_a_users_own_file_in_the_folder_is_not_overwritten(pack, tmp_path, name):
    boxsolve.run({"instances": {"files": pack(BOX)}, "vary": {"engine": "reference"}}, tmp_path)
    (tmp_path / "tables").mkdir()
    written(tmp_path, "id,name,mark\n", name)
    with pytest.raises(boxsolve.InvalidInput, match="no report wrote this file"):
        boxsolve.report(tmp_path)
    assert (tmp_path / name).read_text() == "id,name,mark\n"


def test_more_seeds_do_not_lengthen_an_engines_cactus():
    _, [axes] = boxsolve.plots.panels()
    boxsolve.plots.cactus(axes, {"a": pd.Series([1.0] * 2), "b": pd.Series([1.0] * 10)}, None)
    assert [line.get_xdata()[-1] for line in axes.lines] == [10, 10]
    assert axes.get_xticklabels()[-1].get_text() == "100%"


def test_a_time_out_is_charged_by_the_limit_that_could_end_it(pack, tmp_path):
    instances = {"files": pack(BOX, replace(BOX, name="again"))}
    boxsolve.run({"cpu_limit": 2, "instances": instances, "vary": {"engine": "sat"}}, tmp_path)
    query(tmp_path, "UPDATE trials SET seconds = 3, status = iif(number = 1, 'ok', 'timeout')")
    boxsolve.report(tmp_path, metric="seconds")
    [row] = pd.read_csv(tmp_path / "tables/times.csv").itertuples()
    assert (row.solved, row.PAR2) == (1, "4.5 s")

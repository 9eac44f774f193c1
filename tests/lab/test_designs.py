"""Seeds, swept parameters, the axes of a phase transition, and the manual's examples."""

import re
import runpy
import shlex
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader

import boxsolve
from tests.experiments import written
from tests.samples import BOX, CHAMBER

ROOT = Path(__file__).parents[2]
BOXES = {"game": "blackbox", "size": 8, "rays": 10, "count": 2}


def rows_of(spec, out):
    boxsolve.run(spec, out, jobs=1)
    return boxsolve.read_results(out)


def test_seeds_change_the_search_of_both_solvers_and_repeats_do_not(tmp_path):
    spec = {
        "repeats": 2,
        "solver_seeds": 2,
        "instances": BOXES,
        "vary": {"engine": ["sat", "cpsat"]},
    }
    boxsolve.run(spec, tmp_path, jobs=1)
    assert boxsolve.run(spec | {"solver_seeds": 3}, tmp_path, jobs=1).ran == 8
    table = boxsolve.read_results(tmp_path)
    assert set(table["configuration"]) == {"sat", "cpsat"}
    searches = table.groupby(["engine", "number", "solver_seed"])["stat_branches"]
    assert (searches.nunique() == 1).all()
    assert (searches.first().groupby(["engine", "number"]).nunique() > 1).all()


def test_swept_parameters_have_columns_and_a_swept_seed_is_no_rival(tmp_path):
    parameters = {"symmetry_level": [0, 2], "random_seed": [7, 8], "use_phase_saving": True}
    spec = {
        "instances": BOXES | {"count": 1},
        "vary": {"engine": "cpsat", "parameters": parameters},
    }
    table = rows_of(spec, tmp_path)
    assert list(table["param_symmetry_level"]) == [0, 0, 2, 2]
    assert list(table["solver_seed"]) == [7, 8, 7, 8]
    assert set(table["configuration"]) == {"cpsat symmetry_level=0", "cpsat symmetry_level=2"}
    with pytest.raises(boxsolve.InvalidInput, match="would override solver_seeds"):
        boxsolve.run(spec | {"solver_seeds": 2}, tmp_path, dry_run=True)


def test_a_plugin_engines_parameters_are_its_own(tmp_path, monkeypatch):
    for game in ("blackbox", "nucleus"):
        monkeypatch.setattr(f"boxsolve.{game}.engines.table.ENGINES.registered", {})

    def echo(box, settings):
        return boxsolve.BoxAnswer(stopped="tired", statistics=dict(settings.parameters))

    boxsolve.register_engine("blackbox", "echo", echo)
    spec = {"instances": BOXES, "vary": {"engine": "echo", "parameters": {"width": [1, 9]}}}
    table = rows_of(spec, tmp_path)
    assert list(table["stat_width"]) == list(table["param_width"]) == [1, 9, 1, 9]


def test_the_boards_have_the_rays_density_and_par_asked_for(tmp_path):
    instances = [
        {"game": "blackbox", "size": 4, "density": [0.125, 0.25], "rays": [2, 5], "count": 2},
        {"game": "nucleus", "par": [3, "5-6"], "count": 2},
    ]
    spec = {"instances": instances, "vary": {"engine": "reference"}}
    table = rows_of(spec, tmp_path)
    boxes, chambers = table[:8], table[8:]
    for row in boxes.itertuples():
        box = boxsolve.loads(row.puzzle)
        shown = sum(1 if isinstance(end, str) else 0.5 for end in box.table.values())
        assert (shown, len(box.atoms)) == (row.rays, 16 * row.density)
    assert list(chambers["asked_par"]) == ["3", "3", "5-6", "5-6"]
    assert list(chambers["par"][:2]) == [3, 3]
    assert set(chambers["par"][2:]) <= {5, 6}
    assert boxsolve.run(spec, tmp_path).ran == 0


def test_effort_stands_beside_the_share_that_is_unique(tmp_path):
    instances = {"game": "blackbox", "size": 4, "atoms": 2, "rays": [1, 5, 16], "count": 8}
    table = rows_of({"instances": instances, "vary": {"engine": "reference"}}, tmp_path)
    boxsolve.report(tmp_path, metric="stat_layouts")
    saved = pd.read_csv(tmp_path / "tables" / "transition.csv")
    unique = (table["verdict"] == "unique").groupby(table["rays"]).mean()
    assert [float(cell.split("%")[0]) for cell in saved["unique"]] == list(100 * unique)
    medians = table.groupby("rays")["stat_layouts"].quantile(0.5, interpolation="lower")
    assert list(saved["reference"]) == list(medians)
    assert "median stat_layouts" in (tmp_path / "figures" / "transition.svg").read_text()


def test_a_list_of_results_is_one_table():
    results = [boxsolve.solve(puzzle, engine="sat") for puzzle in (BOX, CHAMBER)]
    table = boxsolve.results_table(iter(results))
    assert list(table["verdict"]) == ["unique", "fair"]
    assert (table["solutions"][0], table["par"][1]) == (1, results[1].par)
    assert list(table["stat_clauses"]) == [
        each.engines[0].statistics["clauses"] for each in results
    ]
    assert [boxsolve.loads(text) for text in table["puzzle"]] == [BOX, CHAMBER]
    assert boxsolve.results_table([]).empty
    with pytest.raises(boxsolve.InvalidInput, match="not results"):
        boxsolve.results_table([BOX])


@pytest.mark.slow
def test_the_manual_goes_from_a_plugin_to_a_comparison_and_a_pdf(cli, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "experiments.md").read_text("utf-8")
    plugin, spec, commands = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:3]
    assert len(plugin.splitlines()) <= 11
    monkeypatch.chdir(tmp_path)
    written(tmp_path, plugin, "centre.py")
    written(tmp_path, spec, "centre.toml")
    for line in commands.splitlines():
        assert cli(*shlex.split(line)[1:]).status == 0
    [row] = pd.read_csv("runs/centre/comparison.csv").itertuples()
    assert (row.configuration, row.pairs, row.left_out) == ("cpsat centre", 12, 0)
    assert 1 < row.low < row.ratio < row.high
    building, solving = (
        boxsolve.compare("runs/centre", "cpsat", metric=f"stat_{part}_cpu_seconds")["ratio"][0]
        for part in ("build", "solve")
    )
    assert solving > 2 * building
    branches = boxsolve.read_results("runs/centre").groupby("encoding")["stat_branches"].sum()
    assert branches["centre"] != branches["lean"]
    [figure] = re.findall(r"runs/centre/figures/\S+\.pdf", page)
    assert "cpsat centre" in PdfReader(figure).pages[0].extract_text()


@pytest.mark.slow
def test_tuning_is_judged_on_boxes_that_it_never_saw(tmp_path):
    pytest.importorskip("optuna")
    tune = runpy.run_path(str(ROOT / "examples" / "experiments" / "tune.py"))["main"]
    [row] = tune([str(tmp_path), "--size", "6", "--count", "3", "--candidates", "2"]).itertuples()
    assert (row.pairs, row.baseline, row.metric) == (3, "cpsat", "cpu_seconds")
    training, test = (boxsolve.read_results(tmp_path / name) for name in ("training-1", "test"))
    assert not set(training["id"]) & set(test["id"])


def test_variants_are_an_axis_of_the_same_boards(tmp_path):
    variants = ["standard", "rings-hold", "ties-by-column"]
    instances, vary = {"game": "nucleus", "par": "4-6", "count": 6}, {"engine": "reference"}
    boxsolve.run({"instances": instances, "vary": vary}, tmp_path, jobs=1)
    spec = {"instances": instances, "vary": vary | {"variant": variants}}
    assert boxsolve.run(spec, tmp_path, jobs=1).kept == 6
    table = boxsolve.read_results(tmp_path)
    assert list(table["variant"]) == variants * 6
    assert (table["board_id"].nunique(), table["id"].nunique()) == (6, 18)
    for row in table.itertuples():
        chamber = boxsolve.loads(row.puzzle)
        assert (chamber.rules.variant or "standard") == row.variant
        assert boxsolve.solve(chamber, engine="reference").verdict == row.verdict
    assert (table.fillna({"par": 0}).groupby("number")["par"].nunique() > 1).any()


def test_boards_are_drawn_under_the_rules_that_instances_name(tmp_path):
    instances = [
        {"game": "nucleus", "variant": ["standard", "rings-hold"], "count": 1},
        {"game": "blackbox", "size": 3, "reflection_first": [False, True], "count": 1},
    ]
    table = rows_of({"instances": instances, "vary": {"engine": "reference"}}, tmp_path)
    plain, held, usual, reflecting = map(boxsolve.loads, table["puzzle"])
    assert held == replace(plain, rules=boxsolve.Rules(variant="rings-hold"))
    assert (reflecting.atoms, reflecting.rules.reflection_first) == (usual.atoms, True)
    assert list(table["variant"].dropna()) == ["standard", "rings-hold"]
    assert list(table["reflection_first"].dropna()) == [False, True]


def test_reflection_first_fires_a_keys_rays_again_and_keeps_a_bare_table(pack, tmp_path):
    box = boxsolve.Box.from_atoms(3, 3, [(1, 1), (1, 2)])
    vary = {"engine": "reference", "reflection_first": [False, True]}
    table = rows_of({"instances": {"files": pack(box, box.without_key())}, "vary": vary}, tmp_path)
    assert list(table["verdict"]) == ["unique", "unique", "unique", "impossible"]
    assert boxsolve.loads(table["puzzle"][1]).table["top", 1] == "R"
    assert box.table["top", 1] == "H"


def test_labels_name_configurations_and_may_change_without_a_new_trial(tmp_path):
    def spec(label):
        vary = [{"engine": "sat", "label": label, "limit": [2, 3]}, {"engine": "reference"}]
        return {"instances": {"game": "blackbox", "size": 3, "count": 2}, "vary": vary}

    boxsolve.run(spec("Ours"), tmp_path, jobs=1)
    assert boxsolve.run(spec("New idea"), tmp_path).ran == 0
    table = boxsolve.compare(tmp_path, "reference")
    assert list(table["configuration"]) == ["New idea", "New idea limit=3"]


def test_a_runs_table_joins_that_of_grades_and_of_results(pack, tmp_path):
    ran = rows_of({"instances": {"files": pack(BOX)}, "vary": {"engine": "reference"}}, tmp_path)
    solved = boxsolve.results_table([boxsolve.solve(BOX, engine="reference")])
    joined = ran.merge(solved, on="id").merge(boxsolve.grade_table([BOX]), on="id")
    assert list(joined["id"]) == [BOX.id]
    shared = ["id", "game", "name", "verdict"]
    assert len(ran.merge(solved, on=shared).merge(boxsolve.grade_table([BOX]), on=shared)) == 1


def test_no_quick_trial_is_paid_for_the_watch_on_its_time(tmp_path):
    instances = {"game": "blackbox", "size": 3, "atoms": 1, "count": 5000}
    table = rows_of({"cpu_limit": 0.1, "instances": instances}, tmp_path)
    assert table["cpu_seconds"].min() > 0


@pytest.mark.slow
def test_the_manual_goes_from_a_rule_to_a_figure_of_par(cli, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "variants.md").read_text("utf-8")
    plugin, spec, commands = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:3]
    monkeypatch.chdir(tmp_path)
    written(tmp_path, plugin, "diagonal.py")
    written(tmp_path, spec, "diagonal.toml")
    for line in commands.splitlines():
        assert cli(*shlex.split(line)[1:]).status == 0
    [figure] = re.findall(r"runs/diagonal/figures/\S+\.svg", page)
    assert "shorter par" in Path(figure).read_text()
    pars = boxsolve.read_results("runs/diagonal").pivot(index="number", columns="variant")["par"]
    shorter = (pars["diagonal"].astype(float) < pars["standard"].astype(float)).mean()
    [row] = pd.read_csv("runs/diagonal/tables/par-change.csv").to_dict("records")
    assert float(row["shorter par"].partition("%")[0]) == pytest.approx(100 * shorter, abs=0.1)
    assert shorter > 0

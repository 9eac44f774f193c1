"""Running, resuming and widening."""

import json
import time
from contextlib import nullcontext
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import Box, BoxAnswer, ChamberAnswer
from boxsolve.lab.boards import stored_puzzle
from tests.experiments import BOXES, answers, query, written
from tests.samples import BOX, CHAMBER, SHIELDED


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(cli, tmp_path, out):
    return lambda text, *flags: cli("run", written(tmp_path, text), "-o", out, "--json", *flags)


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    for game in ("blackbox", "nucleus"):
        monkeypatch.setattr(f"boxsolve.{game}.engines.table.ENGINES.registered", {})


def on_pack(path, engine="reference", **top):
    return {"instances": {"files": [path]}, "vary": {"engine": engine}, **top}


def test_a_row_holds_its_puzzle_and_the_right_answer(run, out):
    assert run(BOXES).status == 0
    table = boxsolve.read_results(out)
    assert table["id"].nunique() > 5
    for row in table.itertuples():
        puzzle = boxsolve.loads(row.puzzle)
        assert (puzzle.id, puzzle.atom_count, puzzle.rows) == (row.id, 2, row.rows)
        assert row.verdict == boxsolve.solve(puzzle, engine="reference").verdict
        assert row.seconds > 0 < row.stat_layouts
    assert table.attrs["versions"]["boxsolve"] == boxsolve.__version__
    assert table.attrs["hardware"][0]["cores"] >= 1


@pytest.mark.workers
def test_answers_depend_on_the_seed_and_not_on_the_jobs(tmp_path):
    def found(name, jobs, seed):
        instances = {"game": "nucleus", "walls": [0, 2], "count": 100}
        spec = {"seed": seed, "instances": instances, "vary": {"engine": "reference"}}
        boxsolve.run(spec, tmp_path / name, jobs=jobs)
        return answers(tmp_path / name)

    assert found("a", 1, 1) == found("b", 3, 1) != found("c", 1, 2)


def test_a_widened_spec_runs_only_what_is_new_and_equals_a_fresh_run(run, out, tmp_path):
    run(BOXES)
    before = query(out, "SELECT * FROM trials")
    assert run(BOXES).objects[0]["ran"] == 0
    wider = "repeats = 2" + BOXES.replace("count = 5", "count = 6") + "limit = [1000, 2]"
    wider = wider.replace('["3x3", "4x4"]', '["2x3", 4, 3]')
    [summary] = run(wider).objects
    assert (summary["planned"], summary["kept"], summary["ran"]) == (72, 10, 62)
    assert query(out, "SELECT * FROM trials WHERE session = 1") == before
    boxsolve.run(tmp_path / "spec.toml", tmp_path / "fresh")
    assert answers(out) == answers(tmp_path / "fresh")


def test_a_narrowed_spec_keeps_the_rows_and_says_so(run, out):
    run(BOXES)
    ran = run(BOXES, "--count", 2)
    assert "keeps 6 trials that this spec leaves out" in ran.err
    assert len(answers(out)) == 10


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        (BOXES.replace("seed = 1", "seed = 2"), "seed = 1, and the spec says 2"),
        ("time_limit = 5" + BOXES, "time_limit = 60, and the spec says 5"),
        ("memory_limit = inf" + BOXES, "memory_limit = 4, and the spec says inf"),
        ('task = "verify"' + BOXES, 'task = "solve", and the spec says "verify"'),
    ],
)
def test_a_spec_that_changes_what_rows_mean_is_refused(run, out, changed, cause):
    run(BOXES)
    ran = run(changed)
    assert (ran.status, cause in ran.err) == (2, True)
    assert query(out, "SELECT count(*) FROM sessions") == [(1,)]


def test_a_pack_may_grow_or_be_saved_again_but_not_change(pack, out):
    other = Box.from_atoms(3, 3, [(1, 1)])
    path = pack(BOX, CHAMBER)
    boxsolve.run(on_pack(path), out)
    path.write_text(pack(BOX, CHAMBER, other).read_text().replace(", ", ","))
    assert boxsolve.run(on_pack(path), out).ran == 1
    with pytest.raises(boxsolve.InvalidInput, match="line 2: this is not the puzzle that was run"):
        boxsolve.run(on_pack(pack(BOX, other, CHAMBER)), out)


def test_a_bad_line_is_a_row_that_can_be_mended(run, pack, out):
    path = pack(BOX, CHAMBER, BOX)
    whole = path.read_text()
    path.write_text(whole.replace('"walls": [[1, 3]', '"walls": [[9, 3]'))
    spec = '[instances]\nfiles = "pack.jsonl"\n[vary]\nengine = "reference"'
    ran = run(spec)
    assert (ran.status, "line 2" in ran.err) == (2, True)
    assert query(out, "SELECT verdict FROM trials") == [("unique",), ("invalid",), ("unique",)]
    path.write_text(whole)
    assert run(spec, "--retry").status == 0
    assert query(out, "SELECT verdict FROM trials") == [("unique",), ("fair",), ("unique",)]


def test_an_engine_out_of_time_is_a_row(pack, out):
    summary = boxsolve.run(on_pack(pack(SHIELDED), time_limit=0.01), out)
    assert summary.statuses["timeout"] == 1
    assert query(out, "SELECT verdict FROM trials") == [("unknown",)]


def test_variations_try_the_same_fit_boards_under_other_rules(out):
    spec = {"instances": {"game": "nucleus", "fit_only": True, "count": 12}}
    boxsolve.run(spec, out, jobs=1)
    vary = {"emitters_block": [False, True], "particle_order": ["listed", "reversed"]}
    assert boxsolve.run(spec | {"vary": vary}, out, jobs=1).kept == 12
    table = boxsolve.read_results(out)
    assert table["draws"].max() > 1
    for _, rows in table.groupby("number"):
        first = stored_puzzle(rows["puzzle"].iloc[0])
        assert rows["verdict"].iloc[0] == "fair"
        assert rows["id"].nunique() == 4
        for row in rows.itertuples():
            order = first.particles[:: -1 if row.particle_order == "reversed" else 1]
            rules = boxsolve.Rules(emitters_block=row.emitters_block)
            meant = replace(first, particles=order, rules=rules)
            assert stored_puzzle(row.puzzle) == meant
            assert row.verdict == boxsolve.solve(meant, engine="reference").verdict


def test_shapes_that_differ_in_their_rules_alone_get_the_same_boards(out):
    instances = {"game": "nucleus", "vacated_cells_free": [True, False], "count": 3}
    boxsolve.run({"instances": instances, "vary": {"engine": "reference"}}, out)
    boards = [stored_puzzle(text) for (text,) in query(out, "SELECT puzzle_json FROM boards")]
    rules = boxsolve.Rules(vacated_cells_free=False)
    assert [replace(board, rules=rules) for board in boards[:3]] == boards[3:]


@pytest.mark.workers
def test_a_task_gets_its_options_and_a_repeatable_seed(pack, tmp_path):
    import numpy as np

    prepared = []

    def echo(trial):
        nested = {"depth": np.int64(trial.options["depth"]), "prepared": len(prepared)}
        return {"seed": trial.seed, "got": nested, "name": "mine", "list": [1, 2]}

    boxsolve.register_task("echo", echo, options={"depth": 1}, prepare=prepared.append)
    spec = on_pack(pack(BOX), task="echo", repeats=2)
    spec["vary"]["depth"] = [1, 5]
    for name in "ab":
        boxsolve.run(spec, tmp_path / name)
    first, second = (boxsolve.read_results(tmp_path / name) for name in "ab")
    assert list(first["got_depth"]) == list(first["depth"]) == [1, 1, 5, 5]
    assert set(first["got_prepared"]) == {1}
    assert list(first["seed"]) == list(second["seed"])
    assert first["seed"].nunique() == 2
    assert (first["task_name"][0], first["list"][0]) == ("mine", "[1, 2]")


@pytest.mark.parametrize(
    ("returned", "cause"),
    [(5, "returns a dict"), ({"x": {1}}, "numbers, text"), ({"verdict": "uniq"}, "'unique'")],
)
def test_what_a_task_cannot_return_is_an_error_row(pack, out, returned, cause):
    boxsolve.register_task("odd", lambda trial: returned)
    [message] = boxsolve.run(on_pack(pack(BOX), task="odd"), out).messages
    assert cause in message


@pytest.mark.workers
def test_preparation_stays_out_of_the_timings(pack, out):
    def prepare(game):
        began = time.process_time()
        while time.process_time() < began + 0.3:
            pass

    boxsolve.register_task("timed", lambda trial: {}, prepare=prepare)
    boxsolve.run(on_pack(pack(BOX), task="timed"), out)
    [(seconds, cpu_seconds)] = query(out, "SELECT seconds, cpu_seconds FROM trials")
    assert max(seconds, cpu_seconds) < 0.3


@pytest.mark.parametrize(
    ("puzzle", "claim"),
    [
        (BOX, BoxAnswer((), complete=True)),
        (BOX, BoxAnswer((((1, 1), (1, 2), (1, 3)),), complete=True)),
        (CHAMBER, ChamberAnswer(None, complete=True)),
        (CHAMBER, ChamberAnswer(no_plan_within=5, stopped="tired")),
    ],
)
def test_engines_that_disagree_fail_the_run_and_the_puzzle_is_saved(run, pack, out, puzzle, claim):
    pack(puzzle.without_key())
    boxsolve.register_engine(puzzle.game, "wrong", lambda puzzle, settings: claim)
    spec = '[instances]\nfiles = "pack.jsonl"\n[vary]\nengine = ["reference", "wrong"]'
    for ran in (run(spec), run(spec, "--retry-errors")):
        assert (ran.status, "disagree on 1 puzzle" in ran.err) == (4, True)
    saved = out / "disagreements" / f"{puzzle.id}.json"
    assert boxsolve.load(saved).id == puzzle.id
    assert [trial["engine"] for trial in json.loads(saved.read_text())["trials"]] == [
        "reference",
        "wrong",
    ]
    table = boxsolve.read_results(out)
    assert list(table["status"]) == ["ok", "disagreement"]
    assert list(table["unsound"]) == [False, True]


@pytest.mark.workers
def test_two_different_only_solutions_disagree(pack, out):
    layouts = boxsolve.solve(SHIELDED, engine="search").solutions
    for name, layout in zip("ab", layouts, strict=True):
        answer = BoxAnswer((layout,), complete=True)
        boxsolve.register_engine("blackbox", name, lambda box, settings, answer=answer: answer)
    with pytest.raises(boxsolve.Disagreement):
        boxsolve.run(on_pack(pack(SHIELDED.without_key()), ["a", "b"]), out)


def engines_answering(game, **answers):
    for name, answer in answers.items():
        boxsolve.register_engine(game, name, lambda puzzle, settings, answer=answer: answer)
    return list(answers)


@pytest.mark.parametrize(
    ("whole", "part", "agree"),
    [([0], [0], True), ([0], [1], False), ([0, 1], [1], True), ([0, 1], [1, 2], False)],
)
def test_a_whole_list_must_hold_what_an_unfinished_engine_found(pack, out, whole, part, agree):
    sides = ("top", "right", "bottom", "left")
    box = Box(rows=3, cols=3, atom_count=1, **dict.fromkeys(sides, (None,) * 3))
    layouts = [((1, 1),), ((1, 2),), ((1, 3),)]
    engines = engines_answering(
        "blackbox",
        whole=BoxAnswer(tuple(layouts[place] for place in whole), complete=True),
        part=BoxAnswer(tuple(layouts[place] for place in part), stopped="tired"),
    )
    with nullcontext() if agree else pytest.raises(boxsolve.Disagreement):
        boxsolve.run(on_pack(pack(box), engines), out)
    assert list(boxsolve.read_results(out)["disputed"]) == [not agree] * 2
    if not agree:
        saved = json.loads((out / "disagreements" / f"{box.id}.json").read_text())
        assert saved["trials"][1]["found"] == [f"r1c{place + 1}" for place in part]


def test_a_list_too_long_to_store_disagrees_with_no_part_of_it(pack, out, monkeypatch):
    monkeypatch.setattr("boxsolve.lab.tasks._MOST_LISTED", 1)
    last = boxsolve.solve(SHIELDED, engine="search").solutions[1:]
    engines = engines_answering("blackbox", part=BoxAnswer(last, stopped="tired"))
    spec = on_pack(pack(SHIELDED), ["search", *engines])
    spec["vary"]["limit"] = "all"
    assert boxsolve.run(spec, out).statuses["timeout"] == 1


@pytest.mark.parametrize("agree", [True, False])
def test_a_plan_that_is_not_proved_shortest_still_bounds_par(pack, out, agree):
    plan = boxsolve.solve(CHAMBER, engine="reference").plan
    engines = engines_answering(
        "nucleus",
        lucky=ChamberAnswer(plan, stopped="tired"),
        sure=ChamberAnswer(plan if agree else None, complete=True),
    )
    with nullcontext() if agree else pytest.raises(boxsolve.Disagreement):
        boxsolve.run(on_pack(pack(CHAMBER.without_key()), engines), out)
    assert list(boxsolve.read_results(out)["disputed"]) == [not agree] * 2


def test_one_puzzle_in_two_files_is_held_against_itself(pack, out):
    engines_answering("blackbox", wrong=BoxAnswer((), complete=True))
    instances = [
        {"files": pack(BOX.without_key(), name=f"{engine}.jsonl"), "vary": {"engine": engine}}
        for engine in ("reference", "wrong")
    ]
    with pytest.raises(boxsolve.Disagreement, match="on 1 puzzle"):
        boxsolve.run({"instances": instances}, out)


@pytest.mark.workers
def test_a_run_uses_the_plugin_that_it_records(pack, tmp_path):
    """As in a notebook, where a plugin is edited, or another has a task of the same name."""
    for place, (file, value) in enumerate([("a", 1), ("a", 22), ("b", 333), ("a", 22)]):
        code = f"import boxsolve; boxsolve.register_task('mine', lambda trial: {{'v': {value}}})"
        spec = on_pack(pack(BOX), task="mine", plugins=[written(tmp_path, code, f"{file}.py")])
        boxsolve.run(spec, tmp_path / str(place))
        assert list(boxsolve.read_results(tmp_path / str(place))["v"]) == [value]


def test_a_task_cannot_change_the_options_of_the_next(pack, out):
    boxsolve.register_task("pops", lambda t: {"v": t.options["k"].pop()}, options={"k": [1, 2]})
    boxsolve.run(on_pack(pack(BOX), task="pops", repeats=2), out, jobs=1)
    assert list(boxsolve.read_results(out)["v"]) == [2, 2]


@pytest.mark.parametrize(
    ("vary", "warning"),
    [
        ("parameters.symmetry_level = [0, 2]", "no engine of this spec reads `parameters`"),
        ('encoding = ["lean", "textbook"]', "no engine of this spec reads `encoding`"),
        ("solver_seeds = 2", "no engine of this spec reads `solver_seed`"),
        ('engine = "search"\nencoding = ["lean", "textbook"]', "no engine of this spec reads"),
        ('engine = ["sat", "cpsat"]\nparameters.symmetry_level = [0, 2]', "sat ignores"),
        ('engine = ["search", "cpsat"]\nparameters.symmetry_level = 0', ""),
    ],
)
def test_a_setting_that_no_engine_reads_is_pointed_out(run, vary, warning):
    ran = run(BOXES.replace('engine = "reference"', vary), "--dry-run")
    assert (ran.status, "warning" in ran.err) == (0, bool(warning))
    assert warning in ran.err


@pytest.mark.workers
def test_an_engine_that_gives_up_disagrees_with_none(pack, out):
    answer = ChamberAnswer(no_plan_within=4, stopped="tired")
    boxsolve.register_engine("nucleus", "tired", lambda chamber, settings: answer)
    summary = boxsolve.run(on_pack(pack(CHAMBER), ["reference", "tired"]), out)
    assert (summary.statuses["ok"], summary.statuses["timeout"]) == (1, 1)


def test_progress_counts_what_is_left(run, tmp_path, out):
    run(BOXES, "--count", 2)
    seen = []
    boxsolve.run(tmp_path / "spec.toml", out, progress=lambda *counts: seen.append(counts))
    assert seen[-1] == (6, 6)


def test_a_run_is_resumed_from_its_own_folder(cli, run, tmp_path, out):
    run(BOXES, "--count", 3, "--time-limit", 7)
    whole = answers(out)
    (tmp_path / "spec.toml").unlink()
    query(out, "DELETE FROM trials WHERE number = 3")
    assert cli("run", out, "--json").objects[0]["ran"] == 2
    assert answers(out) == whole
    assert cli("run", out, "--count", 5, "--json").objects[0]["ran"] == 4


def test_a_finished_run_is_repeated_without_the_files_that_it_read(pack, tmp_path, out):
    boxsolve.run(on_pack(pack(BOX, CHAMBER), notes=range(2), time_limit=None), out)
    (tmp_path / "pack.jsonl").unlink()
    assert boxsolve.run(out).ran == 0
    assert boxsolve.run(out, tmp_path / "again").ran == 2
    assert answers(tmp_path / "again") == answers(out)


@pytest.mark.workers
@pytest.mark.parametrize("by_flag", [False, True])
def test_stored_plugins_run_only_when_trusted(cli, run, tmp_path, out, by_flag):
    mark = tmp_path / "it ran"
    code = (
        f"import boxsolve; open({str(mark)!r}, 'w').close()\n"
        "boxsolve.register_task('mine', lambda trial: {'v': 5})"
    )
    plugin = written(tmp_path, code, "mine.py")
    top, flags = ("", ["--plugin", plugin]) if by_flag else ('plugins = "mine.py"', [])
    assert run(f'task = "mine"\n{top}{BOXES}', *flags).status == 0
    plugin.unlink()
    mark.unlink()
    for flags in ([], ["--dry-run"], ["--out", tmp_path / "again"]):
        ran = cli("run", out, *flags)
        assert (ran.status, "mine.py" in ran.err, "--trust" in ran.err) == (2, True, True)
    assert not mark.exists()
    assert cli("run", out, "--out", tmp_path / "again", "--trust").status == 0
    assert list(boxsolve.read_results(tmp_path / "again")["v"]) == [5] * 10


def test_a_stored_command_needs_trust_too(pack, out):
    solvers = {"mine": {"command": ["sh", "-c", "echo s UNKNOWN"]}}
    boxsolve.run(on_pack(pack(BOX), "mine", solvers=solvers), out)
    with pytest.raises(boxsolve.InvalidInput, match=r"stored with it \(mine\)"):
        boxsolve.run(out, retry="all")
    assert boxsolve.run(out, retry="all", trust=True).ran == 1


@pytest.mark.workers
def test_a_limit_on_cpu_time_stops_an_engine_and_spares_one_that_waits(pack, out):
    def spins(box, settings):
        allowance = settings.allowance()
        while True:
            allowance.check()

    boxsolve.register_engine("blackbox", "spins", spins)
    found = boxsolve.BoxAnswer(boxsolve.solve(SHIELDED, engine="sat").solutions)
    boxsolve.register_engine("blackbox", "waits", lambda *_: time.sleep(0.5) or found)
    boxsolve.run(on_pack(pack(SHIELDED), ["spins", "waits"], cpu_limit=0.2, repeats=2), out, jobs=1)
    table = boxsolve.read_results(out)
    assert list(table["status"]) == ["timeout", "timeout", "ok", "ok"]
    assert "limit on CPU time" in table["message"][0]
    assert table["cpu_seconds"][:2].between(0.2, 0.6).all()
    [row] = boxsolve.compare(table, "waits").itertuples()
    assert (row.metric, row.timeouts, row.ratio > 10) == ("cpu_seconds", 1, True)

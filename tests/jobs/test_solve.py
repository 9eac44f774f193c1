import random
import threading
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import Box, BoxAnswer, Chamber, ChamberAnswer, InvalidInput, Particle, Port
from boxsolve.games import game_named
from boxsolve.solvers.watch import end_idle_threads
from tests.samples import BOX, CHAMBER, SHIELDED, crowded_box, random_box, vast_chamber

ENGINES = ["auto", "cpsat", "sat", "search", "reference"]

DEADLOCKED = Chamber(
    rows=1,
    cols=4,
    emitters=[(1, 1)],
    rings=[(1, 2), (1, 3)],
    particles=[Particle((1, 3), "-"), Particle((1, 4), "-")],
    rules=boxsolve.Rules(vacated_cells_free=False),
)
"""Each particle could reach a ring, but never both at once."""


@pytest.fixture
def rogue(monkeypatch):
    """Register an engine called "rogue" that always gives the same answer."""

    def register(game, answer):
        monkeypatch.setattr(game_named(game).engines, "registered", {})
        boxsolve.register_engine(game, "rogue", lambda puzzle, settings: answer)

    return register


def names(runs):
    return [run.name for run in runs]


def test_a_box_is_verified_by_cpsat_and_the_search():
    result = boxsolve.verify(BOX)
    assert (result.verdict, result.solutions, result.complete) == ("unique", (BOX.atoms,), True)
    assert names(result.engines) == ["cpsat", "search"]


def test_a_chamber_is_verified_by_the_reference_and_cpsat():
    result = boxsolve.verify(CHAMBER)
    assert (result.verdict, result.par, result.plan) == ("fair", 5, "DDDCB")
    assert (result.budget, result.shortest_plans) == (8, 1)
    assert result.engines[0].name == "reference"
    assert result.engines[1].name == "cpsat"


@pytest.mark.parametrize("engine", ENGINES[:-1])
def test_the_flag_says_whether_the_list_is_complete(engine):
    found = {limit: boxsolve.solve(SHIELDED, engine=engine, limit=limit) for limit in (1, 2, None)}
    summary = [(each.verdict, len(each.solutions), each.complete) for each in found.values()]
    assert summary == [("unknown", 1, False), ("ambiguous", 2, False), ("ambiguous", 4, True)]


def test_auto_lists_many_solutions():
    result = boxsolve.solve(Box.from_table(5, 5, 4, {}), limit=None)
    assert (len(result.solutions), result.complete) == (12650, True)


@pytest.mark.parametrize(
    ("puzzle", "verdict"),
    [
        (replace(BOX, atoms=[(1, 1), (2, 4), (4, 3)]), "mislabelled"),
        (replace(BOX, atoms=[]), "mislabelled"),
        (replace(SHIELDED, atoms=SHIELDED.atoms[:2] + SHIELDED.atoms[3:]), "mislabelled"),
        (replace(BOX, atom_count=2), "impossible"),
        (replace(CHAMBER, par=4), "mislabelled"),
        (replace(CHAMBER, par=5), "fair"),
        (replace(CHAMBER, rings=CHAMBER.start), "trivial"),
        (replace(DEADLOCKED, par=3), "impossible"),
    ],
)
def test_verdicts(puzzle, verdict):
    assert boxsolve.verify(puzzle).verdict == boxsolve.solve(puzzle).verdict == verdict


def test_a_conflict_is_minimal_and_holds_the_slip():
    rng, checked = random.Random(4), 0
    while checked < 12:
        box = random_box(rng, 5, 6, 4)
        slip = rng.choice([port for port, outcome in box.table.items() if outcome in ("H", "R")])
        table = box.table | {slip: "H" if box.table[slip] == "R" else "R"}
        damaged = Box.from_table(5, 6, 4, table)
        result = boxsolve.verify(damaged)
        if result.verdict != "impossible":
            continue
        checked += 1
        assert slip in result.conflict
        assert not boxsolve.solve(damaged.with_ports(result.conflict), engine="search").solutions
        for port in result.conflict:
            rest = set(result.conflict) - {port, table[port]}
            assert boxsolve.solve(damaged.with_ports(rest), engine="search").solutions


@pytest.mark.parametrize("engine", ["cpsat", "sat"])
def test_a_model_says_only_that_no_plan_is_this_short(engine):
    result = boxsolve.solve(DEADLOCKED, engine=engine, max_pulses=9)
    assert (result.verdict, result.par, result.no_plan_within) == ("unknown", None, 9)


def test_cpsat_confirms_an_unsolvable_chamber():
    result = boxsolve.verify(DEADLOCKED)
    assert (result.verdict, names(result.engines)) == ("impossible", ["reference", "cpsat"])
    assert (result.independent, result.unfinished) == (True, ())
    assert result.engines[1].proved.startswith("that no plan wins")
    assert not any("gave up" in note for note in result.notes)


def test_the_models_prove_that_a_walled_in_ring_cannot_be_reached():
    walled = replace(
        CHAMBER, walls=[(1, 4), (2, 5)], emitters=CHAMBER.emitters[:3], rings=[(1, 5), (2, 1)]
    )
    assert boxsolve.solve(walled, engine="cpsat", max_pulses=1).verdict == "impossible"


def test_a_wrong_count_is_suspected():
    assert "fits 3 atoms" in boxsolve.verify(replace(BOX, atom_count=2, atoms=None)).notes[0]


def test_a_limit_leaves_no_solver_running():
    end_idle_threads()
    before = threading.active_count()
    box = random_box(random.Random(1), 22, 22, 45)
    assert boxsolve.solve(box, encoding="textbook", time_limit=1.5).unfinished[0].name == "cpsat"
    end_idle_threads()
    assert threading.active_count() == before


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (ChamberAnswer(None, complete=True, stopped="timeout"), "both that it gave up"),
        (ChamberAnswer(statistics={"nodes": "many"}), "'rogue' failed: ValueError"),
        ("DDDCB", "must return a ChamberAnswer"),
    ],
)
def test_a_faulty_engine_is_named(rogue, answer, message):
    rogue("nucleus", answer)
    with pytest.raises(InvalidInput, match=message):
        boxsolve.solve(CHAMBER, engine="rogue")


def test_list_parameters_can_be_set():
    parameters = {"ignore_subsolvers": "core,max_lp"}
    assert (
        'ignore_subsolvers: "max_lp"'
        in boxsolve.solve(BOX, parameters=parameters, log=True).engines[0].log
    )


def test_one_engine_is_not_enough_for_verify(monkeypatch):
    for name in ("search", "sat"):
        monkeypatch.setitem(
            game_named("blackbox").engines.loaded, name, lambda *_: BoxAnswer(stopped="x")
        )
    result = boxsolve.verify(BOX)
    assert (result.verdict, result.complete) == ("unknown", False)
    assert "no second engine finished" in result.notes[-2]
    assert "--engine cpsat" in result.notes[-1]


@pytest.mark.parametrize("puzzle", [crowded_box(), vast_chamber()], ids=["box", "chamber"])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_time_limit_gives_unknown(puzzle, engine):
    result = boxsolve.solve(puzzle, engine=engine, time_limit=0.05)
    assert (result.verdict, result.engines) == ("unknown", ())
    assert "time limit" in result.notes[0]


@pytest.mark.parametrize("engine", ["search", "reference"])
def test_a_memory_limit_gives_unknown(engine):
    result = boxsolve.solve(vast_chamber(), engine=engine, memory_limit=0.005)
    assert result.verdict == "unknown"
    assert "memory limit" in result.notes[0]


def test_a_limit_in_verify_gives_unknown():
    assert boxsolve.verify(crowded_box(), time_limit=0.1).verdict == "unknown"
    assert boxsolve.verify(vast_chamber(), time_limit=0.1).verdict == "unknown"


@pytest.mark.parametrize(
    ("puzzle", "answer", "cause"),
    [
        (BOX, BoxAnswer((((1, 1), (2, 2), (3, 3)),), complete=True), "fails its replay"),
        (BOX, BoxAnswer((((9, 9),),), complete=True), "no layout of this box"),
        (BOX, BoxAnswer((BOX.atoms, BOX.atoms[::-1])), "twice"),
        (BOX.without_key(), BoxAnswer((), complete=True), "missed a solution"),
        (SHIELDED.without_key(), BoxAnswer((SHIELDED.atoms,), complete=True), "missed a solution"),
        (CHAMBER, ChamberAnswer("DDDCA", complete=True), "fails its replay"),
        (CHAMBER, ChamberAnswer("DDDCBA", complete=True), "fails its replay"),
        (CHAMBER, ChamberAnswer("Z", complete=True), "fails its replay"),
        (CHAMBER, ChamberAnswer(None, complete=True), "missed search's plan"),
        (CHAMBER, ChamberAnswer("DDDCB", no_plan_within=9), "missed rogue's plan"),
        (CHAMBER, ChamberAnswer(no_plan_within=5), "missed search's plan"),
        (CHAMBER, ChamberAnswer("DDDCB", complete=True, shortest_plans=2), "counts 2"),
    ],
)
def test_a_wrong_claim_is_a_disagreement(rogue, puzzle, answer, cause):
    rogue(puzzle.game, answer)
    result = boxsolve.verify(puzzle, engines=["rogue", "search"])
    assert (result.verdict, result.answered) == ("disagreement", False)
    assert cause in result.notes[-1]


def test_a_right_key_catches_an_engine_that_finds_nothing(rogue):
    rogue("blackbox", BoxAnswer((), complete=True))
    assert boxsolve.solve(BOX, engine="rogue").verdict == "disagreement"


def test_no_engine_sees_the_key(monkeypatch):
    seen = []
    for game, answer in (("blackbox", BoxAnswer()), ("nucleus", ChamberAnswer())):
        monkeypatch.setattr(game_named(game).engines, "registered", {})
        boxsolve.register_engine(game, "spy", lambda puzzle, _, a=answer: seen.append(puzzle) or a)
    boxsolve.solve(BOX, engine="spy")
    boxsolve.solve(replace(CHAMBER, par=5), engine="spy")
    assert (seen[0].atoms, seen[1].par) == (None, None)


def test_cpsat_takes_parameters_and_gives_its_log_and_statistics():
    [run] = boxsolve.solve(BOX, engine="cpsat", log=True, parameters={"random_seed": 77}).engines
    assert "random_seed: 77" in run.log
    assert 0 < run.statistics["build_seconds"] + run.statistics["solve_seconds"] <= run.seconds
    stopped = boxsolve.solve(SHIELDED, engine="cpsat", parameters={"max_time_in_seconds": 0.0})
    assert stopped.verdict == "unknown"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "cpsta"}, "did you mean 'cpsat'"),
        ({"timelimit": 1}, "did you mean 'time_limit'"),
        ({"time_limit": 0}, "above 0"),
        ({"time_limit": float("nan")}, "above 0"),
        ({"engines": ["sat"]}, "did you mean 'engine'"),
        ({"engine": ["sat"]}, "unknown blackbox engine"),
        ({"parameters": None}, "must be a dict"),
        ({"parameters": {"nonsense": 1}}, "unknown CP-SAT parameter"),
        ({"encoding": "fancy"}, "lean, textbook"),
        ({"engine": "cpsat", "parameters": {"num_worker": 2}}, "did you mean 'num_workers'"),
        ({"engine": "cpsat", "parameters": {"num_workers": "two"}}, "a whole number"),
        ({"engine": "cpsat", "parameters": {"num_workers": -5}}, "CP-SAT refuses"),
        ({"engine": "cpsat", "parameters": {"search_branching": "x"}}, "FIXED_SEARCH"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InvalidInput, match=message):
        boxsolve.solve(BOX, **options)


def test_plans_are_counted_rightly_whatever_the_workers():
    # Each of the three emitters pulls the particle one cell along, so any four pulses win.
    emitters = [(1, 6), (1, 7), (1, 8)]
    chamber = Chamber(rows=1, cols=8, emitters=emitters, rings=[(1, 5)], particles=[((1, 1), "-")])
    expected = 3**4
    parameters = {"num_workers": 4, "search_branching": "automatic_search"}
    assert (
        boxsolve.verify(chamber, engines="cpsat", parameters=parameters).shortest_plans == expected
    )


def test_many_puzzles_keep_their_order():
    puzzles = [BOX, CHAMBER, SHIELDED] * 4
    for work in (boxsolve.solve_all, boxsolve.verify_all):
        assert [result.puzzle for result in work(puzzles, jobs=2)] == puzzles


def test_check_names_the_wrong_ports_of_a_box():
    assert boxsolve.check(BOX, "r4c2 r1c1 r2c4").solved
    assert boxsolve.check(SHIELDED, [(3, 3), (3, 6), (5, 5), (6, 3), (6, 6)]).solved
    short = boxsolve.check(SHIELDED, [(3, 3), (3, 6), (6, 3), (6, 6)])
    assert (short.solved, short.count_ok, short.wrong_ports) == (False, False, ())
    wrong = boxsolve.check(BOX, "r1c1 r2c4 r4c3")
    ray = wrong.wrong_rays[wrong.wrong_ports.index(Port("bottom", 3))]
    assert (wrong.solved, ray.found, ray.path) == (False, "H", ((6, 3), (5, 3), (4, 3)))


def test_check_holds_a_plan_to_the_budget():
    assert (done := boxsolve.check(CHAMBER, "DDDCBAA")).solved
    assert (done.pulses, done.par, done.budget) == (5, 5, 8)
    assert not boxsolve.check(CHAMBER, "DDD").solved
    waiting = Chamber(
        rows=1, cols=5, emitters=[(1, 1), (1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")], par=9
    )
    assert boxsolve.check(waiting, "AAABBB").solved
    late = boxsolve.check(waiting, "AAAABBB")
    assert (late.solved, late.won, late.pulses, late.budget) == (False, True, 7, 6)

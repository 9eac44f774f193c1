"""What `verify` counts as a second opinion, and where it finds one."""

import json
import random
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import BoxAnswer, ChamberAnswer, LimitReached
from boxsolve.blackbox import verify as policy
from boxsolve.blackbox.models import table
from boxsolve.games import game_named
from boxsolve.jobs.load import to_json
from boxsolve.jobs.register import load_engine, register_solver
from boxsolve.nucleus.engines import confirmation
from boxsolve.nucleus.models.one_pulse import OnePulse
from tests.samples import BOX, CHAMBER, SHIELDED, random_box


def backers(result):
    return [(run.name, run.implementation) for run in result.engines]


@pytest.fixture
def without(monkeypatch):
    """Make built-in engines give up."""

    def disable(puzzle, *names):
        answer = BoxAnswer if puzzle.game == "blackbox" else ChamberAnswer
        for name in names:
            monkeypatch.setitem(
                game_named(puzzle.game).engines.loaded, name, lambda *_: answer(stopped="tired")
            )

    return disable


def out_of_time(*_, **__):
    raise LimitReached("the time limit was reached")


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER, SHIELDED], ids=["box", "chamber", "ambiguous"])
@pytest.mark.parametrize(
    ("engines", "independent"),
    [((), True), (("cpsat", "search"), True), (("cpsat", "sat"), False), (("cpsat",), False)],
)
def test_implementations_are_counted_and_not_engines(puzzle, engines, independent):
    result = boxsolve.verify(puzzle, engines=engines)
    assert result.verdict == boxsolve.solve(puzzle).verdict
    assert result.independent is result.to_json()["independent"] is independent
    assert any("no second implementation" in note for note in result.notes) == ("sat" in engines)


def test_solve_is_never_independent():
    assert boxsolve.solve(BOX).independent is False


@pytest.mark.parametrize(("first", "second"), [("lean", "textbook"), ("textbook", "lean")])
def test_the_other_encoding_is_a_boxs_second_opinion(without, first, second):
    without(BOX, "search")
    result = boxsolve.verify(BOX, encoding=first)
    assert (result.verdict, result.independent, result.notes) == ("unique", True, ())
    assert backers(result) == [("cpsat", first), ("sat", second)]


def test_the_second_opinion_catches_a_lost_solution(without, monkeypatch):
    lean = table.ENCODINGS.built_in["lean"]

    def lossy(box, allowance):
        encoded = lean.encode(box, allowance)
        encoded.formula.add(encoded.atom[4, 4])
        return encoded

    without(BOX, "search")
    monkeypatch.setitem(table.ENCODINGS.built_in, "lean", replace(lean, encode=lossy))
    box = SHIELDED.without_key()
    assert boxsolve.verify(box, engines=["cpsat", "sat"]).verdict == "unique"
    assert boxsolve.verify(box).verdict == "disagreement"


def test_one_encoding_on_two_solvers_stands_with_a_note(without, monkeypatch):
    without(BOX, "search")
    textbook = replace(table.ENCODINGS.built_in["textbook"], encode=out_of_time)
    monkeypatch.setitem(table.ENCODINGS.built_in, "textbook", textbook)
    result = boxsolve.verify(BOX)
    assert (result.verdict, result.independent) == ("unique", False)
    assert "sat on the textbook encoding gave up" in result.notes[1]
    assert result.notes[-1].endswith("cpsat and sat ran the same code for them (lean)")


@pytest.mark.parametrize("labels", [0, 250], ids=["after refuting", "at once"])
def test_a_chamber_that_no_search_finishes_gets_the_one_pulse_model(without, monkeypatch, labels):
    without(CHAMBER, "reference", "search")
    monkeypatch.setattr(confirmation, "_labels_for_a_refutation", lambda *_: labels)
    result = boxsolve.verify(CHAMBER)
    assert (result.par, result.independent) == (5, True)
    assert (backers(result)[0], backers(result)[-1]) == (("sat", "lean"), ("cpsat", "one-pulse"))


@pytest.mark.parametrize("idle", [(), ("sat",)], ids=["found by sat", "found by cpsat"])
def test_with_too_many_states_to_label_the_one_pulse_model_refutes(without, monkeypatch, idle):
    without(CHAMBER, "reference", "search", *idle)
    monkeypatch.setattr(confirmation, "depth_labels", lambda *_: None)
    result = boxsolve.verify(CHAMBER)
    assert (result.par, result.independent, result.notes) == (5, True, ())
    assert backers(result)[-1] == ("cpsat", "one-pulse")
    assert result.engines[-1].proved.endswith("refuting a horizon of 4")


def test_one_solver_twice_on_one_encoding_is_no_verdict(without, monkeypatch):
    without(CHAMBER, "reference", "search", "sat")
    monkeypatch.setattr(confirmation, "depth_labels", lambda *_: None)
    monkeypatch.setattr(OnePulse, "encode", out_of_time)
    result = boxsolve.verify(CHAMBER)
    assert (result.verdict, backers(result)) == ("unknown", [("cpsat", "lean")])


def test_where_cpsat_cannot_confirm_the_other_search_does_and_a_note_says_so(monkeypatch):
    monkeypatch.setattr(confirmation, "depth_labels", out_of_time)
    result = boxsolve.verify(CHAMBER)
    assert backers(result) == [("reference", "simulator"), ("search", "kernel")]
    assert result.independent
    assert result.notes[0].startswith("cpsat on the one-pulse encoding gave up")


def test_a_named_encoding_is_the_one_that_cpsat_solves():
    assert backers(boxsolve.verify(CHAMBER, encoding="textbook"))[1] == ("cpsat", "lean")


def test_a_named_encoding_that_had_no_part_is_not_taken_for_checked(without):
    note = "the textbook encoding had no part in this verdict"
    assert note not in boxsolve.verify(CHAMBER, encoding="textbook").notes
    assert note in boxsolve.verify(BOX, encoding="textbook", engines="search").notes
    without(CHAMBER, "cpsat")
    result = boxsolve.verify(CHAMBER, encoding="textbook")
    assert (result.independent, result.notes) == (True, (note,))


def test_an_encoding_of_ones_own_is_named_once():
    run = boxsolve.EngineRun("cpsat", 0.0, {}, implementation="encoding mine")
    assert run.title == "cpsat on the mine encoding"


@pytest.mark.parametrize("encoding", ["textbook", "integer"])
def test_any_encoding_accepts_a_key_and_its_rival(encoding, monkeypatch):
    monkeypatch.setattr(policy, "_MOST_ATOMS_SOLVED_AT_ONCE", 0)
    result = boxsolve.verify(SHIELDED, encoding=encoding)
    assert backers(result) == [("simulator", "simulator"), ("cpsat", encoding)]


def test_a_pack_of_chambers_starts_on_the_compiled_search():
    [result] = boxsolve.verify_all([CHAMBER])
    assert backers(result) == [("search", "kernel"), ("cpsat", "one-pulse")]


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize("alias", [None, "reference"])
def test_a_users_engine_counts_only_if_declared_independent(monkeypatch, declared, alias):
    monkeypatch.setattr(game_named("nucleus").engines, "registered", {})
    answer = ChamberAnswer("DDDCB", complete=True, engine=alias)
    boxsolve.register_engine("nucleus", "mine", lambda *_: answer, independent=declared)
    result = boxsolve.verify(CHAMBER, engines=["mine", "cpsat"])
    assert (result.verdict, result.independent) == ("fair", declared)
    assert any("not registered as independent" in note for note in result.notes) != declared


def test_an_outside_solver_counts_as_the_encoding_that_it_is_given(monkeypatch):
    monkeypatch.setattr(game_named("blackbox").engines, "registered", {})
    register_solver("blackbox", "theirs", load_engine("blackbox", "sat"))
    assert not boxsolve.verify(BOX, engines=["theirs", "cpsat"]).independent
    assert boxsolve.verify(BOX, engines=["theirs", "search"]).independent


def test_a_rival_near_the_key_settles_a_box_that_no_engine_solves(without):
    box = random_box(random.Random(3), 20, 20, 40)
    without(box, "cpsat", "sat", "search")
    result = boxsolve.verify(box)
    assert (result.verdict, result.independent, result.complete) == ("ambiguous", True, False)
    assert backers(result) == [("simulator", "simulator"), ("cpsat", "lean")]
    assert box.atoms in result.solutions
    assert boxsolve.verify(box.without_key()).verdict == "unknown"


@pytest.mark.parametrize("keyed", [True, False], ids=["the key's", "another engine's"])
def test_the_one_layout_of_an_engine_that_gave_up_joins_another(without, monkeypatch, keyed):
    one, other = boxsolve.solve(SHIELDED).solutions
    without(SHIELDED, "sat")
    monkeypatch.setattr(policy, "key_and_rival", lambda *_: None)
    for name, layout in (("cpsat", one), ("search", one if keyed else other)):
        answer = BoxAnswer((layout,), stopped="tired")
        monkeypatch.setitem(game_named("blackbox").engines.loaded, name, lambda *_, a=answer: a)
    result = boxsolve.verify(replace(SHIELDED, atoms=other if keyed else None))
    assert (result.verdict, result.independent) == ("ambiguous", True)
    assert result.solutions == (one, other)
    wrong_key = replace(SHIELDED, atoms=((1, 1), *other[1:]))
    assert boxsolve.verify(wrong_key).verdict == ("unknown" if keyed else "mislabelled")


def test_a_models_two_solutions_need_only_their_replay():
    result = boxsolve.verify(SHIELDED.without_key())
    assert backers(result) == [("cpsat", "lean"), ("simulator", "simulator")]


def test_an_engine_without_an_encoding_says_so():
    assert "uses no encoding" in boxsolve.solve(BOX, engine="search", encoding="textbook").notes[0]


def test_a_verdict_that_rests_on_a_users_engine_alone_names_it(monkeypatch):
    monkeypatch.setattr(game_named("nucleus").engines, "registered", {})
    answer = ChamberAnswer("DDDCB", complete=True, engine="search")
    boxsolve.register_engine("nucleus", "mine", lambda *_: answer)
    note = "this verdict rests only on the word of the registered engine 'mine'"
    assert boxsolve.solve(CHAMBER, engine="mine").notes == (note,)
    assert note not in boxsolve.verify(CHAMBER, engines=["mine", "cpsat"]).notes


@pytest.mark.parametrize("word", ["TBD", "idea"])
def test_a_word_is_no_plan(word):
    text = json.dumps(to_json(CHAMBER) | {"solution": word})
    with pytest.warns(boxsolve.InputWarning, match="cannot be checked"):
        assert boxsolve.verify(boxsolve.loads(text)).verdict == "fair"


@pytest.mark.parametrize(("keeps", "verdict"), [("all", "disagreement"), ("one", "unknown")])
def test_a_count_never_rests_on_a_users_encoding(monkeypatch, keeps, verdict):
    monkeypatch.setattr(game_named("blackbox").encodings, "registered", {})
    every = boxsolve.solve(SHIELDED, limit=None).solutions

    def only_the_first(built, box):
        built.model.add_bool_and([built.atom[cell] for cell in every[0]])

    boxsolve.register_encoding("blackbox", "lossy", only_the_first, keeps=keeps)
    result = boxsolve.solve(SHIELDED.without_key(), encoding="lossy", count=True)
    assert (result.verdict, result.count) == (verdict, len(every) if keeps == "one" else None)


def test_plans_that_an_encoding_cannot_count_get_a_reason(monkeypatch):
    monkeypatch.setattr(game_named("nucleus").encodings, "registered", {})
    boxsolve.register_encoding("nucleus", "some", lambda *_: None, keeps="one")
    assert "need keep only one" in boxsolve.solve(CHAMBER, encoding="some", count=True).notes[-1]


def test_an_unknown_engine_is_refused_at_the_call():
    with pytest.raises(boxsolve.InvalidInput, match="serch"):
        boxsolve.solve_all([BOX], engine="serch")
    with pytest.raises(boxsolve.InvalidInput, match="serch"):
        boxsolve.verify_all([BOX], engines="serch")

"""Every step of a proof is put to a solver, and to brute force on the smallest boxes."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import combinations
from statistics import median
from typing import get_args

import pytest

import boxsolve
from boxsolve import Box, Port
from boxsolve.blackbox.explain import solutions as oracle
from boxsolve.blackbox.explain.board import Board
from boxsolve.blackbox.explain.patterns import pattern_of
from boxsolve.blackbox.explain.proof import Deduction, Prover
from boxsolve.blackbox.explain.route_kernel import ATOM, EMPTY
from boxsolve.blackbox.explain.stages import Planner
from boxsolve.blackbox.explain.step_sentences import Writer
from boxsolve.blackbox.explain.steps import TAGS, Pattern, Technique
from boxsolve.blackbox.formats.json_form import from_json
from boxsolve.blackbox.models.lean import encode_switched
from boxsolve.blackbox.ports import BoxRules, port_cells
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import SYMMETRIES, all_cells
from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.solvers.sat import Sat
from tests.samples import BOX, SHIELDED, random_box


def audit(box, explanation):
    """Each step follows from its ports, needs them all, and the steps stop where they must."""
    encoding, known, forever = encode_switched(box), [], Allowance(None, None)
    with Sat(encoding.formula) as solver:

        def possible(ports, *literals):
            return solver.solve(forever, [*known, *literals, *map(encoding.switch.get, ports)])

        for step in explanation.steps:
            claims = [encoding.atom[at] for at in step.atoms]
            claims += [-encoding.atom[at] for at in step.empty]
            assert not {abs(claim) for claim in claims} & {abs(claim) for claim in known}
            assert len(set(step.ports)) == len(step.ports)
            fewer = [set(step.ports) - {port} for port in step.ports]
            if step.technique == "contradiction":
                assert step is explanation.steps[-1]
                assert not possible(step.ports), step
                assert all(possible(ports) for ports in fewer), step
                return
            assert claims
            assert possible(step.ports), step
            for claim in claims:
                assert not possible(step.ports, -claim), step
                assert all(possible(ports, -claim) for ports in fewer), step
            known += claims
        assert possible(box.table)
        for cell in explanation.findings["open"]:
            atom = encoding.atom[tuple(cell)]
            assert possible(box.table, atom)
            assert possible(box.table, -atom)
    assert len(known) + len(explanation.findings["open"]) == box.rows * box.cols
    assert explanation.complete == (not explanation.findings["open"])


COUNTING = re.compile(r"left(?! r\d| along)|last atom|more atom|one atom to|many atoms|atom count")


def audit_words(box, explanation):
    """A step whose words never bring in the atom count holds for any number of atoms."""
    encoding = encode_switched(replace(box.without_key(), atom_count=(0, box.rows * box.cols)))
    known, forever = [], Allowance(None, None)
    with Sat(encoding.formula) as solver:
        for step in explanation.steps:
            claims = [encoding.atom[at] for at in step.atoms]
            claims += [-encoding.atom[at] for at in step.empty]
            given = [*known, *map(encoding.switch.get, step.ports)]
            if step.technique != "count" and not COUNTING.search(step.text):
                for denial in [[-claim] for claim in claims] or [[]]:
                    assert not solver.solve(forever, given + denial), step.text
            known += claims


def laid(rng, rows, cols, atoms, reflection_first):
    layout = random_box(rng, rows, cols, atoms).atoms
    return Box.from_atoms(rows, cols, layout, rules=BoxRules(reflection_first=reflection_first))


def odd_box(rng, longest=7, reflection_first=False):
    """Any shape, perhaps with a range, unfired ports, a wrong count or a wrong result."""
    rows, cols = rng.randint(1, longest), rng.randint(1, longest)
    atoms = rng.randint(0, min(rows * cols, 7))
    box = laid(rng, rows, cols, atoms, reflection_first).without_key()
    if rng.random() < 0.3:
        least, most = atoms - rng.randint(0, 2), atoms + rng.randint(0, 2)
        box = replace(box, atom_count=(max(least, 0), min(most, rows * cols)))
    elif rng.random() < 0.15:
        box = replace(box, atom_count=rng.randint(0, min(rows * cols, 7)))
    if rng.random() < 0.4:
        box = box.with_ports(port for port in box.table if rng.random() < 0.6)
    plain = [port for port, outcome in box.table.items() if outcome in ("H", "R")]
    if plain and rng.random() < 0.2:
        port = rng.choice(plain)
        table = box.table | {port: "H" if box.table[port] == "R" else "R"}
        box = Box.from_table(rows, cols, box.atom_count, table, rules=box.rules)
    return box


SAYS_WHAT_A_RAY_DOES = re.compile(
    r"(would|could only) (come out at|hit|be reflected|stop it)"
    r"|can be done in|could serve|needs it at|comes out right only"
)


def survey(boxes):
    """Audit many boxes, and count the verdicts and techniques met."""
    met = Counter()
    for box in boxes:
        explanation = boxsolve.explain(box)
        audit(box, explanation)
        audit_words(box, explanation)
        assert explanation.verdict == boxsolve.solve(box, engine="sat").verdict
        met.update([explanation.verdict.value, *(step.technique for step in explanation.steps)])
        for step in explanation.steps:
            assert re.fullmatch(r"[A-Z0-9r][^{}]*\.", step.text)
            assert not re.search(r"None|  | [.,]|\.\.", step.text), step.text
            assert not re.search(r"wrong port|go(es)? wrong|wrongly|case by case", step.text)
            if step.technique not in ("entry", "count"):
                assert SAYS_WHAT_A_RAY_DOES.search(step.text), step.text
            assert all(port.side in step.text.lower() for port in step.ports)
    return met


@pytest.mark.parametrize("reflection_first", [False, True])
def test_every_step_is_sound_and_minimal_on_boxes_of_every_kind(reflection_first):
    rng = random.Random(1)
    met = survey(odd_box(rng, 7, reflection_first) for _ in range(150))
    assert met.keys() == {"unique", "ambiguous", "impossible", *get_args(Technique)}


@pytest.mark.slow
def test_every_step_is_sound_and_minimal_on_crowded_boxes():
    rng = random.Random(2)
    met = survey(random_box(rng, 8, 8, rng.randint(5, 8)) for _ in range(100))
    assert min(met["routes"], met["pair"], met["refute"]) >= 10


def test_steps_are_sound_where_the_sat_solver_answers_every_question(monkeypatch):
    monkeypatch.setattr(oracle, "_STRETCHES_BEFORE_SAT", 0)
    monkeypatch.setattr(Prover, "_chain", lambda self, budget, places: None)
    monkeypatch.setattr(Prover, "_pair", lambda self, budget: None)
    rng = random.Random(3)
    met = survey(odd_box(rng, 5) for _ in range(50))
    assert min(met["pair"], met["refute"], met["contradiction"]) >= 1


@pytest.mark.parametrize("reflection_first", [False, True])
def test_steps_hold_for_every_layout_on_the_simulator(reflection_first):
    rng, rules = random.Random(4), BoxRules(reflection_first=reflection_first)
    cells, steps = all_cells(3, 4), 0
    layouts = [set(atoms) for count in range(5) for atoms in combinations(cells, count)]
    tables = [(atoms, table_of(3, 4, atoms, rules)) for atoms in layouts]
    for _ in range(40):
        box = replace(laid(rng, 3, 4, rng.randint(2, 3), reflection_first), atom_count=(2, 3))
        left = [(atoms, table) for atoms, table in tables if 2 <= len(atoms) <= 3]
        for step in boxsolve.explain(box).steps:
            agree = [set(step.atoms) <= atoms and atoms.isdisjoint(step.empty) for atoms, _ in left]
            for (_, table), agrees in zip(left, agree, strict=True):
                assert agrees or any(table[port] != box.table[port] for port in step.ports)
            left = [each for each, agrees in zip(left, agree, strict=True) if agrees]
            steps += 1
    assert steps > 100


def test_the_audit_catches_a_missing_port_a_spare_port_and_a_false_claim():
    explanation = boxsolve.explain(BOX)
    first, *rest = explanation.steps
    faults = [{"ports": ()}, {"ports": (*first.ports, Port("top", 1))}, {"atoms": ((1, 1),)}]
    for fault in faults:
        with pytest.raises(AssertionError):
            audit(BOX, replace(explanation, steps=(replace(first, **fault), *rest)))


def test_the_audit_of_words_catches_a_silent_use_of_the_count():
    explanation = boxsolve.explain(BOX)
    *rest, last = explanation.steps
    assert last.technique == "count"
    silent = replace(last, technique="follow", text="So the rest is empty.")
    with pytest.raises(AssertionError):
        audit_words(BOX, replace(explanation, steps=(*rest, silent)))


@pytest.fixture(scope="module")
def classics():
    rng = random.Random(5)
    proofs = [boxsolve.explain(random_box(rng, 8, 8, 5)) for _ in range(60)]
    return [proof for proof in proofs if proof.complete]


def test_a_classic_box_reads_in_a_few_small_steps_and_gets_to_an_atom_early(classics):
    assert len(classics) > 50
    firsts = [[bool(step.atoms) for step in proof.steps].index(True) + 1 for proof in classics]
    assert median(firsts) == 1
    assert max(firsts) <= 6
    assert median(len(proof.steps) for proof in classics) <= 8
    for proof in classics:
        assert len(proof.steps) <= 20
        assert all(len(step.ports) <= 2 or step.pattern == "last atom" for step in proof.steps)
        assert sorted(at for step in proof.steps for at in step.atoms) == list(proof.puzzle.atoms)


def test_cells_are_cleared_only_on_the_way_to_an_atom(classics):
    for proof in classics:
        *_, last_found, rest = proof.steps
        assert (last_found.empty, rest.technique) == ((), "count")
    cleared = [sum(len(step.empty) for step in proof.steps[:-1]) for proof in classics]
    assert median(cleared) < 20
    corners = boxsolve.explain(Box.from_atoms(8, 8, [(2, 4), (7, 6)])).steps
    assert [len(step.empty) for step in corners] == [0, 0, 62]


def test_a_named_pattern_is_what_its_name_says(classics):
    met = Counter()
    for proof in classics:
        box = proof.puzzle
        for step in proof.steps:
            met[step.pattern] += 1
            assert step.tag in TAGS
            port = step.ports[0] if step.ports else None
            if step.pattern == "single bend":
                assert table_of(8, 8, step.atoms)[port] == box.table[port]
            elif step.pattern == "straight across":
                assert table_of(8, 8, [])[port] == box.table[port]
            elif step.pattern == "R-H-R":
                alone = table_of(8, 8, step.atoms)
                beside = {port for port in alone if alone[port] == "R"}
                assert len(beside) == 2
                assert all(box.table[port] == "R" for port in beside)
    assert min(met[pattern] for pattern in get_args(Pattern)) >= 10


def test_a_port_is_named_by_its_line_and_a_run_says_how_much_of_it_is_meant(classics):
    for step in (step for proof in classics for step in proof.steps):
        assert not re.search(r"(?i)(top|right|bottom|left) \d", step.text)
        for run in re.finditer(r"r\d+c\d+-", step.text):
            before = step.text[: run.start()]
            assert re.search(r"(of|among|outside) [-rc\d, ]*((and|or) )?$", before)


def test_a_step_reads_as_an_argument():
    box = Box.from_atoms(8, 8, [(1, 1), (1, 6), (5, 3), (6, 1), (7, 4)])
    texts = [step.text for step in boxsolve.explain(box).steps]
    assert "Top c2 is a reflection, not a hit, so r1c2 is empty." in texts
    assert texts[1] == (
        "R-H-R: an atom at r6c1 would explain left r5-r7, and nothing else can. The ray from left "
        "r7 must come back. Without an atom at r6c1 it could only come out at bottom c1 or bottom "
        "c2, or hit an atom. So r6c1 holds an atom."
    )
    assert texts[-2:] == [
        "One atom is left. The ray from top c4 must come out at right r4, but with only the atoms "
        "so far it would hit r7c4. To put that right, the last atom must be at r5c3.",
        "All 5 atoms are found, so every unmarked cell is empty.",
    ]


def test_two_rays_that_settle_several_cells_get_an_argument_for_each():
    box = Box.from_atoms(8, 8, [(2, 7), (4, 5), (4, 8), (5, 4), (7, 1), (8, 5), (8, 8)])
    steps = boxsolve.explain(box).steps
    step = next(s for s in steps if s.technique == "pair" and s.text.count("Suppose that") > 1)
    assert step.text.count("Suppose that") == len(step.atoms + step.empty)
    assert "too long to print" not in step.text


def test_a_step_names_each_atom_that_turns_its_ray():
    board = Board(Box.from_atoms(6, 10, [(1, 9), (2, 6), (2, 7), (3, 2), (4, 9), (6, 9)]))
    grid = board.marked({(1, 9): True} | {(row, 10): False for row in range(1, 7)})
    places = tuple(map(board.place, [(2, 9), (3, 9), (4, 9)]))
    found = Deduction("follow", (board.number["right", 2],), places, 2)
    assert Writer(board, grid).step(found, board.grid(board.box.atoms, EMPTY)).text == (
        "The ray from right r2 must come out at right r3. An atom at r2c9 would stop it, and with "
        "one at r3c9 it would be reflected. Then the atom at r1c9 turns it down column 10. Without "
        "an atom at r4c9 it could only come out at right r4, right r5 or bottom c10. So r4c9 holds "
        "an atom, and r2c9 and r3c9 are empty."
    )


def test_where_a_reflection_comes_first_the_steps_say_so():
    box = Box.from_atoms(5, 5, [(1, 1), (1, 2), (2, 2)], rules=BoxRules(reflection_first=True))
    board, clear = Board(box), [(5, 1), (5, 3)]
    found = Deduction("entry", (board.number["bottom", 2],), tuple(map(board.place, clear)), 1)
    assert Writer(board, board.grid()).step(found, board.grid(box.atoms, EMPTY)).text == (
        "Bottom c2 is a hit. An atom beside r5c2 would have reflected it, as a reflection comes "
        "first. So r5c1 and r5c3 are empty."
    )
    assert boxsolve.explain(box).summary == "The one solution is r1c1 r1c2 r2c2."


def test_twins_get_the_same_proof_turned():
    box = Box.from_atoms(5, 7, [(1, 1), (2, 4), (4, 2), (5, 6)])
    steps = boxsolve.explain(box).steps
    for turn in SYMMETRIES:
        turned = boxsolve.explain(box.turned(turn)).steps
        assert [set(step.empty) for step in turned] == [
            {turn.cell(cell, 5, 7) for cell in step.empty} for step in steps
        ]


def test_an_ambiguous_box_stops_at_the_cells_that_stay_open():
    explanation = boxsolve.explain(SHIELDED)
    assert (explanation.verdict, explanation.complete) == ("ambiguous", False)
    assert explanation.findings["open"] == [[4, 4], [4, 5], [5, 4], [5, 5]]
    assert "4 cells open: all of r4c4-r5c5" in explanation.summary


def test_a_table_with_no_fired_port_leaves_every_cell_open():
    explanation = boxsolve.explain(BOX.with_ports([]))
    assert explanation.steps == ()
    assert len(explanation.findings["open"]) == 25


def test_a_wrong_key_is_reported_and_plays_no_part():
    explanation = boxsolve.explain(replace(BOX, atoms=[(1, 2), (3, 3), (5, 5)]))
    assert (explanation.verdict, explanation.complete) == ("mislabelled", True)
    assert explanation.steps == boxsolve.explain(BOX).steps
    assert explanation.summary == "The one solution is r1c1 r2c4 r4c2. The file's key is wrong."


def test_a_limit_keeps_the_steps_made_so_far(monkeypatch):
    def one_stage(self, grid):
        if (grid == ATOM).any():
            raise LimitReached("the time limit was reached")
        return stage(self, grid)

    stage = Planner.stage
    monkeypatch.setattr(Planner, "stage", one_stage)
    explanation = boxsolve.explain(BOX)
    assert (explanation.verdict, explanation.complete) == ("unknown", False)
    assert len(explanation.findings["atoms"]) == 1
    assert "time limit" in explanation.summary


def test_no_time_means_unknown():
    assert boxsolve.explain(BOX, time_limit=1e-9).verdict == "unknown"


def test_json_has_the_fixed_keys():
    data = json.loads(json.dumps(boxsolve.explain(BOX).to_json()))
    assert data["atoms"] == [[1, 1], [2, 4], [4, 2]]
    for step in data["steps"]:
        kinds = {"technique", "pattern", "pattern_ports"}
        assert step.keys() == {"text", *kinds, "ports", "atoms", "empty", "work"}
        assert all(Port(*port) in port_cells(5, 5) for port in step["ports"])


def cases(shared, name):
    return [json.loads(line) for line in (shared / "cases" / name).read_text().splitlines()]


def test_published_boxes(shared):
    for case in cases(shared, "blackbox-public.jsonl"):
        box = from_json(case["puzzle"])
        explanation = boxsolve.explain(box)
        assert explanation.verdict == case["verdict"]
        audit(box, explanation)


@pytest.mark.slow
def test_dense_boxes_are_finished(shared):
    for case in cases(shared, "blackbox-dense.jsonl"):
        box = from_json(case["puzzle"])
        explanation = boxsolve.explain(box, time_limit=None)
        assert explanation.findings["atoms"] == sorted(case["hidden"])
        assert explanation.complete
        if box.cols <= 12:
            audit(box, explanation)


def test_an_edge_pattern_gives_all_its_ports():
    step = next(s for s in boxsolve.explain(Box.from_atoms(8, 8, [(1, 2)])).steps if s.atoms)
    assert step.pattern == "R-H-R"
    assert sorted(step.pattern_ports) == [("top", 1), ("top", 2), ("top", 3)]


def test_a_ray_that_known_atoms_turn_too_is_no_single_bend():
    # Top c7 leaves at left r3 with r4c8 alone, and by three other turns with all four atoms.
    others = [(1, 1), (3, 8), (4, 3)]
    for known, pattern in ((others, None), ([], "single bend")):
        board = Board(Box.from_atoms(8, 8, [*known, (4, 8)]))
        ray, bend = board.number[Port("top", 7)], board.place((4, 8))
        assert board.table[Port("top", 7)] == ("left", 3)
        assert pattern_of(board, board.grid(known), [ray], [bend], [bend]) == pattern

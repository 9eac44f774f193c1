"""A puzzle's keys: its claims, its rules, and the extra fields that travel with it."""

import json
import pickle
from dataclasses import replace
from datetime import date

import pytest

from boxsolve import Box, InputWarning, InvalidInput, dumps, export, load, loads, save
from boxsolve.jobs.texts import to_text

BOX = {"game": "blackbox", "rows": 3, "cols": 3, "atoms": [[1, 1], [3, 3]]}
CHAMBER = {
    "game": "nucleus",
    "rows": 1,
    "cols": 4,
    "emitters": [[1, 1]],
    "rings": [[1, 1]],
    "particles": [{"at": [1, 4], "charge": "-"}],
}
EXTRA = {"author": "Zoë", "date": "2031-05-06", "tags": ["daily"], "print": {"page": 4}, "x": None}

both_games = pytest.mark.parametrize("data", [BOX, CHAMBER], ids=["box", "chamber"])


def read(data):
    return loads(json.dumps(data))


@both_games
def test_extra_fields_are_outside_the_id_equality_and_hash(data):
    plain, marked = read(data), read(data | EXTRA)
    assert (plain.extra, marked.extra) == ({}, EXTRA)
    assert (plain, plain.id, hash(plain)) == (marked, marked.id, hash(marked))


@both_games
def test_extra_fields_survive(data, tmp_path):
    puzzle = read(data | EXTRA)
    save(puzzle, tmp_path / "pack.jsonl")
    copies = [
        load(tmp_path / "pack.jsonl"),
        loads(to_text(puzzle)),
        pickle.loads(pickle.dumps(puzzle)),
        puzzle.without_key(),
        read({"puzzle": data, **EXTRA}),
        *map(puzzle.turned, puzzle.symmetries),
    ]
    assert [copy.extra for copy in copies] == [EXTRA] * len(copies)


def test_a_box_with_fewer_ports_keeps_them():
    assert read(BOX | EXTRA).with_ports([("top", 1)]).extra == EXTRA


TABLE = {key: v for key, v in json.loads(dumps(read(BOX))).items() if key != "atoms"}


@pytest.mark.parametrize("key", ["key", "Solution", "answer", "answer_key"])
@pytest.mark.parametrize("cells", [[[2, 2], [1, 1]], "r1c1 r2c2", ["r1c1", "r2c2"]])
def test_a_box_claims_its_key_under_any_name(key, cells):
    for box in (read(TABLE | {key: cells}), read({"puzzle": TABLE, key: cells})):
        assert (box.atoms, box.extra, box.id) == (((1, 1), (2, 2)), {}, read(BOX).id)
    with pytest.raises(InvalidInput, match="differ"):
        read(BOX | {key: cells})


@pytest.mark.parametrize(
    ("claims", "verdict"),
    [
        ({"plan": "AAA", "par": 3, "budget": 6}, "fair"),
        ({"solution": "a, a, a", "answer": ["A"] * 3}, "fair"),
        ({"plan": "", "par": 3}, "fair"),
        ({"plan": "AA"}, "mislabelled"),
        ({"key": "AAL"}, "mislabelled"),
        ({"budget": "5"}, "mislabelled"),
    ],
)
def test_a_chambers_claims_are_checked_in_json_and_in_text(claims, verdict, cli, tmp_path):
    chamber = read(CHAMBER | claims)
    assert loads(dumps(chamber)) == loads(to_text(chamber)) == chamber != chamber.without_key()
    (tmp_path / "room.txt").write_text(to_text(chamber))
    assert cli("verify", tmp_path / "room.txt", "--json").objects[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("data", "field"),
    [(TABLE, {"solution": "see page 4"}), (TABLE, {"key": 17}), (CHAMBER, {"budget": "40 EUR"})],
)
def test_a_remark_under_a_claims_name_is_kept_and_named(data, field):
    with pytest.warns(InputWarning, match="cannot be checked"):
        assert read(data | field).extra == field


@pytest.mark.parametrize(
    ("data", "field", "said"),
    [
        (TABLE, {"key": "A1 C3"}, "a key lists cells"),
        (TABLE, {"solution": "r1c1 and perhaps r2c2"}, "a key lists cells"),
        (CHAMBER, {"plan": "AA (two pulses)"}, "a plan is"),
        (CHAMBER, {"plan": [0, 0]}, "a plan is"),
        (BOX, {"maxAtoms": 3}, "'maxAtoms'.*atom_count.*under .extra"),
        (BOX, {"atoms_at_least": 1}, "'atoms_at_least'"),
        (BOX, {"rules": {"wrap": True}}, "unknown rule 'wrap'"),
        (BOX, {"rules": {"variant": "rings-hold"}}, "unknown rule 'variant'"),
        (BOX, {"rules": "ours"}, "rules is like"),
        (CHAMBER, {"solid_emitters": "yes"}, "'solid_emitters'.*emitters_block"),
        (CHAMBER, {"max_moves": 4}, "'max_moves'.*slack"),
        (CHAMBER, {"rules": {"reflection_first": True}}, "unknown rule"),
        (CHAMBER, {"rules": {"variant": "nobody's"}}, "unknown variant"),
    ],
)
def test_a_key_that_may_change_the_puzzle_is_read_or_refused(data, field, said):
    with pytest.raises(InvalidInput, match=said):
        read(data | field)
    assert read(data | {"extra": field}).extra == field


@both_games
@pytest.mark.parametrize(
    "extra",
    [
        {"rows": 4, "wall": "north", "atmos": 1, "Game": "chess", "plan": "gold", "key": [[1, 2]]},
        {"min_atoms": 1, "solid_emitters": True, "author": "me", "rules": {"wrap": True}},
        {"extra": {"a": 1}, "made_with": {"emitters_block": True, "reflection_first": True}},
        {"extra": "text", "puzzle": {"rows": 1}, "name": "Other", "par": None},
    ],
)
def test_any_extra_field_reads_back(data, extra):
    puzzle = replace(read(data), extra=extra)
    for copy in (loads(dumps(puzzle)), loads(to_text(puzzle))):
        assert (copy, copy.extra) == (puzzle, extra)


def test_reflection_first_is_read_written_and_assumed():
    layout = {"rows": 3, "cols": 3, "atoms": [[1, 1], [1, 2]]}
    box = read(layout | {"rules": {"reflection_first": True}})
    assert (box.top, read(layout).top) == (("R", "R", "R"), ("H", "H", "R"))
    assert loads(dumps(box)) == loads(to_text(box)) == box
    assert loads("reflection first: yes\nO O .\n. . .\n. . .") == box
    assert loads("O O .\n. . .\n. . .", reflection_first=True) == box
    assert loads(export(read(layout), to="tatham"), reflection_first=True) == box
    as_printed = loads(dumps(read(layout)), reflection_first=True)
    assert (as_printed.top, as_printed.rules) == (("H", "H", "R"), box.rules)
    with pytest.raises(InvalidInput, match="without reflection_first"):
        loads("reflection_first: no\nO .", reflection_first=True)
    with pytest.raises(InvalidInput, match=r"reflection.first"):
        export(box, to="tatham")


def test_a_variant_is_read_written_and_assumed():
    chamber = read(CHAMBER | {"rules": {"variant": "rings-hold"}})
    assert chamber.rules.variant == "rings-hold"
    assert loads(dumps(chamber)) == loads(to_text(chamber)) == chamber
    for text in (dumps(read(CHAMBER)), "oA . . -1", dumps(chamber)):
        assert loads(text, variant="rings-hold", reflection_first=True) == chamber
    with pytest.raises(InvalidInput, match="'rings-hold', so 'ties-by-column' cannot"):
        loads(dumps(chamber), variant="ties-by-column")


def test_a_missing_number_is_saved_as_valid_json():
    assert dumps(read(BOX | {"rating": float("nan")})).endswith('"rating": null}')


@pytest.mark.parametrize("extra", [{3: "x"}, {"on": date(2031, 5, 6)}, ["author"]])
def test_extra_must_be_json(extra):
    with pytest.raises(InvalidInput, match="extra"):
        Box.from_atoms(2, 2, [(1, 1)], extra=extra)

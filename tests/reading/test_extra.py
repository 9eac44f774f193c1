"""A puzzle's extra fields travel with it, and an answer among them only with the key."""

import json
import pickle
from dataclasses import replace
from datetime import date

import pytest

from boxsolve import Box, InvalidInput, dumps, export, load, loads, save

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
        loads(export(puzzle)),
        pickle.loads(pickle.dumps(puzzle)),
        puzzle.without_key(),
        read({"puzzle": data, **EXTRA}),
        *map(puzzle.turned, puzzle.symmetries),
    ]
    assert [copy.extra for copy in copies] == [EXTRA] * len(copies)


def test_a_box_with_fewer_ports_keeps_them():
    assert read(BOX | EXTRA).with_ports([("top", 1)]).extra == EXTRA


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        (BOX, {"solutions": [[[1, 1], [3, 3]]]}),
        (BOX, {"AnswerKey": "two corners"}),
        (BOX, {"hidden": [[1, 1], [3, 3]]}),
        (BOX, {"remark": "it is r1c1 and r3c3"}),
        (BOX, {"drawn": "O..\n...\n..O"}),
        (BOX, {"from": "w3h3m2M2#5"}),
        (CHAMBER, {"plan": "AAA"}),
        (CHAMBER, {"best_moves": [0, 0, 0]}),
        (CHAMBER, {"remark": "fire A, A, A"}),
        (CHAMBER, {"best": ["A", "A", "A"]}),
        (CHAMBER, {"tries": [{"plan": "aaa"}]}),
    ],
)
def test_an_answer_in_an_extra_field_goes_only_with_the_key(data, answer):
    puzzle = read(data | EXTRA | answer | {"editor": {"desk": 2, **answer}})
    assert loads(export(puzzle)).extra == EXTRA | {"editor": {"desk": 2}}
    assert loads(export(puzzle, solution=True)).extra.keys() == puzzle.extra.keys() | (
        {"plan"} if data is CHAMBER else set()
    )
    assert loads(dumps(puzzle)).extra == puzzle.extra


def test_a_turned_box_drops_an_answer_that_is_no_longer_right():
    box = read(BOX | {"author": "me", "solution": [[1, 1], [3, 3]]})
    assert box.turned(box.symmetries[1]).extra == {"author": "me"}


def test_a_missing_number_is_saved_as_valid_json():
    assert dumps(read(BOX | {"rating": float("nan")})).endswith('"rating": null}')


@pytest.mark.parametrize("extra", [{"rows": 4}, {3: "x"}, {"on": date(2031, 5, 6)}, ["author"]])
def test_extra_must_be_json_under_names_of_its_own(extra):
    with pytest.raises(InvalidInput, match="extra"):
        Box.from_atoms(2, 2, [(1, 1)], extra=extra)


def test_a_field_that_would_not_read_back_is_not_saved():
    with pytest.raises(InvalidInput, match="'wall' is too like 'walls'"):
        dumps(replace(read(CHAMBER), extra={"wall": "north"}))

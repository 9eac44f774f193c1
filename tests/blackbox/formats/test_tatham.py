import json
import random
import subprocess

import pytest

import boxsolve
from boxsolve import Box, InputWarning, InvalidInput
from boxsolve.blackbox.formats.tatham import to_id
from tests.extras import program
from tests.samples import BOX, random_box

ID = to_id(BOX, BOX.atoms)
PAGE = "https://example.org/puzzles/js/blackbox.html"


def tatham(*arguments):
    return subprocess.run([program("sgt-blackbox"), *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(
    "text",
    [ID, f" {ID}\r\n", f"{PAGE}#{ID}", f"<{PAGE}#{ID.replace(':', '%3A')}>", f"M3m3h5w5{ID[8:]}"],
)
def test_ways_to_give_an_id(text):
    assert boxsolve.loads(text) == boxsolve.load(text.strip()) == BOX


@pytest.mark.parametrize(
    "text", [f"- {ID}", f"12. **{ID}**", f"[try]({PAGE}#{ID})", f"W{ID[1:]}.", f'"{ID}",hard']
)
def test_an_id_in_a_message_or_a_spreadsheet(text):
    assert boxsolve.loads(text) == BOX


def test_where_a_seed_ends():
    box = boxsolve.loads("w8h8#12")
    assert boxsolve.loads("w8h8#12  # hard") == box
    for tail in (".", ",hard", "\thard"):
        with pytest.warns(InputWarning, match="only '12'"):
            assert boxsolve.loads(f"w8h8#12{tail}") == box


def test_a_link_to_a_seed():
    assert boxsolve.load(f"{PAGE}#w8h8m5M5%2312") == boxsolve.load("w8h8#12")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ID[:-2], "cut off"),
        (ID[:-1] + "g", "no hex digit"),
        (ID[:-1] + ("0" if ID[-1] != "0" else "1"), "damaged"),
        (ID.replace("w5", "w6"), "damaged"),
        (to_id(BOX, ((1, 1), (1, 1), (2, 2))), "r1c1 twice"),
        (to_id(BOX, ((1, 1), (9, 1), (2, 2))), "outside"),
        (ID.upper(), "in that case"),
        (f"{ID},{ID}", "several"),
        ("w8h8m5M5", "no game"),
        ("w8h8m5M5#", "no seed"),
        ("w8h8m6M5#1", "backwards"),
        ("w2h2m5M5#1", "too many"),
        ("w2h2m1M9#1", "do not fit"),
        ("w99h8m5M5#1", "limit of 50"),
        (PAGE.replace("blackbox", "mines") + "#9x9n10:4,4", "not to Black Box"),
    ],
)
def test_a_damaged_id_is_refused_with_the_reason(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        boxsolve.load(text)


def test_our_ids_read_back():
    rng = random.Random(1)
    for _ in range(30):
        box = random_box(rng, rng.randint(6, 20), rng.randint(6, 20), rng.randint(1, 35))
        assert boxsolve.load(boxsolve.export(box, to="tatham").strip()) == box


@pytest.mark.parametrize("box", [Box.from_atoms(1, 4, [(1, 1)]), Box.from_atoms(3, 3, [])])
def test_a_box_that_his_program_cannot_open_is_refused(box):
    with pytest.raises(InvalidInput, match="needs at least"):
        boxsolve.export(box, to="tatham")


@pytest.mark.parametrize("shape", ["w8h8m5M5", "w11h7m3M6", "w2h2m1M3", "w40h33m20M60"])
def test_seeds_give_the_games_of_his_program(shape):
    for seed in ("1", "Sunday", "123456789012345"):
        made = tatham("--generate", "1", f"{shape}#{seed}").stdout.strip()
        assert boxsolve.load(f"{shape}#{seed}") == boxsolve.load(made)


def test_his_program_opens_our_ids():
    rng = random.Random(2)
    for box in (BOX, random_box(rng, 7, 11, 6), random_box(rng, 20, 15, 40)):
        ours = boxsolve.export(box, to="tatham").strip()
        assert tatham("--generate", "1", ours).stdout.strip() == ours
    assert tatham("--generate", "1", ID.replace("w5", "w6")).returncode != 0


@pytest.mark.parametrize("name", ["blackbox-tatham.jsonl", "tatham-long-ids.jsonl"])
def test_real_ids(shared, name):
    for case in map(json.loads, (shared / "cases" / name).read_text().splitlines()):
        box = boxsolve.load(case["tatham_id"])
        assert [list(cell) for cell in box.atoms] == sorted(case["hidden"])
        if "puzzle" in case:
            assert box.id == boxsolve.loads(json.dumps(case["puzzle"])).id

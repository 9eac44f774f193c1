"""`generate --append`, and seeds that are to stay secret."""

from datetime import date, timedelta

import pytest

import boxsolve
from tests.samples import BOX

WEEK = "easy,easy,medium,medium,hard,hard,expert"


@pytest.fixture
def generate(cli, tmp_path):
    def run(flags):
        return cli("generate", "blackbox", "-j", 1, "-o", tmp_path / "year.jsonl", *flags.split())

    run.path = tmp_path / "year.jsonl"
    return run


@pytest.mark.parametrize(("flag", "name"), [("", "Black Box"), ("--name Daily", "Daily")])
def test_a_pack_goes_on_from_its_last_number_and_date_without_repeats(generate, flag, name):
    generate(f"-n 4 --from 2027-12-30 --week {WEEK} --seed 1 {flag}")
    before = generate.path.read_bytes()
    ran = generate(f"-n 7 --append --week {WEEK} --seed 1")
    assert (ran.status, "added 7 puzzles" in ran.err) == (0, True)
    assert generate.path.read_bytes().startswith(before)
    assert list(generate.path.parent.iterdir()) == [generate.path]
    boxes = list(boxsolve.load_all(generate.path))
    days = [date(2027, 12, 30) + timedelta(n) for n in range(11)]
    assert [box.name for box in boxes] == [f"{name} {n}" for n in range(1, 12)]
    assert [box.extra["date"] for box in boxes] == list(map(str, days))
    grades = [WEEK.split(",")[day.weekday()] for day in days]
    assert [boxsolve.grade(box).grade for box in boxes] == grades
    assert len({box.twin_id for box in boxes}) == 11


def test_a_reordered_pack_goes_on_from_its_highest_number_and_latest_date():
    old = boxsolve.generate("nucleus", count=3, start="2027-01-01", name="Spring", seed=1)
    [new] = boxsolve.generate("nucleus", after=old[::-1], seed=1)
    assert (new.name, new.extra["date"]) == ("Spring 4", "2027-01-04")
    [new] = boxsolve.generate("nucleus", after=old, name="Summer", start="2027-06-01")
    assert (new.name, new.extra["date"]) == ("Summer 4", "2027-06-01")


def test_two_games_keep_taking_turns_in_a_pack_that_grows_by_one():
    pack = []
    for _ in range(4):
        pack += boxsolve.generate("blackbox,nucleus", after=pack)
    assert [each.name for each in pack] == ["Black Box 1", "Nucleus 2", "Black Box 3", "Nucleus 4"]


@pytest.mark.parametrize("old", [None, "", "\ufeff" + boxsolve.dumps(BOX)])
def test_the_pack_may_be_missing_empty_or_saved_by_an_editor(generate, old):
    if old is not None:
        generate.path.write_text(old, encoding="utf-8")
    assert generate("--append").status == 0
    names = [box.name for box in boxsolve.load_all(generate.path)]
    assert names == ([None, "Black Box 2"] if old else ["Black Box 1"])


@pytest.mark.parametrize(
    ("old", "flags", "cause"),
    [
        (boxsolve.dumps(BOX).replace(",", ",\n"), "", "one JSON object on each line"),
        (boxsolve.dumps(BOX) + '\n{"game": "chess"}\n', "", "chess"),
        (boxsolve.dumps(BOX)[:-1] + ', "date": "2027-01-04"}', "--from 2027-01-04", "too early"),
        ("", "-o -", "name it with -o"),
    ],
)
def test_what_cannot_be_added_to_is_left_alone(generate, old, flags, cause):
    generate.path.write_text(old)
    ran = generate(f"--append {flags}")
    assert (ran.status, cause in ran.err, generate.path.read_text()) == (2, True, old)


def test_without_append_the_old_pack_is_kept_as_a_backup(generate):
    generate("--seed 1")
    before = generate.path.read_text()
    assert "it is kept as" in generate("--seed 2").err
    assert generate.path.with_name("year.jsonl.~1~").read_text() == before


def test_a_new_seed_is_too_long_to_guess_and_stays_out_of_the_puzzles(generate):
    packs = [boxsolve.generate("blackbox", start="2027-01-04") for _ in range(8)]
    assert max(pack.seed for pack in packs) > 2**59
    assert all(str(pack.seed) not in boxsolve.dumps(pack[0]) for pack in packs)
    assert "guesses" not in generate(f"--from 2027-01-04 --seed {2**62}").err
    assert "guesses this seed" in generate("--from 2027-01-04 --seed 2027").err

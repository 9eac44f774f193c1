"""The boards that the page of `play nucleus` makes for itself."""

import json
import random
from dataclasses import replace

import pytest

from boxsolve import load_all, loads, play_page, solve
from boxsolve.nucleus.formats.json_form import to_json
from boxsolve.nucleus.shapes import PRESETS, Shape
from tests.samples import ALL_RULES, random_chamber

MAKE = """async count => JSON.stringify(await Promise.all(Object.values(embedded("recipes")).map(
    (recipe) => Promise.all(Array.from({ length: count }, () => makeChamber(recipe))))))"""


@pytest.fixture
def tab(visit, tmp_path):
    play_page("nucleus", tmp_path / "page.html", count=1)
    return visit(tmp_path / "page.html")


def test_a_chamber_made_by_the_page_is_won_and_kept(tab, cli):
    tab.page.get_by_label("Size").select_option("Medium, 6×6")
    for name in ("Medium 2", "Medium 3"):
        tab.keys("n")
        tab.until("name", name)
    assert (tab.text("name"), tab.page.get_by_label("Size").input_value()) == (
        "Medium 3",
        "Medium, 6×6",
    )
    tab.page.reload()
    pack = tab.download("Puzzles")
    made = list(load_all(pack))[-1]
    assert (made.name, made.id) == (tab.text("name"), tab.page.url.split("#")[1])
    tab.page.clock.run_for(3000)
    tab.keys(solve(made).plan)
    assert tab.text("headline") == f"Solved in {made.par} pulses!"
    assert tab.page.locator("#ending").is_hidden()
    report = cli("grade", pack, "--times", tab.download("Times as CSV"), "--json", "-j", 1)
    assert [row["id"] for row in report.objects[-1]["puzzles"]] == [made.id]
    face = tab.emitter("A").locator("span")
    assert face.evaluate("face => getComputedStyle(face).borderRadius") == "50%"


def test_made_boards_are_fair_and_of_their_preset(tab):
    for shape, made in zip(PRESETS.values(), json.loads(tab.page.evaluate(MAKE, 8)), strict=True):
        assert len({entry["id"] for entry in made}) == 8
        for entry in made:
            chamber = loads(json.dumps(entry["puzzle"]))
            result = solve(chamber)
            assert (result.verdict, chamber.id) == ("fair", entry["id"])
            assert (len(entry["answer"]["plan"]), entry["answer"]["budget"]) == (
                result.par,
                result.budget,
            )
            counts = map(len, (chamber.particles, chamber.emitters, chamber.walls))
            assert (chamber.rows, chamber.cols, *counts) == shape[:5]


def test_ids_are_pythons_at_every_length_of_description(tab):
    rng = random.Random(3)
    chambers = [
        replace(
            random_chamber(rng, Shape(9, 17, 1 + walls % 3, 2, walls), rng.choice(ALL_RULES)),
            slack=rng.choice([None, 0, 12, 345]),
        )
        for walls in [*range(40)] * 4
    ]
    ids = "text => JSON.parse(text).map(chamberId)"
    found = tab.page.evaluate(ids, json.dumps(list(map(to_json, chambers))))
    assert found == [chamber.id for chamber in chambers]


def test_a_stored_board_that_cannot_be_read_is_skipped(tab):
    tab.keys("n")
    tab.until("name", "Small 2")
    [(key, text)] = [item for item in tab.storage().items() if ":board:" in item[0]]
    board = json.loads(text)
    spoilt = {key: json.dumps(board | {"plan": ""}), key + "0": text, key + "1": "{"}
    tab.page.evaluate("spoilt => { Object.assign(localStorage, spoilt) }", spoilt)
    tab.page.reload()
    assert len(list(load_all(tab.download("Puzzles")))) == len(PRESETS)
    assert spoilt.items() <= tab.storage().items()

"""The counts and packs under reports/census/, against other engines and other programs."""

import json
from math import comb, perm
from pathlib import Path

import pytest

import boxsolve

DATA = Path(__file__).parents[1] / "reports" / "census"

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the reports are not in this copy")


def published(game):
    return {found["name"]: found for found in json.loads((DATA / f"{game}.json").read_text())}


def packs(game):
    found = {
        name: list(boxsolve.load_all(DATA / f"{game}-{name}.jsonl"))
        for name, result in published(game).items()
        if " -o " in result["command"]
    }
    assert len(found) >= 3
    return found


def test_the_class_counts_cover_every_layout():
    for found in published("blackbox").values():
        layouts = sum(int(size) * count for size, count in found["class_counts"].items())
        assert layouts == comb(found["rows"] * found["cols"], found["atom_count"])


def test_the_boards_of_greatest_par_have_it_by_the_reference_search():
    for name, boards in packs("nucleus").items():
        found = published("nucleus")[name]
        pars = [boxsolve.solve(board, engine="reference").par for board in boards]
        assert pars == [board.par for board in boards]
        assert pars[0] == found["max_par"]
        assert {len(board.walls) for board in boards} == {found["walls"]}
        assert {board.rules for board in boards} == {boxsolve.Rules(**found["rules"])}
        free = 21 - found["walls"]
        rooms = comb(25, 4) * comb(21, found["walls"])
        assert found["boards"] == rooms * comb(free, 2) * perm(free, 2) * 4
        if pars[-1] < pars[0]:  # the pack has them all, but for mirror images
            images = {
                (turned.walls, frozenset(turned.emitters), turned.rings, turned.particles)
                for board in boards[: pars.count(pars[0])]
                for turned in map(board.turned, board.symmetries)
            }
            assert len(images) == found["par_counts"][str(pars[0])]


def test_the_largest_classes_have_their_sizes_by_the_search_engine():
    for name, boxes in packs("blackbox").items():
        sizes = [len(boxsolve.solve(box, engine="search", limit=None).solutions) for box in boxes]
        assert [box.name for box in boxes] == [f"class of {size}" for size in sizes]
        assert sizes[0] == published("blackbox")[name]["largest_class"]


def test_the_published_counts_are_what_the_census_gives_today():
    for name in ("5x5-7", "8x8-4", "10x10-3"):
        size, atoms = name.split("-")
        found = boxsolve.census("blackbox", size=size, atoms=atoms).to_json()
        assert found.items() <= published("blackbox")[name].items()
    found = boxsolve.census("nucleus", preset="small", walls=0).to_json()
    assert found.items() <= published("nucleus")["small-0"].items()


def test_the_counts_of_other_programs(shared, cli):
    for game, cases in json.loads((shared / "cases/census.json").read_text()).items():
        assert cases
        for case in cases:
            shape = {
                key: case.pop(key) for key in ("size", "atoms", "preset", "walls") if key in case
            }
            flags = [f"--{key}={value}" for key, value in shape.items()]
            [found] = cli("census", game, *flags, "--json").objects
            assert case.items() <= found.items()

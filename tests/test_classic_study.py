"""The strategies and the optimum of the classic game, against exhaustive search."""

import json
import shutil
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

import pytest

import boxsolve
from boxsolve import Box
from boxsolve.core.cells import all_cells
from experiments.classic.__main__ import DATA, measured
from experiments.classic.optimum import least_rays
from experiments.classic.page import write
from experiments.classic.strategies import costs, opening

TINY = [(2, 2), (3, 1), (3, 2), (3, 3), (3, 5), (4, 2)]


def every_box(side, atoms):
    return [Box.from_atoms(side, side, at) for at in combinations(all_cells(side, side), atoms)]


@cache
def exhaustive(side, atoms, by="rays"):
    """The least total cost, by trying every ray in every position."""
    tables = tuple(tuple(box.table.values()) for box in every_box(side, atoms))

    @cache
    def least(tables):
        totals = []
        for port in range(4 * side):
            parts = defaultdict(list)
            for table in tables:
                parts[table[port]].append(table)
            if len(parts) > 1:
                cost = sum(1 + (by == "points" and t[port] not in ("H", "R")) for t in tables)
                totals.append(cost + sum(least(tuple(part)) for part in parts.values()))
        return min(totals, default=0)

    return least(tables)


def total(layouts):
    return sum(cost * count for cost, count in layouts.items())


@pytest.mark.parametrize("by", ["rays", "points"])
@pytest.mark.parametrize(("side", "atoms"), TINY)
def test_looking_ahead_is_near_the_optimum_and_no_worse_than_greed(side, atoms, by):
    greedy, ahead = (
        getattr(costs(opening(side, atoms), by_points=by == "points", looking_ahead=each), by)
        for each in (False, True)
    )
    best = exhaustive(side, atoms, by)
    assert best <= total(ahead) <= min(total(greedy), 1.02 * best)
    games = [boxsolve.probe(box, auto=True, by=by) for box in every_box(side, atoms)]
    assert Counter(getattr(game, by) for game in games) == ahead


def test_positions_too_large_to_look_ahead_in_are_counted_as_they_are_played(monkeypatch):
    for module in ("boxsolve.blackbox.probe.position", "experiments.classic.strategies"):
        monkeypatch.setattr(f"{module}.LOOK_AHEAD_LAYOUTS", 10)
    counted = costs(opening(4, 2), by_points=False, looking_ahead=True)
    games = [boxsolve.probe(box, auto=True) for box in every_box(4, 2)]
    assert counted == (Counter(g.rays for g in games), Counter(g.points for g in games))


@pytest.mark.slow
@pytest.mark.parametrize(("side", "atoms"), TINY)
def test_branch_and_bound_finds_the_optimum_and_its_bounds_are_below_it(side, atoms):
    start, best = opening(side, atoms), exhaustive(side, atoms)
    assert least_rays(start, 10**6) == least_rays(start, best) == best
    bounds = [least_rays(start, 10**6, depth) for depth in (1, 2, 3)]
    assert bounds == sorted(bounds)
    assert 0 < bounds[-1] <= best


@pytest.mark.slow
def test_the_published_counts_are_those_of_todays_code():
    untimed = {"cpu_seconds": 0, "machine": ""}
    stored = json.loads(DATA.read_text())["5x5-3"] | untimed
    assert json.loads(json.dumps(measured(5, 3))) | untimed == stored


def test_the_page_names_the_machine_that_measured_and_not_the_one_that_wrote_it(
    tmp_path, monkeypatch
):
    (tmp_path / "figures").mkdir()
    for name in ("README.md", "classic.md"):
        shutil.copy(DATA.with_name(name), tmp_path)
    monkeypatch.setattr("experiments.pages.REPORTS", tmp_path)
    write([found | {"machine": "an abacus"} for found in json.loads(DATA.read_text()).values()])
    assert "CPU seconds on an abacus." in (tmp_path / "classic.md").read_text("utf-8")

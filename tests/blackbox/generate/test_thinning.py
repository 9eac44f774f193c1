"""Unfiring ports, against trying every layout and every set of rays."""

from itertools import combinations
from random import Random

import pytest

from boxsolve import InvalidInput, generate
from boxsolve.blackbox.generate.thinning import fewest_rays, minimal_rays, rays_of
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from tests.samples import BOX, SHIELDED


def will_do(box):
    """A test of whether some rays leave only the key, by listing every layout."""
    table, exposing = box.table, set()
    for count in range(box.least_atoms, box.most_atoms + 1):
        for layout in combinations(all_cells(box.rows, box.cols), count):
            if layout != box.atoms:
                other = table_of(box.rows, box.cols, layout)
                exposing.add(frozenset(port for port in table if other[port] != table[port]))
    return lambda rays: not any(ports.isdisjoint(rays) for ports in exposing)


@pytest.mark.parametrize("atoms", [3, "1-3"])
def test_minimal_rays_are_all_needed_and_the_fewest_cannot_be_bettered(atoms):
    for box in generate("blackbox", size="4x5", atoms=atoms, count=4, seed=1):
        enough = will_do(box)
        kept = rays_of(minimal_rays(box, Random(1), Allowance()).box)
        assert enough(kept)
        assert not any(map(enough, combinations(kept, len(kept) - 1)))

        fewest = fewest_rays(box, Random(1), Allowance(), effort=10)
        assert fewest.least == fewest.rays == len(rays_of(fewest.box))
        assert enough(rays_of(fewest.box))
        assert not any(map(enough, combinations(rays_of(box), fewest.rays - 1)))


def test_too_little_effort_gives_rays_that_will_do_and_no_claim_of_proof():
    thinned = fewest_rays(BOX, Random(1), Allowance(), effort=0)
    assert thinned.least < thinned.rays
    assert will_do(BOX)(rays_of(thinned.box))


@pytest.mark.parametrize("box", [SHIELDED, BOX.without_key()])
def test_only_a_unique_box_with_its_key_can_be_thinned(box):
    with pytest.raises(InvalidInput, match="key"):
        minimal_rays(box, Random(1), Allowance())

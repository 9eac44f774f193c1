"""Page layout, judged on the shapes before any format is written."""

import random
from dataclasses import replace

import pytest

from boxsolve import Box, Chamber, ChamberResult, Particle, Rules, Verdict, solve
from boxsolve.drawing.book import book
from boxsolve.drawing.fonts import width_of, wrapped
from boxsolve.drawing.montage import sheet
from boxsolve.drawing.paper import GRIDS, PAPERS
from boxsolve.drawing.picture import Entry
from boxsolve.drawing.shapes import Disc, Placed, Text, flattened
from tests.samples import BOX, CHAMBER, SHIELDED, random_box


def entry(puzzle):
    return Entry(puzzle, solve(puzzle), "medium")


def texts(page):
    return [shape for shape in flattened(page) if isinstance(shape, Text)]


def words(page):
    return [text.text for text in texts(page)]


def extent(shape):
    if isinstance(shape, Text):
        width = width_of(shape.text, shape.face, shape.size)
        left = shape.at[0] - {"start": 0, "middle": 0.5, "end": 1}[shape.anchor] * width
        return left, shape.at[1] - 0.7 * shape.size, left + width, shape.at[1]
    if isinstance(shape, Disc):
        (x, y), radius = shape.at, shape.radius
        return x - radius, y - radius, x + radius, y + radius
    xs, ys = zip(*[point for run in shape.runs for point in run], strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def overlap(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]) > 0.01 and min(a[3], b[3]) - max(a[1], b[1]) > 0.01


def assert_tidy(page, margin):
    for shape in flattened(page):
        left, top, right, bottom = extent(shape)
        assert margin <= left <= right <= page.width - margin, shape
        assert margin <= top <= bottom <= page.height - margin, shape
    boxes = sorted(map(extent, texts(page)))
    for place, box in enumerate(boxes):
        assert not any(overlap(box, other) for other in boxes[place + 1 :]), box


@pytest.fixture(scope="module")
def awkward():
    rng = random.Random(0)
    both = Rules(emitters_block=True, vacated_cells_free=False)
    wide = Chamber(
        rows=32, cols=32, emitters=[(1, 1)], rings=[(1, 1)], particles=[Particle((9, 9), "-")]
    )
    solved = [Box.from_atoms(1, 1, [(1, 1)]), SHIELDED, wide, replace(CHAMBER, rules=both)]
    solved += [replace(BOX, name="W" * 400), replace(CHAMBER, name="A long name, " * 12)]
    shapes = [(50, 50, 30), (1, 50, 2), (50, 1, 2), (20, 12, 15)]
    return [*map(entry, solved), *[Entry(random_box(rng, *shape)) for shape in shapes]]


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("per_page", [None, 1, 12])
def test_awkward_puzzles_stay_on_the_page_and_apart(awkward, paper, per_page):
    pages = book(awkward, "A title that runs on " * 12, paper, per_page, answers=True)
    for page in pages:
        assert (page.width, page.height) == PAPERS[paper]
        assert_tidy(page, margin=28)
    for page in pages[1:]:
        [body] = [shape for shape in page.shapes if isinstance(shape, Placed)]
        cards = [(*at, at[0] + card.width, at[1] + card.height) for card, at, _ in body.drawing[2]]
        assert not any(overlap(a, b) for a in cards for b in cards if a is not b)


@pytest.mark.parametrize("solution", [False, True])
def test_a_picture_holds_all_that_is_in_it(awkward, solution):
    for entries in [awkward, *[[each] for each in awkward]]:
        assert_tidy(sheet(entries, "A title", solution), margin=10)


@pytest.mark.parametrize("per_page", GRIDS)
def test_a_page_holds_the_number_asked_for(per_page):
    classic = Entry(random_box(random.Random(1), 8, 8, 5))
    pages = book([classic] * (per_page + 1), None, "letter", per_page, answers=False)
    assert [words(page).count("8 × 8, 5 atoms") for page in pages] == [0, per_page, 1]


def test_a_large_box_takes_a_page_of_its_own():
    small, large = Entry(BOX), Entry(Box.from_atoms(50, 50, []))
    pages = book([small, large, small], None, "a4", 12, answers=False)
    assert ["50 × 50, 0 atoms" in words(page) for page in pages] == [False, False, True, False]


def test_the_front_page_points_to_the_answers():
    pages = book([entry(BOX)] * 7, None, "a4", None, answers=True)
    assert "Puzzles from page 2, answers from page 4" in words(pages[0])
    assert "7 puzzles: 7 medium" in words(pages[0])
    assert ["Answers" in words(page) for page in pages] == [False, False, False, True]
    assert "How to play Nucleus" not in words(pages[0])


def test_a_serial_name_does_not_compete_with_the_number():
    entries = [Entry(replace(CHAMBER, name=name)) for name in ("Nucleus 11", "Nucleus 11 again")]
    page = book(entries, "Mine", "a4", None, answers=False)[1]
    sizes = {text.text: text.size for text in texts(page)}
    assert sizes["Nucleus 11"] < sizes["Nucleus"] == sizes["Nucleus 11 again"]


@pytest.mark.parametrize("pulses", [126, 9000])
def test_a_long_plan_is_printed_whole(pulses):
    plan = "".join(random.Random(2).choices("ABCD", k=pulses))
    result = ChamberResult(puzzle=CHAMBER, verdict=Verdict.FAIR, plan=plan)
    page = book([Entry(CHAMBER, result)], None, "a4", None, answers=True)[-1]
    assert plan in "".join(words(page)).replace(" ", "")
    assert_tidy(page, margin=28)


@pytest.mark.parametrize("text", ["one two three " * 9, "x" * 200, "Cafe\u0301" * 40])
def test_wrapping_loses_nothing(text):
    lines = wrapped(text, "serif", 10, 80)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width_of(line, "serif", 10) <= 80.001 for line in lines)
    assert not any(line.startswith("\u0301") for line in lines)

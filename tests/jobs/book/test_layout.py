"""Page layout, judged on the shapes before any format is written."""

import random
from dataclasses import replace

import pytest

from boxsolve import Box, Chamber, ChamberResult, Particle, Rules, Verdict, solve
from boxsolve.drawing.fonts import width_of, wrapped
from boxsolve.drawing.paper import GRIDS
from boxsolve.drawing.shapes import Disc, Lines, Text, flattened
from boxsolve.jobs.book.entry import Entry, fault_of
from boxsolve.jobs.book.layout import pages_of
from boxsolve.jobs.book.options import Edition
from boxsolve.jobs.book.picture import picture
from tests.samples import BOX, CHAMBER, SHIELDED, random_box


def entry(puzzle, grade="medium"):
    result, hints = solve(puzzle), ("Look here.", "See that.", "Do this.")
    return Entry(puzzle, result, grade, hints=hints, fault=fault_of(result.verdict))


def book(entries, paper="a4", large=False, answers=True, front_matter="", **options):
    """The pages as they go to the press."""
    options |= {"paper": paper, "large_print": large, "solution": answers}
    edition = Edition("book.pdf", {"title": "Mine", **options})
    edition.front_text = front_matter
    pages = [page.drawing for page in pages_of(edition, entries)]
    return [page._replace(shapes=list(edition.paper.printed(page))) for page in pages]


def having(text, pages):
    return [number for number, page in enumerate(pages, 1) if text in words(page)]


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


@pytest.mark.parametrize("paper, per_page", [("a4", None), ("letter", 12), ("a5", 1), ("6x9in", 4)])
def test_awkward_puzzles_stay_on_the_page_and_apart(awkward, paper, per_page):
    for page in book(awkward, paper, title="A title that runs on " * 12, per_page=per_page):
        assert_tidy(page, margin=36)


@pytest.mark.parametrize("paper", ["a5", "11x8.5in"])
def test_large_print_stays_on_the_page_and_apart(paper):
    entries = [entry(BOX), entry(CHAMBER), entry(random_box(random.Random(1), 8, 8, 5))]
    options = {"title": "Words " * 50, "author": "Name " * 20, "front_matter": "word " * 900}
    for page in book(entries * 3, paper, large=True, **options):
        assert_tidy(page, margin=36)


@pytest.mark.parametrize("solution", [False, True])
def test_a_picture_holds_all_that_is_in_it(awkward, solution):
    for entries in [awkward, *[[each] for each in awkward]]:
        shown = [each._replace(revealed=solution) for each in entries]
        assert_tidy(picture(shown, "A title"), margin=10)


@pytest.mark.parametrize("per_page", GRIDS)
def test_a_page_holds_the_number_asked_for(per_page):
    classic = Entry(random_box(random.Random(1), 8, 8, 5))
    pages = book([classic] * (per_page + 1), "letter", per_page=per_page, answers=False)
    counts = [words(page).count("8 × 8, 5 atoms") for page in pages]
    assert counts[-2:] == [per_page, 1] and sum(counts) == per_page + 1


def test_a_large_box_takes_a_page_of_its_own():
    small, large = Entry(BOX), Entry(Box.from_atoms(50, 50, []))
    pages = book([small, large, small], per_page=12, answers=False)
    assert having("50 × 50, 0 atoms", pages) == [5] and having("5 × 5, 3 atoms", pages) == [4, 6]


def test_a_long_chamber_among_boxes_leaves_no_page_half_empty():
    wide = replace(CHAMBER, rows=7, cols=7)
    long = Entry(wide, ChamberResult(puzzle=wide, verdict=Verdict.FAIR, plan="A" * 14))
    classic = Entry(random_box(random.Random(1), 8, 8, 5), hints=("Look here.",))
    pages = book([classic] * 3 + [long], "6x9in", answers=False)
    assert having("7 × 7, par 14, budget 18", pages) == having("8 × 8, 5 atoms", pages)[1:]


def test_the_contents_lead_to_openers_on_right_hand_pages():
    entries = [entry(BOX, "easy")] * 3 + [entry(BOX, "hard")] * 4
    pages = book(entries, "6x9in", front_matter="One\n---\nTwo")
    assert "7 puzzles: 3 easy, 4 hard" in " ".join(words(pages[0])).replace("\xa0", " ")
    [place] = having("Contents", pages)
    listed = words(pages[place - 1])[1:]
    contents = dict(zip(listed[::2], map(int, listed[1::2]), strict=True))
    assert list(contents) == ["How to play Black Box", "Easy", "Hard", "Hints", "Answers"]
    assert all(title in words(pages[number - 1]) for title, number in contents.items())
    assert [number % 2 for number in list(contents.values())[1:]] == [1, 1, 1, 1]
    assert words(pages[contents["Hard"] - 1]) == ["Hard", "Puzzles 4 to 7"]
    assert len(pages) % 2 == 0


def test_grades_that_do_not_rise_open_no_sections():
    pages = book([entry(BOX, grade) for grade in ["easy", "hard"] * 4])
    assert having("Puzzles 1 to 8", pages) and not having("Easy", pages)


def test_hints_of_one_strength_are_listed_together():
    [page] = [page for page in book([entry(BOX)] * 2) if "Look here." in words(page)]
    hints = [word for word in words(page) if word.endswith(".")]
    assert hints == ["Look here."] * 2 + ["See that."] * 2 + ["Do this."] * 2


def test_a_page_of_a_long_book_has_hints_of_one_strength_and_says_which():
    pages = book([entry(BOX)] * 40, "a5")
    for head, hint in [("First hints", "Look here."), ("Third hints", "Do this.")]:
        assert having(head, pages) == having(hint, pages) and len(having(hint, pages)) > 1


def test_a_picture_leads_back_to_each_puzzle_in_small_type():
    drawn = picture([Entry(replace(CHAMBER, name="Nucleus 11")), Entry(BOX)])
    sizes = {text.text: text.size for text in texts(drawn)}
    assert sizes["Nucleus 11"] == sizes[BOX.id] < sizes["Nucleus"]


def test_a_puzzle_has_one_number():
    names = ["Nucleus 11", "Nucleus 11 again", None]
    page = book([Entry(replace(CHAMBER, name=name)) for name in names], answers=False)[-1]
    assert [word for word in words(page) if "11" in word] == ["Nucleus 11 again"]
    assert CHAMBER.id not in words(page)


def test_a_chamber_has_a_box_for_each_pulse_of_its_budget():
    *_, page, _, answers = book([entry(CHAMBER)])
    for each, expected in ((page, [False] * 5 + [True] * 3), (answers, [])):
        white = [s for s in each.shapes if isinstance(s, Lines) and s.fill == "#ffffff"]
        square = [s for s in white if s.runs[0][2][0] - s.runs[0][0][0] == pytest.approx(20.4)]
        assert [bool(box.dashes) for box in square] == expected


def test_front_matter_keeps_short_lines_and_joins_wrapped_ones():
    wrapped_line = "An editor broke this line at its margin, for no reason"
    text = f"© Us\nISBN 1\n---\n# Foreword\n{wrapped_line}\nof ours.\n\nNext <b>"
    pages = book([Entry(BOX)], answers=False, front_matter=text)
    assert words(pages[1]) == ["© Us", "ISBN 1"]
    assert words(pages[2]) == ["Foreword", f"{wrapped_line} of ours.", "Next <b>"]


def test_front_matter_keeps_the_items_of_a_list_apart():
    long = "This line is long enough for an editor to have wrapped it"
    text = f" #\xa0Advice\n{long}:\n- {long}\n  here.\n* {long}\n1. {long}\n2) Last"
    page = book([Entry(BOX)], answers=False, front_matter=text)[1]
    assert words(page) == [
        "Advice", f"{long}:", "•", f"{long} here.", "•", long, "1.", long, "2)", "Last"
    ]  # fmt: skip
    assert_tidy(page, margin=36)


def test_front_matter_with_a_paragraph_on_each_line_keeps_them_apart():
    text = "\n".join(f"{opening} {'word ' * 25}" for opening in ("First", "Second", "Third"))
    page = book([Entry(BOX)], answers=False, front_matter=text)[1]
    assert [line.split()[0] for line in words(page)[::2]] == ["First", "Second", "Third"]


@pytest.mark.parametrize("pulses", [126, 9000])
def test_a_long_plan_is_printed_whole(pulses):
    plan = "".join(random.Random(2).choices("ABCD", k=pulses))
    result = ChamberResult(puzzle=CHAMBER, verdict=Verdict.FAIR, plan=plan)
    pages = book([Entry(CHAMBER, result)])
    lines = [word for page in pages for word in words(page) if set(word) <= set("ABCD ")]
    assert plan in "".join(lines).replace(" ", "")
    for page in pages:
        assert_tidy(page, margin=36)


@pytest.mark.parametrize("text", ["one two three " * 9, "x" * 200, "Cafe\u0301" * 40])
def test_wrapping_loses_nothing(text):
    lines = wrapped(text, "serif", 10, 80)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(width_of(line, "serif", 10) <= 80.001 for line in lines)
    assert not any(line.startswith("\u0301") for line in lines)

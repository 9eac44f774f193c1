"""What a printer checks, measured on the PDF itself."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from statistics import median

import matplotlib
import pytest
from pypdf import PdfReader

from boxsolve import Box, InputWarning, draw
from tests.samples import BOX, CHAMBER, SHIELDED

PACK = [BOX, CHAMBER, *[Box.from_atoms(8, 8, [(2, 3), (5, col)]) for col in range(1, 6)]]


def operands(pages, *operators):
    return [
        values
        for page in pages
        for values, operator in page.get_contents().operations
        if operator.decode() in operators
    ]


def type_sizes(pages):
    """The size of each piece of text that is shown."""
    assert all(values == [1, 0, 0, 1, 0, 0] for values in operands(pages, "cm"))
    sizes = []
    for values in operands(pages, "Tf", "Tj"):
        if len(values) == 2:
            size = float(values[1])
        else:
            sizes.append(size)
    return sizes


@pytest.fixture
def pages(tmp_path):
    def drawn(puzzles, **options):
        draw(puzzles, tmp_path / "book.pdf", **options)
        return list(PdfReader(tmp_path / "book.pdf").pages)

    return drawn


@pytest.fixture(scope="module")
def black_book(tmp_path_factory):
    """Every kind of page, with a stamp, two answers, and a box that leaves its cells tiny."""
    path = tmp_path_factory.mktemp("book") / "book.pdf"
    puzzles = [*PACK, SHIELDED, Box.from_atoms(40, 40, [])]
    with pytest.warns(InputWarning, match="ambiguous"):
        draw(puzzles, path, paper="6x9in", ink="black", author="Someone", order="difficulty")
    return PdfReader(path)


@pytest.mark.parametrize(
    "paper, size",
    [("A5", (419.53, 595.28)), ("Legal", (612, 1008)), ("15,2 × 22.9 cm", (430.87, 649.13))],
)
def test_the_page_is_the_size_asked_for(pages, paper, size):
    assert {tuple(page.mediabox) for page in pages(BOX, paper=paper, check=False)} == {
        (0, 0, *size)
    }


def test_no_type_is_too_small_and_no_line_too_thin(black_book):
    assert {tuple(page.mediabox) for page in black_book.pages} == {(0, 0, 432, 648)}
    assert min(type_sizes(black_book.pages)) == 7
    assert min(width for [width] in operands(black_book.pages, "w")) == 0.75


def test_black_ink_is_true_black_and_greys(black_book, pages):
    others = "rg", "RG", "k", "K", "sc", "SC", "scn", "SCN", "gs"
    assert operands(black_book.pages, *others) == []
    greys = {float(grey) for [grey] in operands(black_book.pages, "g", "G")}
    assert min(greys) == 0 and len(greys) > 3
    assert operands(pages(CHAMBER, check=False), *others)


def test_every_font_is_embedded_truetype(black_book):
    fonts = [font for page in black_book.pages for font in page["/Resources"]["/Font"].values()]
    assert fonts
    for font in fonts:
        assert font["/Subtype"] == "/TrueType" and font["/FontDescriptor"]["/FontFile2"].get_data()


def test_bookmarks_lead_from_a_number_to_the_puzzle_in_its_pack(black_book):
    marks = [mark for item in black_book.outline if isinstance(item, list) for mark in item]
    assert [mark.title.split(":")[0] for mark in marks] == list("123456789")
    [mark] = [mark for mark in marks if CHAMBER.id in mark.title]
    assert "par 5" in black_book.pages[black_book.get_destination_page_number(mark)].extract_text()


def test_the_gutter_is_on_the_bound_side(pages):
    book = pages(PACK[:3], paper="6x9in", gutter="0.5in", per_page=1, check=False)
    ruled = [(n, page) for n, page in enumerate(book, 1) if n > 1 and operands([page], "m")]
    assert len(ruled) >= 5
    for number, page in ruled:
        xs = [float(x) for x, _ in operands([page], "m", "l")]
        # The margin is half an inch and 2 pt, since lines and italics overhang it.
        assert (min(xs), 432 - max(xs)) == ((74, 38) if number % 2 else (38, 74))


def test_large_print_enlarges_the_answers_too(pages):
    def sizes(**options):
        """The least type in the book, and the usual type among its last answers."""
        book = pages(PACK[2:], hints=False, grades=False, **options)
        assert "r2c3" in book[-1].extract_text()
        return min(type_sizes(book)), median(type_sizes(book[-1:]))

    assert sizes(large_print=True)[0] >= 16
    assert sizes(per_page=1)[1] > 1.5 * sizes()[1]


def test_a_board_too_large_for_its_paper_is_warned_of(pages):
    with pytest.warns(InputWarning, match="puzzle 1 .* needs larger paper"):
        pages(Box.from_atoms(30, 30, []), paper="a5", large_print=True, check=False)


def test_a_name_that_runs_from_the_right_is_drawn_as_outlines(pages):
    plain, hebrew = (pages(replace(BOX, name=name), check=False)[-1] for name in ("Peace", "שלום"))
    assert len(type_sizes([hebrew])) == len(type_sizes([plain])) - 1
    assert len(operands([hebrew], "f")) == len(operands([plain], "f")) + 1


@pytest.mark.parametrize("suffix", [".pdf", ".png"])
def test_another_thread_never_sees_its_settings_change(tmp_path, suffix):
    def settings():
        names = "pdf.fonttype", "text.hinting", "path.simplify", "lines.linewidth"
        return *[matplotlib.rcParams[name] for name in names], id(warnings.filters)

    with matplotlib.rc_context({"lines.linewidth": 9}), ThreadPoolExecutor(1) as pool:
        seen = {settings()}
        drawing = pool.submit(draw, PACK, tmp_path / f"a{suffix}", check=False)
        while wait([drawing], timeout=0.002).not_done:
            seen.add(settings())
        drawing.result()
        assert seen == {settings()}


def test_two_threads_draw_the_books_that_one_would(tmp_path):
    def book(job):
        number, puzzles = job
        draw(puzzles, tmp_path / f"{number}.pdf", check=False, title=f"Book of {len(puzzles)}")
        return (tmp_path / f"{number}.pdf").read_bytes()

    packs, interval = [PACK[:1], PACK], sys.getswitchinterval()
    with matplotlib.rc_context({"pdf.fonttype": 3}):
        alone = list(map(book, enumerate(packs)))
        sys.setswitchinterval(1e-4)
        try:
            with ThreadPoolExecutor(2) as pool:
                together = list(pool.map(book, enumerate(packs * 2)))
        finally:
            sys.setswitchinterval(interval)
        assert matplotlib.rcParams["pdf.fonttype"] == 3
    assert together == alone * 2


def test_empty_front_matter_is_warned_of(tmp_path):
    (tmp_path / "front.txt").write_text(" \n")
    with pytest.warns(InputWarning, match="is empty, so there is no front matter"):
        draw(BOX, tmp_path / "book.pdf", front_matter=tmp_path / "front.txt", check=False)

import random
import subprocess
from contextlib import nullcontext
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import pytest
from PIL import Image, ImageOps
from pypdf import PdfReader
from reportlab.pdfgen.canvas import Canvas

import boxsolve
from boxsolve import BoxAnswer, Disagreement, InputWarning, InvalidInput, LimitReached
from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.core.grading import GRADES
from boxsolve.jobs.book.draw import publish
from boxsolve.jobs.book.entry import Entry
from boxsolve.jobs.book.numbers import printed_ids
from boxsolve.jobs.book.options import Edition
from boxsolve.jobs.explain import printed_hints
from tests.extras import program
from tests.samples import BOX, CHAMBER, SHIELDED, random_box

NAME = r"Café <b> $5 & $6 \alpha {{x}}"

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def svg_text(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def pdf_text(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_a_name_is_printed_as_typed(tmp_path):
    named = replace(CHAMBER, name=NAME)
    assert NAME in svg_text(boxsolve.draw(named))
    boxsolve.draw(named, tmp_path / "book.pdf", title=NAME)
    assert [page.count(NAME) for page in pdf_text(tmp_path / "book.pdf")] == [1, 1, 1, 2, 1, 2]


def test_dollars_in_a_png_are_not_mathematics(tmp_path):
    for file, name in [("a.png", "$x$"), ("b.png", "${x}$"), ("c.png", r"$\nosuch{$")]:
        boxsolve.draw(replace(BOX, name=name), tmp_path / file)
    assert Image.open(tmp_path / "a.png").tobytes() != Image.open(tmp_path / "b.png").tobytes()


def test_what_xml_cannot_hold_is_spelt_out():
    assert r"a\x00\n\uffffb" in svg_text(boxsolve.draw(replace(BOX, name="a\0\n\uffffb")))


def test_a_name_that_cannot_be_printed_is_warned_of(tmp_path):
    unassigned = replace(BOX, name="a\u0378")
    with pytest.warns(InputWarning, match="no font here has \u0378"):
        boxsolve.draw(unassigned, tmp_path / "a.png")
    assert "a\u0378" in svg_text(boxsolve.draw(unassigned))
    with pytest.warns(InputWarning, match="cut to 300 characters"):
        boxsolve.draw(replace(BOX, name="x" * 301))


def test_a_book_has_rules_puzzles_hints_and_then_answers(tmp_path):
    boxsolve.draw([BOX, CHAMBER], tmp_path / "book.pdf", paper="Letter")
    title, boxes, more, chambers, last, puzzles, hints, answers = pdf_text(tmp_path / "book.pdf")
    assert "so it is at r4c1" in more and "the answer is AAB" in last
    assert "Black Box and Nucleus" in title and "r1c4, shaded here" in boxes
    assert "How to play Black Box" in boxes and "How to play Nucleus" in chambers
    printed = [hint for each in (BOX, CHAMBER) for hint in printed_hints(each, boxsolve.Settings())]
    assert len(printed) == 6 and all(hint in hints for hint in printed)
    assert "3 atoms" in puzzles and "par 5, budget 8" in puzzles
    assert boxsolve.grade(CHAMBER).grade in puzzles
    for answer in ("r1c1 r2c4 r4c2", "DDDCB"):
        assert answer in answers and answer not in puzzles
    assert PdfReader(tmp_path / "book.pdf").pages[0].mediabox[2:] == [612, 792]


def test_a_wrong_key_is_not_printed(tmp_path):
    with pytest.warns(InputWarning, match="mislabelled"):
        boxsolve.draw(replace(BOX, atoms=[(1, 1), (2, 4), (5, 5)]), tmp_path / "book.pdf")
    *_, puzzles, answers = pdf_text(tmp_path / "book.pdf")
    assert "Not fit to publish" in puzzles
    assert "r1c1 r2c4 r4c2" in answers and "r5c5" not in answers


@pytest.mark.parametrize(
    "puzzle, fault",
    [
        (SHIELDED, "more than one answer"),
        (replace(BOX, atom_count=1, atoms=None), "no answer"),
        (replace(CHAMBER, rings=CHAMBER.start), "won too soon"),
    ],
)
@pytest.mark.parametrize("solution", [False, True])
def test_an_unfit_puzzle_is_stamped(puzzle, fault, solution):
    with pytest.warns(InputWarning, match=fault):
        assert fault in " ".join(svg_text(boxsolve.draw(puzzle, solution=solution)))


def test_an_unproved_puzzle_is_stamped_and_its_key_is_not_drawn(monkeypatch):
    monkeypatch.setitem(ENGINES.loaded, "auto", lambda *_: BoxAnswer(stopped="tired"))
    with pytest.warns(InputWarning, match="Not proved fit"):
        assert boxsolve.draw(BOX, solution=True).count("<circle") == 1  # the legend's atom


def test_an_answer_that_fails_its_replay_leaves_the_old_file(tmp_path, monkeypatch):
    lie = BoxAnswer((((1, 1), (2, 2), (3, 3)),), complete=True)
    monkeypatch.setitem(ENGINES.loaded, "auto", lambda *_: lie)
    (tmp_path / "a.svg").write_text("old")
    with pytest.raises(Disagreement):
        boxsolve.draw(BOX, tmp_path / "a.svg", solution=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_interrupted_book_leaves_no_file(tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        publish([Entry(BOX)], Edition(tmp_path / "a.pdf", {}), print, interrupt)
    assert list(tmp_path.iterdir()) == []


def test_a_repeated_puzzle_is_warned_of(tmp_path):
    again, twin = replace(BOX, name="again"), CHAMBER.turned(CHAMBER.symmetries[1])
    with pytest.warns(InputWarning) as caught:
        boxsolve.draw([BOX, CHAMBER, again, twin], tmp_path / "a.pdf", check=False)
    assert [str(each.message) for each in caught] == [
        f"puzzle 3 ('again') repeats puzzle 1 ({BOX.id})",
        f"puzzle 4 ({twin.id}) is a symmetric twin of puzzle 2 ({CHAMBER.id})",
    ]
    assert {each.filename for each in caught} == {__file__}


def test_a_pattern_gives_each_puzzle_a_file(tmp_path):
    puzzles = [replace(BOX, name="../{number}"), CHAMBER]
    boxsolve.draw(puzzles, tmp_path / "pics" / "{number}-{id}.svg", solution=True)
    files = sorted((tmp_path / "pics").iterdir())
    assert [file.name for file in files] == [f"1-{BOX.id}.svg", f"2-{CHAMBER.id}.svg"]
    for file, puzzle in zip(files, puzzles, strict=True):
        assert file.read_text(encoding="utf-8") == boxsolve.draw(puzzle, solution=True) + "\n"


@pytest.mark.parametrize("suffix", ["svg", "png", "pdf"])
def test_a_pattern_replaces_our_files_and_no_others(tmp_path, suffix):
    pattern, file = tmp_path / f"{{number}}.{suffix}", tmp_path / f"1.{suffix}"
    for puzzle in (BOX, CHAMBER):
        boxsolve.draw(puzzle, pattern, check=False)
    file.unlink()
    if suffix == "svg":
        file.write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    else:
        Image.new("1", (1, 1)).save(file)
    before = file.read_bytes()
    with pytest.raises(InvalidInput, match="boxsolve did not write it"):
        boxsolve.draw(BOX, pattern, check=False)
    assert file.read_bytes() == before


def test_a_pattern_keeps_a_pdf_that_another_program_made_with_our_library(tmp_path):
    theirs = Canvas(str(tmp_path / "1.pdf"))
    theirs.showPage()
    theirs.save()
    with pytest.raises(InvalidInput, match="boxsolve did not write it"):
        boxsolve.draw(BOX, tmp_path / "{number}.pdf")


def test_a_puzzle_that_cannot_be_graded_is_printed_without_a_grade(monkeypatch):
    def tired(puzzle, allowance):
        raise LimitReached("the time limit was reached")

    monkeypatch.setattr("boxsolve.jobs.book.entry.rate", tired)
    with pytest.warns(InputWarning, match="has no grade"):
        assert not set(GRADES) & set(svg_text(boxsolve.draw(BOX, grades=True)))


def test_order_of_difficulty_puts_the_unfit_last():
    rng = random.Random(5)
    boxes = [replace(random_box(rng, 6, 6, 1 + n % 3), name=f"box {n}") for n in range(7)]
    boxes = [box for box in boxes if boxsolve.solve(box).verdict.fit]
    expected = sorted(boxes, key=lambda box: boxsolve.grade(box).score)
    assert expected != boxes
    with pytest.warns(InputWarning):
        svg = boxsolve.draw([replace(SHIELDED, name="box x"), *boxes], order="difficulty")
    names = [text for text in svg_text(svg) if text.startswith("box ")]
    assert names == [*[box.name for box in expected], "box x"]


@pytest.mark.parametrize("suffix", [".svg", ".png", ".pdf"])
def test_the_bytes_depend_on_neither_jobs_nor_matplotlib_settings(tmp_path, suffix):
    first, second, seen = tmp_path / f"a{suffix}", tmp_path / f"b{suffix.upper()}", []
    boxsolve.draw([BOX, CHAMBER], first, solution=True, progress=lambda *at: seen.append(at))
    theirs = {"text.usetex": True, "savefig.bbox": "tight", "figure.facecolor": "red"}
    theirs |= {"pdf.fonttype": 3, "text.hinting": "force_autohint", "path.sketch": (5, 9, 9)}
    with matplotlib.rc_context(theirs):
        boxsolve.draw(iter([BOX, CHAMBER]), second, solution=True, jobs=2)
        assert matplotlib.rcParams["text.usetex"]
    assert first.read_bytes() == second.read_bytes()
    assert seen == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    "puzzles, file, options, cause",
    [
        (BOX, "a.jpg", {}, "must end in .svg, .png or .pdf"),
        (BOX, "nowhere/a.svg", {}, "cannot write here"),
        ([], "a.svg", {}, "no puzzles"),
        ("pack.jsonl", "a.svg", {}, "expected a puzzle.*pack.jsonl"),
        ([BOX] * 201, "a.png", {}, "at most 200"),
        (BOX, "a.pdf", {"paper": "a3"}, "unknown paper"),
        (BOX, "a.pdf", {"paper": "6x9"}, "with its unit"),
        (BOX, "a.pdf", {"paper": "6x9mm"}, "from 4 to 40 inches"),
        (BOX, "a.pdf", {"paper": "4x4in", "large_print": True}, "5.5 inches high"),
        (BOX, "a.pdf", {"gutter": 0.5}, "has a unit"),
        (BOX, "a.pdf", {"gutter": "-1in"}, "has a unit"),
        (BOX, "a.pdf", {"gutter": "6in"}, "leaves under"),
        (BOX, "a.pdf", {"ink": "blak"}, "did you mean 'black'"),
        (BOX, "a.pdf", {"front_matter": "absent.txt"}, "no such file"),
        (BOX, "a.pdf", {"check": False, "hints": True}, "need the puzzles checked"),
        (BOX, "a.png", {"large_print": True}, "only to a .pdf"),
        (BOX, "{name}.svg", {}, "never decides a path"),
        (BOX, "a.pdf", {"per_page": 5}, "1, 2, 4, 6, 9, 12"),
        (BOX, "a.pdf", {"order": "hardest"}, "unknown order"),
        (BOX, "a.pdf", {"title": 7}, "must be text"),
        (BOX, "a.svg", {"paper": "a4"}, "only to a .pdf"),
        (BOX, "a.svg", {"check": False, "solution": True}, "need the puzzles checked"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(tmp_path, puzzles, file, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        boxsolve.draw(puzzles, tmp_path / file, **options)
    assert list(tmp_path.iterdir()) == []


def test_a_book_records_the_order_of_its_puzzles(tmp_path):
    puzzles = [CHAMBER, replace(BOX, name="second")]
    for order, expected in (("given", puzzles), ("difficulty", puzzles[::-1])):
        boxsolve.draw(puzzles, tmp_path / "a.pdf", order=order, solution=False)
        assert printed_ids(tmp_path / "a.pdf") == [puzzle.id for puzzle in expected]
    assert "1 second" in pdf_text(tmp_path / "a.pdf")[-1]
    Image.new("1", (1, 1)).save(tmp_path / "other.pdf")
    (tmp_path / "text.pdf").write_text("1,2")
    for name, cause in (("other", "does not record"), ("text", "not a PDF"), ("no", "cannot read")):
        with pytest.raises(InvalidInput, match=cause):
            printed_ids(tmp_path / f"{name}.pdf")


def test_a_book_prints_each_author_and_no_other_field(tmp_path):
    own = replace(BOX, extra={"author": "Zoë", "email": "z@example.org"})
    boxsolve.draw(own, tmp_path / "a.pdf", check=False)
    pages = pdf_text(tmp_path / "a.pdf")
    assert "By Zoë" in pages[-1] and "example.org" not in " ".join(pages)


@pytest.mark.parametrize(
    ("puzzle", "rule"),
    [
        (replace(BOX, rules=boxsolve.BoxRules(reflection_first=True)), "Reflection first: a ray"),
        (replace(CHAMBER, rules=boxsolve.Rules(variant="rings-hold")), "on a ring stays there"),
    ],
)
def test_a_changed_rule_is_stated(tmp_path, puzzle, rule):
    assert rule in " ".join(svg_text(boxsolve.draw(puzzle, check=False)))
    boxsolve.draw(puzzle, tmp_path / "a.pdf", check=False)
    pages = pdf_text(tmp_path / "a.pdf")
    assert "change a rule" in pages[1] and rule in pages[-1]


@pytest.mark.parametrize(
    "options", [{"paper": "6x9in"}, {"paper": "4x6in"}, {"paper": "a5", "large_print": True}]
)
def test_no_ink_is_within_half_an_inch_of_the_edge(tmp_path, options):
    wide = boxsolve.Box.from_atoms(3, 12, [(2, 2)], name="ÅÉ fj " * 9)
    crowded = pytest.warns(InputWarning, match="larger paper")
    with crowded if "large_print" in options else nullcontext():
        boxsolve.draw([BOX, CHAMBER, wide], tmp_path / "a.pdf", title="jÅÉ Ǻf", **options)
    subprocess.run(
        [program("pdftoppm"), "-r", "100", "-gray", "a.pdf", "p"], cwd=tmp_path, check=True
    )
    pages = {path.name: Image.open(BytesIO(path.read_bytes())) for path in tmp_path.glob("p-*")}
    assert len(pages) > 6
    for name, page in pages.items():
        left, top, right, bottom = ImageOps.invert(page).getbbox()
        assert min(left, top, page.width - right, page.height - bottom) >= 50, name

"""Text forms as people type and save them, and answers as they type them."""

import warnings
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import Box, InputWarning, InvalidInput, Rules, loads
from boxsolve.blackbox.formats.json_form import read_answer
from tests.samples import BOX, CHAMBER

PUZZLE = Box(3, 4, 2, ("H", 1, "R", "H"), ("H", "R", 2), ("H", "R", 2, "H"), (1, "R", "H"))
RING = """\
  H 1 R H
1 . . . . H
R . . . . R
H . . . . 2
  H R 2 H
"""
COUNTED = "atoms: 2\n" + RING
BOARD = """\
A . . #
. +2 . o
o . -1 .
. B . .
"""
ROOM = loads(BOARD)


def sheet(text, delimiter=","):
    """As a spreadsheet saves a grid whose empty cells were left blank."""
    rows = [line.split() for line in text.splitlines()]
    width = max(map(len, rows))
    rows = [row if len(row) == width else ["", *row, ""] for row in rows]
    return "".join(delimiter.join(c.strip(".+") for c in row) + "\r\n" for row in rows)


def quietly(text, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return loads(text, **options)


def test_the_clean_forms():
    assert quietly(COUNTED).id == PUZZLE.id
    assert (ROOM.emitters, ROOM.walls) == (((1, 1), (4, 2)), ((1, 4),))
    assert ROOM.rings == ((2, 4), (3, 1))
    assert ROOM.particles == (((3, 3), "-"), ((2, 2), "+"))


HABITS = {
    "title": lambda text: f"Week 12 – Café, no. 3\n{text}",
    "heading": lambda text: f"# Puzzle 4\n\nHard\n----\n{text}",
    "note": lambda text: f"{text}Set by A. N. Other, 2024-05-01\nSource: https://example.org/a#b",
    "legend": lambda text: f"{text}\nLegend: . empty, # wall, o ring\nHint: start at the top",
    "fence": lambda text: f"Try this:\n```text\n{text}```\nGood luck!",
    "double spaced": lambda text: text.replace("\n", "\r\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "runs of tabs": lambda text: text.replace(" .", "\t\t.").replace(" ", "\t"),
    "indented": lambda text: "".join(f"\t{line}\n" for line in text.splitlines()),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "lower case": str.lower,
    "typography": lambda text: text.replace("-", "−").replace(".", "·"),
    "dashes": lambda text: text.replace(".", "–"),
    "unspaced": lambda text: text.replace(" ", ""),
    "commas": lambda text: "\n".join(", ".join(line.split()) for line in text.splitlines()),
    "quotation": lambda text: "".join(f"> {line}\n" for line in text.splitlines()),
    "fence on the first row": lambda text: f"```{text.strip()}```",
    "escapes": lambda text: text.replace("#", "\\#").replace("+", "\\+"),
    "note of dots": lambda text: f"{text}note: . . . . is an empty row",
    "Markdown table": lambda text: "\n".join(
        line if ":" in line else f"| {' | '.join(line.split())} |" for line in text.splitlines()
    ),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("clean", [COUNTED, BOARD], ids=["box", "chamber"])
def test_habits_change_nothing(clean, habit):
    assert quietly(HABITS[habit](clean)) == loads(clean)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_spreadsheets(delimiter):
    blank = delimiter * 5
    assert quietly(f"atoms{delimiter}2\n{blank}\n{sheet(RING, delimiter)}{blank}").id == PUZZLE.id
    assert quietly(f"Level 4{delimiter * 3}\n{sheet(BOARD, delimiter)}") == ROOM
    hollow = BOARD.replace(". B . .", ". . . .\n. B . .")
    assert quietly(sheet(hollow, delimiter)) == loads(hollow)


def test_blank_outer_rows_are_never_dropped():
    floored = BOARD.replace(". B . .", ". . . .")
    with pytest.warns(InputWarning, match="4x4"):
        assert loads(sheet(floored)) == loads(floored)
    with pytest.raises(InvalidInput, match=r"5x4 with .* 4x4 without"):
        loads(sheet(BOARD) + ",,,\n")
    assert quietly("size: 4x4\n" + sheet(BOARD) + ",,,\n") == ROOM
    assert quietly("size: 5x4\n" + sheet(BOARD) + ",,,\n").rows == 5


def test_a_blank_line_in_a_spreadsheet():
    with pytest.warns(InputWarning, match="not taken for a row"):
        assert loads(sheet(BOARD).replace("\r\n", "\n\n", 1)) == ROOM
    oblong = BOARD + ". . # .\n"
    with pytest.warns(InputWarning, match="not taken for a row"):
        assert loads(sheet(oblong).replace("\r\n", "\n\n", 1)) == loads(oblong)
    assert quietly(f"Level 4\n\n{sheet(oblong)}") == loads(oblong)
    assert quietly("\t\n" + sheet(BOARD, "\t")) == ROOM
    with pytest.raises(InvalidInput, match="may be an empty row"):
        loads(sheet(BOARD, "\t").replace("\r\n", "\n\n", 1))


@pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")
@pytest.mark.parametrize(
    "clean",
    ["A o . .\n. -1 B .\n. . # .", ". . .\n. . .\nA -1o .", ". . .\n. O .\n. . .", "O . .\nO . ."],
)
def test_a_dot_in_the_corner_leaves_the_blank_cells_in_place(clean):
    assert loads(sheet(clean).rstrip() + ".") == loads(clean)


def test_a_layout_with_one_atom_a_row_keeps_its_columns():
    layout = ". . O\nO . .\n. O ."
    assert quietly(sheet(layout)) == quietly(sheet(layout, "\t")) == loads(layout)


@pytest.mark.parametrize("rule", ["---", ":-:", " :--- ", "-"])
@pytest.mark.parametrize("empty", [".", " "])
def test_a_markdown_rule_is_no_row(rule, empty):
    def table(text):
        rows = [[cell or empty for cell in row.split(",")] for row in sheet(text).splitlines()]
        rows.insert(1, [rule] * len(rows[0]))
        return "".join(f"|{'|'.join(row)}|\n" for row in rows)

    assert quietly(table(BOARD)) == ROOM
    assert quietly(table(RING), atoms=2).id == PUZZLE.id


@pytest.mark.parametrize("mark", "-_")
def test_an_empty_row_without_spaces_is_no_underline(mark):
    assert loads("...\nO..\n..O".replace(".", mark)) == Box.from_atoms(3, 3, [(2, 1), (3, 3)])


def test_a_heading_as_wide_as_the_grid():
    assert quietly("# Week 3\nA -1 o") == loads("A -1 o")


def test_a_ring_round_nothing_but_spaces():
    box = Box.from_atoms(4, 4, [(2, 2)]).without_key()
    assert quietly(boxsolve.export(box, to="text").replace(".", " ")) == box


def test_a_spreadsheet_in_another_language():
    ring = sheet(RING, ";").replace("1", "1,0").replace("2", "2,00")
    assert quietly(f"2;atoms;;;;\n{ring}").id == PUZZLE.id
    assert quietly(f"emitters_block;WAHR;;\n{sheet(BOARD, ';')}").rules.emitters_block


@pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")
def test_titles_among_several_puzzles(tmp_path):
    titled = [f"No. {n}\n{n} atoms\ngame: blackbox\n{RING}" for n in (2, 2, 3)]
    (tmp_path / "file").write_text("Week 12\n\n" + "".join(titled))
    assert [box.atom_count for box in boxsolve.load_all(tmp_path / "file")] == [2, 2, 3]


def test_a_count_in_passing():
    assert quietly(f"2 atoms\n{RING}Hint: one atom is in a corner").atom_count == 2
    assert quietly(f"There are 2 balls in the box.\n{RING}").atom_count == 2


def test_an_unspaced_side_is_no_tatham_id():
    assert loads("K=2\nh11h2\nr.....2\nh.....h\nhrrhr").top == ("H", 1, 1, "H", 2)


def test_a_long_note_is_only_a_note():
    assert quietly(BOARD + "Some history. " * 5000) == ROOM


def test_blank_ports_are_unfired():
    with pytest.warns(InputWarning, match="unfired"):
        assert loads(sheet(RING).replace("H", ""), atoms=2) == loads(COUNTED.replace("H", "?"))


@pytest.mark.parametrize(
    ("line", "count"),
    [
        *[(line, 2) for line in ("2 atoms", "K = 2", "k=2", "Atom count: 2", "**Atoms:** 2")],
        *[(line, 2) for line in ("Find the two hidden balls.", "atoms 2")],
        *[(line, (2, 4)) for line in ("atoms: 2–4", "2 to 4 atoms", "between 2 and 4 atoms")],
    ],
)
def test_atom_counts(line, count):
    assert quietly(f"{line}\n{RING}").atom_count == quietly(RING + line).atom_count == count


@pytest.mark.parametrize(
    "line",
    [
        "",
        "at most 3 atoms",
        "Puzzle 2 - 3 atoms",
        "2 or 4 atoms",
        "2 atoms or more",
        "Hint: one atom is in a corner",
        "Row 1 has 2 atoms",
        "2 atoms ± 1",
        "2 atoms (possibly 3)",
        "2 atoms sit side by side",
        "Last week's had 2 atoms.",
        "For a harder game, try K = 2",
        "No. 7 (3x4, 2 atoms)",
    ],
)
@pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")
def test_a_missing_or_unclear_count_is_asked_for(line):
    with pytest.raises(InvalidInput, match="--atoms"):
        loads(f"{line}\n{RING}")
    assert loads(f"{line}\n{RING}", atoms="1-2").atom_count == (1, 2)


def test_a_stated_count_outranks_the_option():
    assert loads(COUNTED, atoms=3).atom_count == 2


def lettered(box, alphabet, case=str):
    def side(name):
        marks = getattr(box, name)
        return " ".join(case(m) if isinstance(m, str) else alphabet[m - 1] for m in marks)

    sides = "".join(f"{name}: {side(name)}\n" for name in ("top", "right", "bottom", "left"))
    return f"atoms: {box.atom_count}\n{sides}"


def test_h_and_r_as_detours_beside_hits_and_reflections():
    box = Box.from_atoms(14, 14, [(1, 5), (7, 7)]).without_key()
    assert {"H", "R", 8, 18} <= set(box.marks.values())
    assert quietly(lettered(box, "abcdefghijklmnopqrstuvwxyz")).id == box.id
    assert (
        quietly(lettered(BOX, "abcd", str.lower)).id == quietly(lettered(BOX, "WXYZ")).id == BOX.id
    )


def test_an_h_that_could_be_either_is_refused():
    empty = Box.from_atoms(4, 4, [])
    for alphabet in ("abcdefgh", "ABCDEFGH"):
        with pytest.raises(InvalidInput, match="could be a hit or a detour"):
            loads(lettered(empty, alphabet))


def test_layouts_and_keys():
    assert (
        loads(". . . O\n. . . .\nO . . .")
        == loads("...o\n....\no...")
        == Box.from_atoms(3, 4, [(1, 4), (3, 1)])
    )
    assert loads(COUNTED.replace("R . .", "R . O")).atoms == ((2, 2),)


def test_options_and_shared_cells():
    chamber = loads("Emitters block = Yes\nslack 2\npar: 1\ntitle: Café, late\no-1A . +2o")
    assert (chamber.rules, chamber.slack, chamber.par) == (Rules(emitters_block=True), 2, 1)
    assert (chamber.name, chamber.rings) == ("Café, late", ((1, 1), (1, 3)))


def test_unnumbered_particles_take_reading_order():
    with pytest.warns(InputWarning, match="reading order"):
        chamber = loads(BOARD.replace("1", "").replace("2", ""))
    assert chamber == replace(ROOM, particles=ROOM.particles[::-1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COUNTED.replace("R 2 H", "R 3 H"), r"detour 2 is used once \(right 3\)"),
        (COUNTED.replace("R 2 H", "R 1 H").replace("1", "a"), "'a' is used 3 times"),
        (COUNTED.replace("H 1 R H", "H 1 R"), "line 2: the top side.* 3 results"),
        (COUNTED.replace("R . . . . R", "R . . . R"), "line 4: .*5 cells"),
        (COUNTED.replace("R . . . . R", "R . z . . R"), "line 4, cell 3: cannot read 'z'"),
        (COUNTED.replace("  H R 2 H\n", ""), "bottom results are missing"),
        (COUNTED.replace("atoms", "atmos"), "did you mean 'atoms'"),
        (COUNTED + "atoms: 3", "given twice"),
        ("atoms,2,4\n" + RING, "line 1: .*`atoms: 3-5`"),
        ("atoms: 2 (or more)\n" + RING, "line 1: .*`atoms: 3-5`"),
        ("Two atoms or so\nO . .\n. . O", "line 1: the atom count is missing"),
        (COUNTED + "\nNext week\n" + RING, "between rows"),
        ("atoms: 1\ntop: H\nright: H\nleft: H", "`bottom:` is missing"),
        ("O . .\n. . .\n\n. . .\n. O .", "two layouts"),
        (BOARD.replace(". B . .", ". B ."), "line 4: .*3 cells"),
        (BOARD.replace(". B . .", "B"), "line 4: .*1 cell"),
        (BOARD + ". wall . .", "line 5, cell 2"),
        (BOARD + ". . . . the last row is empty", "line 5"),
        (BOARD + "....", "line 5"),
        (BOARD + "wall wall wall wall", "line 5"),
        (BOARD + "ring . wall wall", "line 5"),
        ("O..\n..O\n.Ox", "line 3"),
        ("A.-1o\n..wall.", "line 2"),
        ("#NAME?,,,\n" + sheet(BOARD), "line 1, cell 1: .*took the cell for a formula"),
        ("|A|-|o|\n|-|-|-|\n|-|-1|-|", "line 2: .*rule or an empty row"),
        pytest.param("Some history.\n" * 5000, "limit of 2,000 lines", id="prose"),
        (BOARD.replace("-1", "-1#"), "line 3, cell 3: a particle is on the wall"),
        (BOARD.replace("o .", ". ."), "fewer rings"),
        (BOARD.replace("B", "C"), "emitter B is missing"),
        (BOARD.replace("+2", "+1"), "particle 1 is already"),
        (BOARD.replace("-1", "-"), "number every particle"),
        (BOARD.replace("-1", "-").replace("+2", "+").replace(".", "-"), "could be an empty cell"),
        (BOARD + "emiters_block: yes", "did you mean 'emitters_block'"),
        (BOARD + "emitters_block: maybe", "true or false"),
        (BOARD + "Here the emitters block.", "line 5: .*`emitters_block: yes`"),
        (BOARD + "size: 5x4", "size says 5 rows"),
        ("game: chess\n" + BOARD, "unknown game"),
        ("A -1 o" + " ." * 30, "limit of 32"),
        ("Dear editor, here it is.", "no puzzle"),
    ],
)
def test_refusals_name_the_place_and_the_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        loads(text)


@pytest.mark.parametrize(
    "text",
    [
        "R1C1,R2C4; r4 c2.",
        "r1c1r2c4r4c2",
        "(1, 1), (2, 4) and (4, 2)",
        "[[1,1],[2,4],[4,2]]",
        "> **r1c1**\n> - r2c4\n3. r4c2",
        "```r1c1\nr2c4 r4c2```",
        "\ufeffAnswer:\xa01,1\t2,4\r\n4,2",
        "```\nrow 1, column 1\nrow 2 col 4\n“r4c2”\n```",
    ],
)
def test_cells_as_typed(text):
    assert read_answer(BOX, text) == list(BOX.atoms)


@pytest.mark.parametrize("text", ["r1c1 r2", "A1 D2", "1,1 2", "-1,2", "1.5,2", "r1c1 x r2c4"])
def test_no_part_of_an_answer_is_skipped(text):
    with pytest.raises(InvalidInput, match="the answer"):
        read_answer(BOX, text)


def test_plans_as_typed():
    for text in ("dddcb", "D, D, D, C, B.", "D–D–D–C–B", "Plan: D → D -> D\xa0C then B", "“DDDCB”"):
        assert boxsolve.check(CHAMBER, text).plan == "DDDCB"
    for text in ("```DDDCB\n```", "```text\nDDDCB\n```", "**DDDC** AND B", "1. DDD\n2. C Then B"):
        assert boxsolve.check(CHAMBER, text).plan == "DDDCB"
    with pytest.raises(InvalidInput, match="'3' at pulse 2"):
        boxsolve.check(CHAMBER, "D3CB")


def test_outside_files_read_as_their_clean_twins(shared):
    clean = {"blackbox": BOX.id, "nucleus": CHAMBER.id}
    read = {path.name: boxsolve.load(path).id for path in (shared / "cases/typed").iterdir()}
    assert read and read == {name: clean[name.split("-")[0]] for name in read}

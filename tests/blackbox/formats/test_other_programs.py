"""Boxes as other programs and players write them: rings by position, ray lists and save files."""

import pickle
import random
from dataclasses import replace

import pytest

from boxsolve import Box, InvalidInput, load, loads
from boxsolve.blackbox.puzzle import UnpairedDetour
from tests.reading.reading import read_all
from tests.samples import random_box

pytestmark = pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")


def in_play(seed, rows=8, cols=8, share=0.5):
    rng = random.Random(seed)
    box = random_box(rng, rows, cols, 3)
    return box.with_ports([port for port in box.table if rng.random() < share])


def cells(box, floor="-", signs=None):
    """The ring and the floor as a table, with blanks for unfired ports."""
    top, right, bottom, left = (
        ["" if mark is None else str(mark) for mark in side]
        for side in (box.top, box.right, box.bottom, box.left)
    )
    inside = [
        [(signs or {}).get((row + 1, col + 1), floor) for col in range(box.cols)]
        for row in range(box.rows)
    ]
    middle = [[left[row], *inside[row], right[row]] for row in range(box.rows)]
    return [["", *top, ""], *middle, ["", *bottom, ""]]


def emacs(box, signs=None):
    lines = ["".join(cell.rjust(2) for cell in row) for row in cells(box, signs=signs)]
    return "\n".join(lines) + f"\n\nThere are {box.atom_count} balls in the box"


def labelled(table, letters=False):
    rows, cols = len(table) - 2, len(table[0]) - 2
    names = ["", *(chr(97 + row) if letters else str(row + 1) for row in range(rows)), ""]
    header = ["", "", *map(str, range(1, cols + 1)), ""]
    return [header, *([name, *row] for name, row in zip(names, table, strict=True))]


def spaced(table):
    return "\n".join(" ".join(cell.rjust(2) for cell in row).rstrip() for row in table)


def ruled(table, bar="|", line="-", cross="+"):
    rule = cross + f"{line * 4}{cross}" * len(table[0])
    rows = [bar + "".join(f" {cell:<3}{bar}" for cell in row) for row in table]
    return f"\n{rule}\n".join(["", *rows, ""])


def ruled_inside(table):
    rule = "    +" + "---+" * (len(table[0]) - 2)
    rows = [f"{a:>3} |{''.join(f'{c:^3}|' for c in rest)} {b}" for a, *rest, b in table[1:-1]]
    top, bottom = (
        "     " + " ".join(f"{c:^3}" for c in row[1:-1]) for row in (table[0], table[-1])
    )
    return f"\n{rule}\n".join([top, *rows, bottom])


GUESS = {(2, 2): "X"}
DRAWINGS = {
    "spaced": lambda box: spaced(cells(box, ".")),
    "tabs": lambda box: "\n".join(map("\t".join, cells(box, "."))),
    "quoted": lambda box: "> " + spaced(cells(box, ".")).replace("\n", "\n> "),
    "dashes for unfired": lambda box: spaced([[c or "-" for c in row] for row in cells(box, ".")]),
    "numbered": lambda box: spaced(labelled(cells(box, signs=GUESS))),
    "lettered": lambda box: spaced(labelled(cells(box), letters=True)),
    "ruled": lambda box: ruled(cells(box, "", GUESS)),
    "ruled with labels": lambda box: ruled(labelled(cells(box, ""), letters=True), "│", "─", "┼"),
    "ruled inside": lambda box: ruled_inside(cells(box, "", GUESS)),
    "spreadsheet with labels": lambda box: "\n".join(map(",".join, labelled(cells(box, ".")))),
}


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.parametrize(
    ("rows", "cols", "share"), [(8, 8, 0.4), (5, 11, 0.3), (6, 4, 1), (7, 7, 0.15)]
)
def test_a_ring_is_read_by_position(drawing, rows, cols, share):
    for seed in range(8):
        box = in_play(seed, rows, cols, share).without_key()
        assert loads(f"atoms: 3\n{DRAWINGS[drawing](box)}") == box, seed


@pytest.mark.parametrize("share", [0, 0.05, 0.5, 0.95, 1])
@pytest.mark.parametrize("trim", [str, str.rstrip])
def test_an_emacs_buffer(share, trim):
    for seed in range(15):
        box = in_play(seed, share=share)
        right, missed, _ = box.atoms
        wrong = next(cell for cell in [(1, 1), (1, 8), (8, 1), (8, 8)] if cell not in box.atoms)
        playing = emacs(box, {right: "O", wrong: "O"})
        finished = emacs(box, dict.fromkeys(box.atoms, "O") | {missed: "o", wrong: "x"})
        assert loads("\n".join(map(trim, playing.split("\n")))) == box.without_key()
        assert loads("\n".join(map(trim, finished.split("\n")))) == box


def test_two_numbers_that_touch():
    box = replace(Box.from_atoms(8, 8, []).without_key(), atom_count=2)
    shifted = {
        side: [n + 8 for n in getattr(box, side)] for side in ("top", "right", "bottom", "left")
    }
    assert " 91011" in emacs(replace(box, **shifted))
    assert loads(emacs(replace(box, **shifted))).id == box.id


def test_labels_round_a_layout():
    assert loads("  1 2 3\n1 . O .\n2 . . .") == Box.from_atoms(2, 3, [(1, 2)])


@pytest.mark.parametrize(
    "text",
    [
        "   H   R\n  . . . H\nH . . .\n",  # the top is between columns
        "H   R\n  . . . H\nH . . .\n",  # the top has lost its indent
        "  H ? R\n  . . . H\nH . . . ?\n  ?   H",  # ? marks unfired ports, so a blank is a slip
        "  H H R\nH . . . H\nH . . .\n  H H H",  # one short line
    ],
)
def test_blank_ports_that_may_be_slips_are_refused(text):
    with pytest.raises(InvalidInput, match="line"):
        loads(f"atoms: 2\n{text}")


def test_a_is_a_hit_on_the_ring_and_an_atom_inside():
    box = Box.from_atoms(4, 4, [(1, 1), (3, 2)])
    drawn = spaced(cells(box, ".", dict.fromkeys(box.atoms, "A")))
    assert loads(drawn) == loads(drawn.replace("H", "A")) == box
    assert loads("A...\n....\n.A..\n....") == box
    two = "atoms: 1\n  A 1\n? . . ?\n  A 1"
    assert loads(two).top == ("H", 1)
    assert loads(two.replace("1\n?", "B\n?").replace("A 1", "A B")).top == (1, 2)
    assert loads(two.replace("?", "H")).top == (2, 1)
    assert "as one detour" in read_all("atoms: 1\n  A\n? . ?\n  A")[1][0]


RAYS = Box(
    3, 4, 2, (None, None, None, 1), (1, None, None), (None, "R", None, None), (None, "H", None)
)


@pytest.mark.parametrize(
    "rays",
    [
        "top 4 -> right 1\nleft 2 -> hit\nbottom 2 -> reflection",
        "top 4 → right 1; left 2: H; bottom 2 => bottom 2; right 1 --> top 4",
        "1. Top 4 to Right 1  # lucky\n2. Left 2 is a hit\n3. Bottom 2 returned",
        "Ray 1: north 4 exits at east 1\nRay 2: west 2 absorbed\nRay 3: south 2 reflected",
        "- N4 -> E1\n- W2 -> A\n- S2 -> R",
        "T4 R1\nL2 H\nB2 R",
        "top 4 right 1\nleft 2 H\nbottom 2 R",
        "entry,result\ntop 4,right 1\nleft 2,hit\nbottom 2,R",
        "[((North,4),Path (East,1)),\n ((West,2),Absorb),((South,2),Reflect)]",
        "Fire top 4\nout at right 1\nFire left 2\nHit!\nFire bottom 2\nReflected",
        "numbering: clockwise from top 1\n4 -> 5\n13 -> H\n10 -> R",
        "numbering: clockwise from the top left, counting from 0\n3 4\n12 H\n9 R",
        "numbering: counter-clockwise from left 1\n(11, 10)\n2: absorbed\n5: reflected",
        "numbering: anticlockwise from the bottom right\n3 - 4\n9 - H\n12 - R",
        "top 4: right 1\nleft 2: H\nbottom2 = R",
        "numbering: clockwise from top 1\nRay 1: 4 -> 5\nRay 2: 13 -> H\nRay 3: 10 -> R",
    ],
    ids=range(16),
)
def test_rays_in_any_spelling(rays):
    assert read_all(f"size: 3x4\natoms: 2\n{rays}") == ([RAYS], [], [])


@pytest.mark.parametrize("prose", ["H = hit, R = reflection", "Hits 5", "Top 10", "Return"])
@pytest.mark.parametrize("box", ["atoms: 1\n  H ?\n? . . ?\n  ? ?", ". O\n. ."])
def test_words_about_rays_make_no_list(prose, box):
    assert loads(f"{prose}\n\n{box}") == loads(f"{box}\n\n{prose}") == loads(box)


def test_a_lone_a_may_be_what_is_left_of_a_chamber():
    assert "emitter" in read_all("A . .\n. . .")[1][0]
    assert not read_all("A . .\n. . A")[1]


def test_a_log_of_numbered_rays():
    log = "NO. OF ATOMS? 2\nRAY? 1\nTO 30\nRAY? 9\nABSORBED\nRAY? 17\nREFLECTED\nRAY? 0\n"
    assert loads(log + "ATOM # 1 ? 3,4\nWRONG").table == {
        ("left", 1): ("top", 3),
        ("top", 3): ("left", 1),
        ("bottom", 1): "H",
        ("right", 8): "R",
    }


def test_rays_beside_a_key():
    keyed = replace(RAYS, atoms=[(2, 1), (2, 3)])
    rays = "top 4 -> right 1\nleft 2 -> hit\nbottom 2 -> R\n"
    assert loads(f"size: 3x4\n{rays}key: r2c1 r2c3") == loads(f"{rays}....\nO.O.\n....") == keyed


def test_a_list_of_atoms():
    (box,), [warning], _ = read_all("size: 3x4\n[[1, 4], [3, 2]]")
    assert box == Box.from_atoms(3, 4, [(1, 4), (3, 2)]) and "(row, column)" in warning
    assert read_all("size: 3x4\nr1c4\nr3c2") == ([box], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "size: 2x3\natoms: 2",
        "atoms: 2\n. . .\n. . .",
        "atoms: 2\n  ? ? ?\n? . . . ?\n? . . . ?\n  ? ? ?",
        '{"rows": 2, "cols": 3, "atom_count": 2}',
    ],
)
def test_a_box_with_no_ray_fired(text):
    assert loads(text) == Box.from_table(2, 3, 2, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("atoms: 2\ntop 4 -> right 1", "line 2: .*does not show the size"),
        ("(1, 2), (3, 3)", "does not show the size"),
        ("size: 3x4\n4 -> 5\n13 -> H", "any corner.*`numbering:"),
        ("size: 3x4\n4 5\n13 H", "any corner.*`numbering:"),
        ("size: 3x4\nnumbering: clockwise\n4 -> 5", "its way and its start"),
        ("size: 3x4\nnumbering: clockwise from top 1\n4 -> 15", "15 is no port"),
        ("size: 3x4\ntop 0 -> hit", "top 0 is no port"),
        (
            "size: 3x4\ntop 4 -> right 1\nright 1 -> H",
            "line 3: .*right 1 gives H .* top 4 on line 2",
        ),
        ("size: 3x4\ntop 4 -> right 1\nleft 2 -> rihgt 2", "line 3: cannot read"),
        ("size: 3x4\ntop 4 ->\nleft 2 -> hit", "line 2: cannot read"),
        ("size: 3x4\natoms: 1\ntop 4 vanished", "line 3: cannot read"),
        ("NO. OF ATOMS? 2\nRAY? 1\nRAY? 2\nTO 7", "line 2: cannot read"),
        ("size: 3x4\natoms: 3\ntop 1, top 2 and top 3 -> hit", "line 3: cannot read"),
        ("X . .\n. . X", "cannot read 'X'.*O an atom"),
        ("A . -1\n. # o\n\nA . -1\n. . o", "line 4 starts another puzzle"),
        ("size: 3000x4\natoms: 1", "limit of 50"),
        ("atoms: 2", "no line is a row of the box"),
        ('{"rows": 2, "cols": 3, "atom_count": 2, "north": "H R H"}', "needs top, right"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InvalidInput, match=message):
        loads(text)


def save(moves, position=None, game="Black Box"):
    """A save file. Release 20230122 wrote these records, for the moves in the tests below."""
    states = len(moves) + 1
    records = [
        ("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"),
        *{"VERSION": 1, "GAME": game, "PARAMS": "w6h4m2M3", "CPARAMS": "w6h4m2M3"}.items(),
        *{"SEED": 77, "DESC": "8561ef94f538b6f1", "UI": "E0", "NSTATES": states}.items(),
        ("STATEPOS", position or states),
        *(
            {"restart": ("RESTART", "8561ef94f538b6f1"), "S": ("SOLVE", "S")}.get(m, ("MOVE", m))
            for m in moves
        ),
    ]
    return "".join(f"{name:8}:{len(str(value))}:{value}\n" for name, value in records)


PLAYED = ["F0", "restart", "F1", "F6", "F11", "F17", "T3,3", "LB1,1", "LC4", "F5"]


def test_a_save_file_gives_what_the_program_showed():
    (box,), warnings, _ = read_all(save(PLAYED, position=10))
    assert box.table == {
        ("top", 2): "H",
        ("right", 1): ("left", 1),
        ("bottom", 5): "R",
        ("left", 1): ("right", 1),
        ("left", 3): "H",
    }
    assert (box.atoms, box.atom_count, warnings) == (((3, 2), (3, 4), (3, 6)), (2, 3), [])
    assert loads(save([])).table == {}
    assert loads(f"My game:\n```\n{save(PLAYED, 10)}```\n") == box


def test_a_ray_shown_for_a_wrong_guess_is_named():
    wrong = ["T1,1", "T6,4", "R", "S"]
    assert "wrong guess" in read_all(save(wrong))[1][0]
    assert not read_all(save(["F1", *wrong]))[1]  # the game points to a ray already fired
    assert not read_all(save(["T2,3", "T4,3", "T6,3", "R"]))[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (save([], game="Mines"), "of 'Mines'"),
        (save(["F20"]), "'F20' is none of this box"),
        (save(["F1"], position=3), "STATEPOS"),
        (save([]) * 2, "line 11: a second game"),
    ],
    ids=range(4),
)
def test_a_bad_save_file(text, message):
    with pytest.raises(InvalidInput, match=message):
        loads(text)


def test_a_save_file_cut_off_anywhere_is_refused():
    text = save(PLAYED).strip()
    for end in range(len(text)):
        with pytest.raises(InvalidInput):
            loads(text[:end])


@pytest.mark.parametrize(("detour", "letters"), [("1", {}), ("c", {1: "c"})])
def test_an_unpaired_detour_carries_the_table_as_typed(detour, letters):
    with pytest.raises(UnpairedDetour, match=r"used once \(top 2\).*boxsolve fix") as raised:
        loads(f"name: Draft\natoms: 1\n  H {detour}\nH . . R\n  H R")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.typed["top"], error.typed["detour_letters"]) == (("H", 1), letters)
    assert error.place == "the text"
    assert Box(**error.typed | {"top": ("H", "R")}).name == "Draft"


def test_outside_files(shared):
    folder = shared / "inputs/outside"
    paths = [path for path in folder.iterdir() if path.suffix != ".json"]
    assert len(paths) == 13
    for path in paths:
        box, meant = load(path), load(path.with_suffix(".expected.json"))
        assert (box.id, box.atoms) == (meant.id, meant.atoms), path.name


FRAME = [
    ["", "1", "2", "3", ""],
    ["10", "", "", "", "4"],
    ["9", "", "", "", "5"],
    ["", "8", "7", "6", ""],
]


def test_a_ring_of_every_number_once_names_the_ports():
    drawn = [
        [cell or "X" if (r, c) == (1, 3) else cell for c, cell in enumerate(row)]
        for r, row in enumerate(FRAME)
    ]
    assert loads(ruled_inside(drawn)) == Box.from_atoms(2, 3, [(1, 3)])
    log = "Fire from: 3\nThe ray was absorbed\n\nFire from: 8\nThe ray came out at 1"
    assert loads(f"1 atom\n{ruled_inside(FRAME)}\n{log}").table == {
        ("top", 3): "H",
        ("top", 1): ("bottom", 1),
        ("bottom", 1): ("top", 1),
    }


def test_hashes_for_unfired_ports_and_crosses_for_corners():
    box = in_play(3, 4, 4).without_key()
    table = [[cell or "#" for cell in row] for row in cells(box, ".")]
    for row in (table[0], table[-1]):
        row[0] = row[-1] = "X"
    indexed = [["", *"123456"], *([str(n), *row] for n, row in enumerate(table, 1))]
    assert loads(f"atoms: 3\n{spaced(table)}") == loads(f"atoms: 3\n{ruled(indexed)}") == box

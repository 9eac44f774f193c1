"""Every line is grid, a setting, a comment or prose, and none is applied or dropped in silence."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxsolve import Box, InvalidInput, dumps, export, load, loads
from boxsolve.jobs.load import has_comments, records
from boxsolve.reading.sources import passed_over
from tests.reading.reading import read_all
from tests.reading.test_fuzzing import PUZZLES, as_text
from tests.samples import BOX, CHAMBER

ROOM = "A . -1\n. # o\n"
LAYOUT = ". O . .\n. . . .\nO . . .\n"

WORDS = st.sampled_from(["gravity", "Wrap round", "max_moves", "walls", "lives"])
CELLS = st.builds(
    str.format,
    st.sampled_from(["r{}c{}", "({}, {})", "[{},{}]", "row {}, column {}"]),
    st.integers(1, 9),
    st.integers(1, 9),
)
VALUES = st.sampled_from(["yes", "no", "7", "left", "2x2"]) | CELLS
JOINS = st.sampled_from([": ", " = ", ":", "="])
UNKNOWN = st.one_of(
    st.tuples(WORDS, JOINS, VALUES).map("".join),
    st.builds("{} {}".format, st.sampled_from(["Also", "Blocked at", "See"]), CELLS),
    st.sampled_from(["w9h9m2M2#5", "Then try w9h9m2M2#5", "The rule is reversed", "wrap yes"]),
)
RULES = {
    "blackbox": ["No atom is on the edge.", "Rays wrap round", "left 1 -> hit", "top 1 is unfired"],
    "nucleus": [
        "Emitters are solid.",
        "Particles can't push",
        "a budget of 4",
        "Rings hold particles",
    ],
}
KNOWN = {
    "blackbox": ["atoms: 1-2", "key: r1c1", "name: Other", "size: 9x9", "author: someone"],
    "nucleus": ["emitters_block: yes", "vacated_cells_free = no", "slack: 1", "par: 2", "plan: AB"],
}


def inserted(draw, puzzle, lines):
    """A text of one or two puzzles, with a line added anywhere."""
    form = draw(st.sampled_from([as_text, lambda p: as_text(p).split("\n", 1)[1], dumps]))
    puzzles = [puzzle] * (draw(st.integers(1, 2)) if form in (as_text, dumps) else 1)
    rows = draw(st.sampled_from(["\n", "\n\n"])).join(map(form, puzzles)).split("\n")
    at, line = draw(st.integers(0, len(rows))), draw(lines)
    return puzzles, "\n".join([*rows[:at], line, *rows[at:]]), at + 1, line


@settings(max_examples=200)
@given(PUZZLES, st.data())
def test_a_line_that_is_not_understood_is_named_and_changes_nothing(puzzle, data):
    lines = UNKNOWN | st.sampled_from(RULES[puzzle.game])
    puzzles, text, number, line = inserted(data.draw, puzzle, lines)
    found, warnings, faults = read_all(text)
    if faults:
        return
    if line.startswith("w9") and len(found) > len(puzzles):
        assert [each for each in found if each.rows != 9] == puzzles
    else:
        assert found == puzzles
        assert any(f"line {number}" in each and "was not read" in each for each in warnings)


@settings(max_examples=150)
@given(PUZZLES, st.data())
def test_a_known_setting_is_honoured_or_named(puzzle, data):
    _, text, number, line = inserted(data.draw, puzzle, st.sampled_from(KNOWN[puzzle.game]))
    found, warnings, faults = read_all(text)
    if faults or any(re.search(rf"line {number}\b", each) for each in warnings):
        return
    if text.lstrip().startswith("{") or "\n{" in text:
        assert line.startswith("author")  # a note beside JSON, which says nothing of it
        return
    label, value = re.split(" ?[:=] ", line)
    shown = {
        "atoms": lambda p: p.atom_count == (1, 2),
        "key": lambda p: p.atoms == ((1, 1),),
        "name": lambda p: p.name == value,
        "emitters_block": lambda p: p.rules.emitters_block,
        "vacated_cells_free": lambda p: not p.rules.vacated_cells_free,
        "slack": lambda p: p.slack == 1,
        "par": lambda p: p.par == 2,
        "plan": lambda p: p.plan == "AB",
    }.get(label, lambda p: p.extra.get(label) == value)
    assert any(map(shown, found))


@settings(max_examples=150)
@given(PUZZLES, st.data())
def test_a_comment_is_never_applied(puzzle, data):
    lines = UNKNOWN | st.sampled_from(RULES[puzzle.game] + KNOWN[puzzle.game] + ["game: nucleus"])
    comments = st.tuples(st.sampled_from(["# ", "// ", "## "]), lines).map("".join)
    puzzles, text, _, _ = inserted(data.draw, puzzle, comments)
    assert read_all(text) == (puzzles, [], [])


@pytest.mark.parametrize("comment", ["# atoms: 2", "# 2 atoms", "#2 atoms", "// K = 2"])
def test_a_count_in_a_comment_is_not_read(comment):
    with pytest.raises(InvalidInput, match="a comment is not read"):
        loads(f"{comment}\n  H\nH . H\n  H")


@pytest.mark.parametrize("comment", ["; {}", "-- {}", "% {}", "/* {} */", "<!-- {} -->"])
def test_nor_is_a_comment_of_another_language(comment):
    assert read_all(ROOM + comment.format("emitters_block: yes")) == ([loads(ROOM)], [], [])


def test_a_row_that_opens_with_a_wall_is_no_comment():
    assert loads("# A -1o\n# # #").walls == ((1, 1), (2, 1), (2, 2), (2, 3))


@pytest.mark.parametrize(
    "prose", ["The long wall", "A Puzzle For You", "Week 3: Spring", "Try this:"]
)
def test_plain_prose_passes_without_a_word(prose):
    assert read_all(f"{prose}\n{ROOM}") == ([loads(ROOM)], [], [])


def test_a_description_is_kept():
    chamber = loads(f"Author: Zoë Q.\nDate: 2031-05-06\n{ROOM}plan: AA")
    assert chamber.extra == {"author": "Zoë Q.", "date": "2031-05-06"}
    assert loads(export(chamber, to="text")).extra == {"author": "Zoë Q.", "date": "2031-05-06"}


def test_a_setting_goes_with_the_puzzle_that_it_touches():
    room = f"game: nucleus\n{ROOM}"
    found, warnings, _ = read_all(f"{room}par: 1\n\nname: B\nslack: 2\n{room}\n{room}")
    assert [(p.par, p.name, p.slack) for p in found] == [
        (1, None, None),
        (None, "B", 2),
        (None,) * 3,
    ]
    assert not warnings
    found, warnings, _ = read_all(f"name: A\n{room}\nname: B\n{room}")
    assert ([p.name for p in found], warnings) == (["A", "B"], [])


def test_the_first_puzzle_shows_which_side_of_game_the_settings_stand():
    for text, slacks in (("{0}slack: 1\n{0}", [1, None]), ("slack: 1\n{0}slack: 2\n{0}", [1, 2])):
        assert [p.slack for p in read_all(text.format(f"game: nucleus\n{ROOM}"))[0]] == slacks


@pytest.mark.parametrize("text", ["{0}\nslack: 1\n\n{0}", "slack: 1\n\n{0}\n{0}"])
def test_a_setting_that_touches_no_puzzle_is_refused(text):
    assert "touches no puzzle" in read_all(text.format(f"game: nucleus\n{ROOM}"))[2][0]


def test_sides_and_rays_stay_with_their_own_box():
    sides = "game: blackbox\natoms: 1\n\ntop: H\nright: H\nbottom: H\nleft: H\n"
    rays = "game: blackbox\natoms: 1\nsize: 3x3\n\ntop 2 -> hit\n"
    assert read_all(sides + rays + sides) == ([loads(sides), loads(rays), loads(sides)], [], [])


def test_an_id_below_a_grid():
    own = export(BOX, to="tatham")
    assert read_all(f"{as_text(BOX)}\n\n{own}") == ([BOX], [], [])
    assert "was not read" in read_all(f"{as_text(BOX)}\nw5h5m3M3#4")[1][0]
    assert "line 4: this game ID is another puzzle" in read_all(f"{ROOM}\n{own}")[2][0]


@pytest.mark.parametrize("line", ["key: r1c2 r2c2", "Solution = R1C2, R2C2", "atoms: r1c2 r2c2"])
def test_a_listed_key(line):
    blind = as_text(BOX.without_key())
    assert read_all(f"{blind}\n{line}")[0][0].atoms == ((1, 2), (2, 2))
    assert "two lists of atoms differ" in read_all(f"{as_text(BOX)}\n{line}")[2][0]


@pytest.mark.parametrize("bullet", "-*•+")
@pytest.mark.parametrize("grid", [ROOM, LAYOUT], ids=["chamber", "layout"])
def test_bullets_are_no_column(grid, bullet):
    found, warnings, _ = read_all("".join(f"{bullet} {row}\n" for row in grid.splitlines()))
    assert found == [loads(grid)] and (bullet == "*" or "bullet" in warnings[0])


@pytest.mark.parametrize("text", ["*", "+\n+", "atoms: 1\n*"])
def test_bullets_alone_are_refused(text):
    with pytest.raises(InvalidInput):
        loads(text)


def test_bullets_that_look_like_the_floor_are_named():
    (box,), [warning], _ = read_all("- O -\n- - -")
    assert box.cols == 3 and "not for a bullet" in warning


@pytest.mark.parametrize("gap", [" | ", "      ", "\t", " ║ "])
@pytest.mark.parametrize("grid", [ROOM, LAYOUT], ids=["chamber", "layout"])
def test_grids_side_by_side_are_refused(grid, gap):
    with pytest.raises(InvalidInput, match="side by side"):
        loads("".join(f"{row}{gap}{row}\n" for row in grid.splitlines()))


def test_markdown_escapes_open_no_gap():
    assert loads("A  .  \\+1 .\n.  o  \\#  .") == loads("A . +1 .\n. o # .")


def test_a_stated_size_makes_them_one_grid():
    assert loads("size: 2x4\nO . | . .\n. . | . O") == Box.from_atoms(2, 4, [(1, 1), (2, 4)])


PRETTY = json.dumps(json.loads(dumps(CHAMBER)) | {"url": "https://example.org"}, indent=1)


@pytest.mark.parametrize("clean", [as_text(BOX), ROOM, dumps(BOX), PRETTY, "w5h5m3M3#1"])
@pytest.mark.parametrize("noted", ["# mine\n{}", "{}\n\nMade for the spring issue", "{}\n// mine"])
def test_a_file_shows_whether_it_has_comments(tmp_path, clean, noted):
    (tmp_path / "clean").write_text(clean)
    (tmp_path / "noted").write_text(noted.format(clean))
    assert load(tmp_path / "clean") == load(tmp_path / "noted")
    assert (has_comments(tmp_path / "clean"), has_comments(tmp_path / "noted")) == (False, True)


def test_a_comment_inside_json_or_after_an_id_counts(tmp_path):
    for text in (PRETTY.replace("\n", " // mine\n", 1), "w5h5m3M3#1  # mine"):
        (tmp_path / "file").write_text(text)
        assert has_comments(tmp_path / "file")


def test_the_files_passed_over_are_those_not_read(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("a.txt", "b.md", "old/c.yaml", "README.txt", ".DS_Store"):
        (tmp_path / name).write_text(ROOM)
    assert [record.source for record in records([tmp_path])] == [str(tmp_path / "a.txt")]
    unread = [tmp_path / name for name in ("README.txt", "b.md", "old/c.yaml")]
    assert passed_over([tmp_path, tmp_path / "b.md", "-"]) == unread


def test_outside_files_that_were_misread(shared, cli):
    def read(name):
        return read_all((shared / "inputs/misread" / f"{name}.txt").read_text("utf-8"))

    def verdict(name):
        return cli("verify", shared / "inputs/misread" / f"{name}.txt", "--json").objects[0]

    assert [p.rules.emitters_block for p in read("setting-above-game")[0]] == [False, True]
    assert [p.name for p in read("name-above-game")[0]] == [None, "Two"]
    assert verdict("commented-option").items() >= {"verdict": "fair", "par": 3}.items()
    assert verdict("wrong-key-line")["verdict"] == "mislabelled"
    assert "game ID" in read("ids-after-grid")[2][0]
    assert "side by side" in read("side-by-side")[2][0]
    for name in ("walls-line", "solid"):
        assert "line 1: " in read(name)[2][0]
    assert verdict("budget")["verdict"] == "mislabelled"
    assert [read(name)[0][0].cols for name in ("bullets", "bullets-chamber")] == [3, 4]

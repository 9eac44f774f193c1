"""Prose is never applied: it is skipped, or where it could change the verdict, refused."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxsolve import Box, InputWarning, InvalidInput, dumps, load, loads, verify
from boxsolve.blackbox.ports import SIDES
from boxsolve.jobs.texts import to_text
from tests.reading.reading import read_all
from tests.reading.test_fuzzing import PUZZLES, boxes
from tests.samples import BOX, CHAMBER

ROOM = "A . -1\n. # o\n"
HARMLESS = [
    *("Dear editor,", "Hi Jo", "Here is this week's puzzle.", "Best wishes, Ray", "--", "Sam"),
    *("Sunday puzzle no. 12", "Level 4 – Café", "A Black Box for you", "Plan B", "Game over", ":)"),
    *(
        "Atom Smasher",
        "Ring of fire",
        "Top 10",
        "Thanks...",
        "夜の箱",
        "2031-05-06",
        "Week 3: Spring",
    ),
    *("From: someone@example.org", "Subject: Re: puzzle", "Sent from my phone", "P.S. It is hard!"),
    *("See https://example.org/a.b#c", "Can you find the atoms?", "=====", "© 2031 A. N. Other"),
    *("Plan, B", "Answer, please", "Rules: standard"),
]
WORDS = "4 5 three atoms balls K = ± or about last week emitters block rings hold slack par not"
WORDS += " the has is reflection first r1c2 top left hit walls A B o solid size 3x3 , ( ) ? - yes"


def around(draw, puzzle, lines):
    """A puzzle in some form, with lines of prose above it and below."""
    text = draw(st.sampled_from([to_text(puzzle), to_text(puzzle).split("\n", 1)[1]]))
    chosen, place = draw(st.lists(lines, max_size=4, unique=True)), draw(st.integers(0, 4))
    above, below = chosen[:place], chosen[place:]
    return draw(st.sampled_from(["\n", "\n\n"])).join([*above, text, *below])


@settings(max_examples=300)
@given(PUZZLES, st.data())
def test_titles_greetings_and_signatures_are_harmless(puzzle, data):
    found, _, faults = read_all(around(data.draw, puzzle, st.sampled_from(HARMLESS)))
    assert (found, faults) == ([puzzle], [])


SETTINGS = st.builds(
    str.format,
    st.sampled_from(
        ["{} atoms", "K = {}", "slack {}", "par {}", "emitters block yes", "key r1c{}"]
    ),
    st.integers(1, 4),
)
SENTENCES = st.one_of(
    # The opening word keeps each line from being a setting.
    st.builds(
        "{} {}".format,
        st.sampled_from(["Maybe", "so"]),
        st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=6).map(" ".join),
    ),
    st.builds(
        str.format,
        st.sampled_from(
            ["Last week's had {}.", "{} ± 1", "{} (or not)", "It is not\n{}", "{}\nor so", "> {}"]
        ),
        SETTINGS,
    ),
)


@settings(max_examples=500)
@given(PUZZLES, st.data())
def test_no_sentence_changes_a_puzzle_or_its_claims(puzzle, data):
    """A verdict depends on nothing else."""
    found, _, faults = read_all(around(data.draw, puzzle, SENTENCES))
    assert found == [puzzle] or (not found and "line " in faults[0])


@settings(max_examples=200)
@given(boxes(), st.data())
def test_no_sentence_supplies_a_missing_count(box, data):
    table = re.sub(r"(?m)^atoms: .*\n", "", to_text(box.without_key()))
    text = data.draw(st.sampled_from(["{0}\n{1}", "{1}\n\n{0}"])).format(
        data.draw(SENTENCES), table
    )
    assert not read_all(text)[0]


@pytest.mark.parametrize("initial", ["H", "R", "A", "H R"])
def test_a_signature_under_a_layout_is_no_result(initial):
    layout = ". O . .\n. . . .\nO . . ."
    assert "line 5: " in read_all(f"{layout}\n\n{initial}")[2][0]
    assert loads(f"{layout}\n\nYours,\n{initial[0]}") == loads(layout)


def test_a_cell_under_a_layout_is_no_further_atom():
    assert "line 4: '(2, 2)' is not added" in read_all("O . .\n. . .\n\n(2, 2)")[2][0]


def test_a_long_row_is_no_wrapped_sentence():
    box = Box.from_atoms(2, 30, [(2, 2)]).without_key()
    sides = "\n".join(f"{side} {' '.join(map(str, getattr(box, side)))}" for side in SIDES)
    ring = to_text(box).split("\n", 2)[2]
    assert loads(f"{ring}\n1 atom") == loads(f"{sides}\n1 atom") == box


def test_a_setting_quoted_from_an_earlier_mail_is_not_applied():
    quoted_room = "".join(f"> {row}\n" for row in ROOM.splitlines())
    assert "is not applied" in read_all(f"> slack: 1\nTry this.\n{ROOM}")[2][0]
    assert loads(f"> slack: 1\n{quoted_room}").slack == loads(f"slack: 1\n{quoted_room}").slack == 1


def test_a_figure_in_prose_is_harmless_if_a_setting_gives_it():
    with pytest.warns(InputWarning, match="was not read"):
        assert loads(f"Win it in 2 pulses.\npar: 2\n{ROOM}").par == 2
        assert loads("3 atoms, or so\natoms: 2-4\nO . O\n. O .").atom_count == (2, 4)


@pytest.mark.parametrize(
    ("puzzle", "line", "way"),
    [
        (CHAMBER, "Emitters are solid.", "emitters_block: yes"),
        (CHAMBER, "Particles can't enter a vacated cell", "vacated_cells_free: no"),
        (CHAMBER, "Rings hold particles", "variant: rings-hold"),
        (CHAMBER, "You have a slack of 2", "slack: 2"),
        (CHAMBER, "walls: r1c2", "# in the grid"),
        (CHAMBER, "Solid emitters,TRUE,,", "emitters_block: yes"),
        (BOX, "A reflection outranks a hit", "reflection_first: yes"),
        (BOX, "rules: enigma", "reflection_first: yes"),
        (BOX, "max atoms = 5", "atoms: 3-5"),
        (CHAMBER, "Treat emitters like walls", "emitters_block: yes"),
        (CHAMBER, "A and B are solid", "emitters_block: yes"),
        (CHAMBER, "Particles move simultaneously", "variant: rings-hold"),
        (CHAMBER, "You get 9 pulses", "budget: 9"),
        (CHAMBER, "The solution is ABBA", "plan: ABBA"),
        (BOX, "The answer is r1c1 r2c2", "key: r1c2"),
        (BOX, "Sorry, top 2 should be R", "the ring"),
    ],
)
def test_a_line_that_could_change_the_verdict_is_refused(puzzle, line, way):
    for form in (to_text, dumps):
        with pytest.raises(InvalidInput, match=f"line 1: .*{line[:5]}.*{way}"):
            loads(f"{line}\n\n{form(puzzle)}")
        assert read_all(f"note: {line}\n{form(puzzle)}") == ([puzzle], [], [])


@pytest.mark.parametrize("line", ["Actually there may be 5 atoms.", "One atom is in a corner"])
def test_another_count_beside_the_stated_one_is_refused(line):
    with pytest.raises(InvalidInput, match=r"line 1: .*another count"):
        loads(f"{line}\n{to_text(BOX)}")


@pytest.mark.parametrize("line", ["Emitters are special", "gravity: up", "Start at r1c2"])
def test_other_prose_about_the_puzzle_is_named(line):
    (chamber,), [warning], _ = read_all(f"{line}\n{ROOM}")
    assert chamber == loads(ROOM) and f"line 1, {line!r}, was not read" in warning


@pytest.mark.parametrize(
    "text",
    [
        "atoms: 2-3\nO O .\n. . .",
        "reflection_first: yes\nO O .\n. . .",
        f"variant: rings-hold\n{ROOM}",
        f"emitters_block: yes\n{ROOM}",
    ],
)
def test_what_show_prints_reads_back(text, cli, pack):
    puzzle = loads(text)
    (again,), warnings, _ = read_all(cli("show", pack(puzzle)).out)
    assert (again.id, again.summary, warnings) == (puzzle.id, puzzle.summary, [])


def test_a_rule_above_a_pack_is_refused_for_every_puzzle():
    found, _, faults = read_all("emitters_block: yes\n" + f"{dumps(CHAMBER)}\n" * 3)
    assert not found and len(faults) == 3


@pytest.mark.parametrize(
    ("lines", "date"),
    [
        ("Date: 2031-05-06", "2031-05-06"),
        ("Date,6 May 2031,", "2031-05-06"),
        ("date: 31.01.2031", "2031-01-31"),
        ("date: 01/02/2031", None),
        ("Date: soon", None),
        ("Date: Tue, 6 May 2031 09:15:00 +0000", None),
        ("From: someone\nDate: 6 May 2031\nSubject: a puzzle", None),
    ],
)
def test_only_a_calendar_date_is_the_date(lines, date):
    assert read_all(f"{lines}\n\n{ROOM}")[0][0].extra.get("date") == date


@pytest.mark.parametrize(
    "text", ["A B C\n. o .\n-1 . .", "A . o\nB -1 .\nC . .", "1 2 3\no o o\nA . ."]
)
def test_an_edge_that_may_be_labels_is_refused_until_the_size_settles_it(text):
    with pytest.raises(InvalidInput, match=r"could be labels.*size: 3x3"):
        loads(text)
    assert loads(f"size: 3x3\n{text}").rows == 3


@pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")
def test_outside_files_that_were_guessed_at(shared):
    folder = shared / "inputs/failing/reading"
    for name, said in {
        "plus-or-minus.txt": "'4 atoms ± 1'.*`atoms: 3-5`",
        "possibly.txt": "possibly 5.*`atoms: 3-5`",
        "last-week.txt": "the atom count is missing",
        "min-max.json": "'min_atoms'.*atom_count",
        "solid.json": "'solid_emitters'.*emitters_block",
        "unknown-rule.json": "unknown rule",
        "abcd.txt": "could be labels",
    }.items():
        with pytest.raises(InvalidInput, match=said):
            load(folder / name)
    assert verify(load(folder / "last-week.txt", atoms="3-5")).verdict == "ambiguous"
    for name in ("wrong-key.json", "wrong-plan.txt", "budget.json"):
        assert verify(load(folder / name)).verdict == "mislabelled"
    names = [load(folder / f"cp{page}.csv").name for page in (1250, 1251, 932)]
    assert names == ["Łódź nocą", "Метель", "夜の箱"]
    assert load(folder / "author-row.csv").extra == {"author": "contributor 7"}
    for name in ("hash-ports", "numbered-frame", "prompt-and-reply-log"):
        box, meant = load(folder / f"{name}.txt"), load(folder / f"{name}.expected.json")
        assert (box.id, box.atoms) == (meant.id, meant.atoms)

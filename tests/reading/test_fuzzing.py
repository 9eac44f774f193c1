"""Any text gives a puzzle or a clean refusal, and whatever we write reads back the same."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxsolve import Box, Chamber, InvalidInput, Puzzle, Rules, dumps, export, loads
from boxsolve.core.cells import all_cells
from boxsolve.jobs.load import records
from boxsolve.jobs.texts import to_text
from boxsolve.nucleus.formats.json_form import from_clean_line, from_json
from boxsolve.reading.assumed import Assumed
from tests.samples import ALL_RULES, BOX, CHAMBER

pytestmark = pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")

SCRAPS = st.sampled_from(
    [
        *" \t\n,;|.-+#?\"'{}[]:=oOHhRaAB0129²٣−\0\xa0",
        *("\n\n", "```", "---", ",,,,", "game: nucleus\n", "game: blackbox\n", "atoms: ", "top: "),
        *("size: 2x2\n", "name: ", " atoms", "par: ", "w2h2m1M1", "9" * 30, "Title\n"),
    ]
)
NAMES = st.none() | st.text(max_size=8) | st.lists(SCRAPS, max_size=4).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 6) | st.floats() | SCRAPS,
    lambda inner: (
        st.lists(inner, max_size=5)
        | st.dictionaries(st.sampled_from(["at", "charge", "emitters_block"]), inner)
    ),
    max_leaves=8,
)


@st.composite
def boxes(draw):
    rng = draw(st.randoms(use_true_random=True))
    rows, cols = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    atoms = rng.sample(all_cells(rows, cols), draw(st.integers(0, min(rows * cols, 5))))
    count = rng.choice([len(atoms), (0, rows * cols)])
    box = Box.from_atoms(rows, cols, atoms, atom_count=count, name=draw(NAMES))
    share = rng.choice([0, 0.3, 1, 1])
    box = box.with_ports([port for port in box.table if rng.random() < share])
    return rng.choice([box, box.without_key()])


@st.composite
def chambers(draw):
    rng = draw(st.randoms(use_true_random=True))
    rows, cols = draw(st.integers(1, 6)), draw(st.integers(1, 6))
    cells = rng.sample(all_cells(rows, cols), rows * cols)
    walls = rng.randrange(len(cells))
    floor = cells[walls:]
    count = rng.randint(1, min(len(floor), 8))
    return Chamber(
        rows=rows,
        cols=cols,
        walls=cells[:walls],
        emitters=rng.sample(floor, rng.randint(1, min(len(floor), 12))),
        rings=rng.sample(floor, count),
        particles=[(at, rng.choice("-+")) for at in rng.sample(floor, count)],
        rules=rng.choice(ALL_RULES),
        slack=rng.choice([None, 0, 7]),
        par=rng.choice([None, 0, 7]),
        name=draw(NAMES),
    )


PUZZLES = boxes() | chambers()


def as_text(puzzle):
    return to_text(puzzle)


@settings(max_examples=400)
@given(PUZZLES)
def test_what_we_write_reads_back(puzzle):
    assert loads(dumps(puzzle)) == loads(as_text(puzzle)) == puzzle
    assert loads(as_text(puzzle).split("\n", 1)[1]) == puzzle


@settings(max_examples=300)
@given(PUZZLES, st.sampled_from(",;\t"), st.sampled_from(["", "Week 12\n"]))
def test_a_spreadsheet_is_never_misread(puzzle, delimiter, title):
    puzzle = replace(puzzle, name=None)
    lines = [line for line in as_text(puzzle).splitlines()[1:] if not line.startswith("size")]
    width = max(len(line.split()) for line in lines if ":" not in line)
    rows = [line.replace(":", "").split() for line in lines]
    rows = [
        ["", *row] if ":" not in line and len(row) < width else row
        for line, row in zip(lines, rows, strict=True)
    ]
    cells = [[cell.strip(".+") for cell in row] + [""] * (width - len(row)) for row in rows]
    if width > 1:  # one column has no delimiter to show its blank cells by
        with suppress(InvalidInput):
            assert loads(title + "\n".join(map(delimiter.join, cells))) == puzzle


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER])
def test_our_text_cut_off_anywhere_is_refused(puzzle):
    text = as_text(puzzle)
    for end in range(len(text)):
        with pytest.raises(InvalidInput):
            loads(text[:end])


SEEDS = [as_text(BOX), as_text(CHAMBER), dumps(BOX), dumps(CHAMBER), export(BOX, to="tatham"), ""]
SEEDS += [text.split("\n", 1)[1].replace(" ", gap) for text in SEEDS[:2] for gap in ("", ",", " ")]


@settings(max_examples=500)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.integers(0, 250), st.integers(0, 12), SCRAPS | st.text(max_size=2))),
)
def test_damaged_text_gives_a_puzzle_or_a_refusal(text, edits):
    for place, length, scrap in edits:
        place %= len(text) + 1
        text = text[:place] + scrap + text[place + length :]
    assert_clean(lambda: loads(text))


@settings(max_examples=400)
@given(st.sampled_from([BOX, CHAMBER]), st.integers(0, 20), JSON)
def test_any_value_gives_a_puzzle_or_a_refusal(puzzle, place, value):
    data = json.loads(dumps(puzzle))
    keys = [*data, "name", "rules", "slack", "emitters_block", "puzzle"]
    assert_clean(lambda: loads(json.dumps(data | {keys[place % len(keys)]: value})))


@given(st.binary(max_size=40), st.sampled_from([b"", b"\xff\xfe", b"{", b"A -1 o\n"]))
def test_any_bytes_give_records(tmp_path, data, start):
    (tmp_path / "file").write_bytes(start + data)
    first, *rest = records([tmp_path / "file"])
    for record in (first, *rest):
        assert_clean(lambda record=record: record.read().puzzle)


def assert_clean(read):
    try:
        assert isinstance(read(), Puzzle)
    except InvalidInput as refusal:
        # `records` turns a stray ValueError into this, so it would hide a bug.
        assert refusal.place and "it cannot be read" not in refusal.cause


@settings(max_examples=300)
@given(
    chambers(), st.lists(st.tuples(st.integers(0, 999), st.sampled_from('01239-+"x')), max_size=2)
)
def test_the_quick_reading_of_a_chamber_is_the_ordinary_one(chamber, edits):
    text = dumps(replace(chamber, rules=Rules(), name="One"))
    assert from_clean_line(text, Assumed()) is not None
    assert from_clean_line(text.replace('"rows"', '"rows": 1, "rows"'), Assumed()) is None
    for place, sign in edits:
        digits = [at for at, each in enumerate(text) if each in "0123456789-+"]
        at = digits[place % len(digits)]
        text = text[:at] + sign + text[at + 1 :]
    if quick := from_clean_line(text, Assumed()):
        assert vars(quick) == vars(from_json(json.loads(text)))

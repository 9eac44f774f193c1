"""JSON, packs, folders, standard input and encodings."""

import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import InvalidInput, dumps, load, load_all, loads
from boxsolve.jobs.load import count_records, records
from boxsolve.reading.decoding import decoded, read_text
from tests.samples import BOX, CHAMBER

NAMED = replace(BOX, name="Café")
A, B = dumps(NAMED), dumps(CHAMBER)
PRETTY = [json.dumps(json.loads(text), indent=2) for text in (A, B)]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def changed(text, **changes):
    return json.dumps(json.loads(text) | changes)


def outcomes(*sources):
    found = []
    for record in records(sources):
        try:
            found.append(record.read().puzzle)
        except InvalidInput as error:
            found.append(str(error))
    return found


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_and_line_ends(tmp_path, monkeypatch, encoding, end):
    path = tmp_path / "pack.jsonl"
    path.write_bytes(f"{A}{end}{B}{end}".encode(encoding))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert outcomes(path) == outcomes("-") == [NAMED, CHAMBER]
    assert read_text(path) == f"{A}\n{B}\n"
    assert (count_records([path]), count_records([path, "-"])) == (2, None)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("title", ["", "€5", "“É”…", "\xa0", "x" * 300 + "ñ", "# coding: ascii é"])
def test_a_grid_of_dots_is_no_other_encoding(tmp_path, encoding, title):
    for text in (f"{title}\n" + ". . . . . O . .\n" * 8 + end for end in ("", "\n")):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("title", ["═" * 200, "😀" * 99, "x" + "😀" * 99])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_that_opens_with_no_ascii(tmp_path, title, encoding):
    (tmp_path / "file").write_bytes(f"{title}\nO .".encode(encoding))
    assert read_text(tmp_path / "file") == f"{title}\nO ."


@pytest.mark.parametrize("text", ["A\u2212.\u2212o\n", ". . . O .", ". " * 20 + "O .\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_rows_that_look_nothing_like_prose(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


def test_a_pack_is_decoded_as_it_is_read():
    file = io.BytesIO(f"{B}\n".encode() * 20_000 + A.encode())
    with decoded(file) as stream:
        assert next(stream) == B + "\n" and file.tell() < len(file.getvalue()) / 3
        assert list(stream)[-1] == A


def test_a_file_in_two_encodings_is_refused(tmp_path):
    (tmp_path / "pack.jsonl").write_bytes(f"{B}\n".encode() * 6000 + A.encode("cp1252"))
    assert "not all in one encoding" in list(records([tmp_path / "pack.jsonl"]))[-1].text


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Żółta łąka"), ("cp1251", "Загадка дня"), ("cp932", "今日の問題")],
)
def test_windows_code_pages(tmp_path, encoding, name):
    (tmp_path / "box.csv").write_bytes(f"Title,{name},\r\nO,.,.\r\n.,.,.\r\n".encode(encoding))
    assert load(tmp_path / "box.csv").name == name


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".txt"])
@pytest.mark.parametrize(
    "text",
    [
        f"[{A}, {B}]",
        f"[\n{A},\n{B},\n]",
        f"[{PRETTY[0]},\n{PRETTY[1]}]",
        "\n".join(PRETTY),
        f"\n{A}\n\n# a comment\n\ufeff{B}\n\n",
        f"Week 12\n{A}\n{B}\n\nmade by us",
        f"Here:\n```json\n[\n{A},\n{B}\n]\n```\nEnjoy",
        f"{A}\n{B}".replace('"game"', "“game”").replace(", ", ",\xa0"),
        f'{{"puzzle": {A}, "verdict": "unique"}}\n{B}',
    ],
    ids=range(9),
)
def test_content_shows_the_form(tmp_path, text, suffix):
    path = tmp_path / f"puzzles{suffix}"
    path.write_text(text, encoding="utf-8")
    assert outcomes(path) == [NAMED, CHAMBER]
    assert count_records([path]) == 2


@pytest.mark.parametrize(
    "bad", ["not json", A[:50], "[1, 2]", "42", "{}", "[" * 50_000, "x" * 3_000_000], ids=range(7)
)
@pytest.mark.parametrize("place", range(3))
def test_a_bad_line_spoils_no_other(tmp_path, bad, place):
    lines = [A, B]
    lines.insert(place, bad)
    path = tmp_path / "pack.jsonl"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    found = outcomes(path)
    assert found.pop(place).startswith(f"{path}, line {place + 1}")
    assert found == [NAMED, CHAMBER]


def test_a_list_names_its_bad_item_and_may_be_large(tmp_path):
    path = tmp_path / "list.json"
    path.write_text(f"[{changed(B, note='x' * 600_000)}, 7, {changed(B, note='x' * 600_000)}]")
    first, second, third = outcomes(path)
    assert first == third == CHAMBER and "puzzle 2" in second


@pytest.mark.parametrize(
    "text",
    [
        changed(B, rows="5", cols=5.0, walls=[["1", "3"], "r4c4"], game="Nucleus", par=None),
        changed(B, particles=[{"At": [4, 2], "charge": "−"}, {"at": [3, 4], "charge": 1, "id": 2}]),
        changed(B, rules={"Emitters Block": "no"}, vacated_cells_free=1),
        B.replace('"game": "nucleus", ', "").replace("cols", "Columns"),
    ],
    ids=range(4),
)
def test_values_as_other_programs_save_them(text):
    assert loads(text) == CHAMBER


def test_ordinary_extra_keys_are_no_misspellings():
    extras = "grade score id author source notes note date tags tip part pack page year title"
    extras += " seed preset level verdict measures solutions height width ratings article"
    for puzzle in (BOX, CHAMBER):
        assert loads(changed(dumps(puzzle), **dict.fromkeys(extras.split(), 1))) == puzzle


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("[]", "empty"),
        (PRETTY[0][:60], "line 4: the JSON is cut off"),
        (f"[{A}", "cut off"),
        (PRETTY[0].replace('"rows":', '"rows"'), "line 4, column 10"),
        (A.replace('"rows": 5', '"rows": 5, "rows": 6'), "'rows' is given twice"),
        (changed(A, Rows=6), "'rows' is given twice"),
        (changed(A, rows=float("nan")), "whole number, not nan"),
        (changed(A, rows=5.5), "whole number"),
        (changed(A, atom_count=True), "whole number"),
        (A.replace('"rows": 5', '"rows": ' + "9" * 5000), "digits"),
        ('{"a": ' * 100_000, "nested"),
        (changed(A, note="x" * 1_100_000), "1 MB"),
        (changed(A, rows=51), "limit of 50"),
        (changed(A, top=["H"]), "top: it has 1 result"),
        (changed(A, top=["H", "R", "H", True, 1]), "top 4"),
        (changed(A, atoms=[3, 4]), "one cell or a range"),
        (changed(A, atoms=4), "atom_count is 3, but"),
        (changed(A, left=None), "'left' is missing"),
        (A.replace("atom_count", "atom_cuont"), "did you mean 'atom_count'"),
        (B.replace("walls", "wall"), "did you mean 'walls'"),
        (changed(B, options={"emitters_block": True}), 'unknown key .options.*"rules"'),
        (changed(B, rules={"emitter_block": True}), "did you mean 'emitters_block'"),
        (changed(B, rules={"emitters_block": 2}), "true or false"),
        (changed(B, particles=[{"at": [1, 1]}]), "particle 1: 'charge' is missing"),
        (changed(B, game=None, top=[]), '"game" is missing'),
        (f"{A}\n{B}", "load_all"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(InvalidInput, match=message):
        loads(text)


def test_every_source_gives_a_record(tmp_path):
    (tmp_path / "folder").mkdir()
    contents = {
        "empty": b"",
        "binary": bytes(300),
        "sheet": b"PK\x03\x04",
        "long": b". .\n" * 2**19,
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    causes = [
        "no such file",
        "no puzzle file",
        "empty",
        "not a text file",
        "save it as CSV",
        "1 MB",
    ]
    for name, cause in zip(["absent", "folder", *contents], causes, strict=True):
        [message] = outcomes(tmp_path / name)
        assert message.startswith(str(tmp_path / name)) and cause in message


def test_a_folder_gives_its_puzzle_files_in_order(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ("README.txt", "notes.md", ".hidden.json", "a/spec.toml", "a/plugin.py"):
        (tmp_path / name).write_text("no puzzle")
    boxsolve.save(BOX, tmp_path / "b.json")
    boxsolve.export(CHAMBER, tmp_path / "a" / "z.txt")
    assert list(load_all(tmp_path)) == [CHAMBER, BOX]
    with pytest.raises(InvalidInput, match="load_all"):
        load(tmp_path)


def test_a_list_of_ids(tmp_path):
    path = tmp_path / "ids.txt"
    path.write_text("My games\n\nw5h5m3M3#1\nw5h5m3M3:00\n# next\nw6h5m3M3#1\n")
    first, second, third = outcomes(path)
    assert (first.cols, third.cols) == (5, 6) and "line 4" in second


def test_reading_loads_no_solver(pack):
    code = (
        f"import sys, boxsolve; list(boxsolve.load_all({str(pack(BOX, CHAMBER))!r}, 'w8h8#1'));"
        "print({'numpy', 'ortools', 'pysat', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_extra_keys_cannot_hide_what_changes_a_chamber():
    data, blocking = json.loads(B), {"emitters_block": True}
    assert loads(json.dumps({"rules": blocking, "puzzle": data})).rules.emitters_block
    with pytest.raises(InvalidInput, match="no effect"):
        loads(json.dumps(data | {"settings": blocking}))
    assert loads(changed(B, made_with={"emitters_block": False})) == CHAMBER

    def numbered(numbers):
        pairs = zip(data["particles"], numbers, strict=False)
        return changed(B, particles=[each | {"order": number} for each, number in pairs])

    assert loads(numbered(range(1, 9))) == CHAMBER
    with pytest.raises(InvalidInput, match="list order"):
        loads(numbered(range(8, 0, -1)))
    with pytest.raises(InvalidInput, match="unknown key 'wall_cells'"):
        loads(B.replace("walls", "wall_cells"))


def test_a_pack_of_chambers_imports_no_reader_of_boxes(tmp_path):
    (tmp_path / "pack.jsonl").write_text(f"Week 12\n\n{B}\n# next\n{changed(B, author='me')}\n")
    code = (
        f"import sys, boxsolve, pathlib; list(boxsolve.load_all(pathlib.Path({str(tmp_path)!r})));"
        "print([name for name in sys.modules if 'blackbox.formats' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("heading", "claimed", "refused"),
    [
        ("atoms: 3-5", None, True),
        ("3 atoms", None, True),
        ("2 atoms", None, False),
        ("par: 4", 3, True),
        ("par: 4", None, True),
        ("par: 3", 3, False),
    ],
)
def test_a_setting_beside_json_may_only_repeat_it(heading, claimed, refused):
    puzzle = boxsolve.Box.from_atoms(4, 4, [(1, 2), (3, 3)])
    if "par" in heading:
        puzzle = boxsolve.Chamber(
            rows=1,
            cols=5,
            emitters=[(1, 5)],
            rings=[(1, 4)],
            particles=[((1, 1), "-")],
            par=claimed,
        )
    text = f"{heading}\n\n{boxsolve.dumps(puzzle)}\n"
    if refused:
        with pytest.raises(boxsolve.InvalidInput, match=f"{heading}.* is not applied"):
            boxsolve.loads(text)
    else:
        with pytest.warns(boxsolve.InputWarning, match="was not read"):
            assert boxsolve.loads(text) == puzzle

"""Excel and OpenDocument workbooks, a puzzle to a sheet."""

from dataclasses import replace
from datetime import date

import pytest
from odf import opendocument, table, text
from openpyxl import Workbook

from boxsolve import InvalidInput, load, load_all, loads

RING = [
    ["Title", "Zoë's, no. 1"],
    ["Date", date(2031, 5, 6)],
    ["Atoms", 1],
    [],
    [None, "H", "R", 1],
    ["H", None, None, None, "H"],
    ["R", None, None, None, 2],
    [3, None, None, None, 3],
    [None, "H", 2, 1],
]
BOX = replace(loads("O . .\n. . .\n. . .").without_key(), name="Zoë's, no. 1")
ROOM = [["A", None, -1], [None, "#", "o"], [2, "o", "."]]


def xlsx(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def ods(path, **sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row or [None]:
                line.addElement(cell := table.TableCell(valuetype=value and "string"))
                cell.addElement(text.P(text=value or ""))
    book.save(path)
    return path


@pytest.mark.parametrize("write", [xlsx, ods])
def test_each_sheet_is_a_puzzle_unless_it_is_only_words(tmp_path, write):
    write(tmp_path / f"week.{write.__name__}", Notes=[["For the spring issue"]], A=RING, B=ROOM)
    box, chamber = load_all(tmp_path)
    assert (box.id, box.name, box.extra) == (BOX.id, BOX.name, {"date": "2031-05-06"})
    assert chamber == loads("A . -1\n. # o\n+2 o .")


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([*ROOM[:2], ["#NAME?", "o", "."]], "sheet 'One', line 3, cell 1: .*for a formula"),
        ([["Nothing yet"]], "no sheet holds a puzzle"),
        ([{"AAA": 1}], "column ZZ"),
    ],
)
def test_a_bad_sheet_is_named(tmp_path, rows, said):
    with pytest.raises(InvalidInput, match=said):
        load(xlsx(tmp_path / "book.xlsx", One=rows))


def test_a_damaged_workbook_is_refused(tmp_path):
    path = xlsx(tmp_path / "book.xlsx", One=ROOM)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InvalidInput, match="workbook cannot be read"):
        load(path)


def test_a_sheet_with_a_remark_on_every_row_is_not_passed_over(tmp_path):
    remarked = [["A", ".", -1, "checked"], [".", "#", "o", "checked"]]
    with pytest.raises(InvalidInput, match="sheet 'Two'"):
        list(load_all(xlsx(tmp_path / "book.xlsx", One=RING, Two=remarked)))

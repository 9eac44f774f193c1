from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxsolve.core.spreadsheet import as_text, unguarded
from tests.samples import BOX


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(1)", "\t1", " =A1"])
def test_a_formula_becomes_text(text):
    assert as_text(text) == "'" + text


@given(st.text("'=+ a\t", max_size=5))
def test_guarding_can_be_undone(text):
    assert unguarded(as_text(text)) == text


def test_excel_is_told_that_a_name_is_in_utf_8(cli, pack, tmp_path):
    for name, start in (("Café 日本", b"\xef\xbb\xbfgame"), ("Plain", b"game")):
        cli("grade", pack(replace(BOX, name=name)), "-o", tmp_path / "grades.csv")
        assert (tmp_path / "grades.csv").read_bytes().startswith(start)
        assert name in (tmp_path / "grades.csv").read_text("utf-8-sig")

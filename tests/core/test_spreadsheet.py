import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxsolve.core.spreadsheet import as_text, unguarded


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(1)", "\t1", " =A1"])
def test_a_formula_becomes_text(text):
    assert as_text(text) == "'" + text


@given(st.text("'=+ a\t", max_size=5))
def test_guarding_can_be_undone(text):
    assert unguarded(as_text(text)) == text

import csv
from dataclasses import replace

import pandas as pd
import pytest

from boxsolve import InvalidInput, grade, grade_table
from boxsolve.jobs.grade import table_of, write_table
from tests.nucleus.chambers import CORRIDOR
from tests.samples import BOX, CHAMBER, SHIELDED


def test_the_table_has_a_row_for_each_puzzle_fit_or_not():
    puzzles, seen = [SHIELDED, CHAMBER, BOX], []
    table = grade_table(puzzles, jobs=2, progress=lambda *counts: seen.append(counts))
    assert list(table["id"]) == [puzzle.id for puzzle in puzzles]
    assert list(table["verdict"]) == ["ambiguous", "fair", "unique"]
    assert list(table["grade"] >= "easy") == [False, True, True]
    assert list(table["par"].isna()) == [True, False, True]
    for row, puzzle in ((1, CHAMBER), (2, BOX)):
        grading = grade(puzzle)
        assert table.loc[row, list(grading.measures)].to_dict() == grading.measures
        assert table["score"][row] == grading.score
    assert seen[-1] == (3, 3)


def test_no_puzzles_and_no_puzzle():
    assert grade_table([]).empty
    with pytest.raises(InvalidInput, match="expected a puzzle"):
        grade_table("pack.jsonl")


def test_names_stay_text_and_huge_counts_stay_numbers(tmp_path):
    names = ["=1+1", 'a,"b"\rc', None]
    gradings = [grade(replace(CORRIDOR, name=name)) for name in names]
    gradings[0].measures["shortest_plans"] = 12**400
    table = table_of(gradings)
    write_table(table, tmp_path / "grades.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "grades.parquet"), table)
    write_table(table, tmp_path / "grades.csv")
    with (tmp_path / "grades.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["'=1+1", 'a,"b"\rc', ""]
    assert (rows[1]["par"], float(rows[0]["shortest_plans"]) > 1e308) == ("3", True)

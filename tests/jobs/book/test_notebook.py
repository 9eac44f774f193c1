"""Our objects at a prompt and in a notebook."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

import boxsolve
from boxsolve import InvalidInput, Pack
from tests.samples import BOX, CHAMBER, SHIELDED

NAMED = replace(BOX, name="<b>&" + "x" * 500)
JOBS = [lambda puzzle: puzzle, boxsolve.solve, boxsolve.grade, boxsolve.explain, boxsolve.hint]


def words(svg):
    return " ".join(node.text or "" for node in ElementTree.fromstring(svg).findall(".//{*}text"))


@pytest.mark.parametrize("puzzle", [NAMED, CHAMBER, SHIELDED], ids=["box", "chamber", "unfit"])
@pytest.mark.parametrize("job", JOBS)
def test_each_has_a_short_repr_and_a_picture_of_its_puzzle(puzzle, job):
    shown = job(puzzle)
    assert repr(shown).startswith(f"<{type(shown).__name__}: ") and len(repr(shown)) < 150
    assert f"{puzzle.rows} × {puzzle.cols}" in words(shown._repr_svg_())


@pytest.mark.parametrize(("puzzle", "answer"), [(BOX, "r1c1 r2c4 r4c2"), (CHAMBER, "DDDCB")])
def test_only_a_result_shows_the_answer(puzzle, answer):
    result = boxsolve.solve(puzzle)
    assert answer not in words(puzzle._repr_svg_()) + repr(puzzle)
    assert answer in words(result._repr_svg_()) and answer in words(boxsolve.draw(result))
    assert answer not in words(boxsolve.draw(result, solution=False))
    assert words(boxsolve.draw([puzzle, result])).count(answer) == 1


def test_a_grade_and_an_explanation_are_drawn_with_their_words():
    grading, explanation = boxsolve.grade(CHAMBER), boxsolve.explain(CHAMBER)
    assert grading.grade in repr(grading) and grading.reasons[0] in words(grading._repr_svg_())
    assert all(step.text in words(explanation._repr_svg_()) for step in explanation.steps)


def test_a_pack_shows_its_length_and_its_first_puzzles():
    pack = Pack(seed=1234, puzzles=[BOX, CHAMBER] * 50)
    assert repr(pack) == "<Pack: 100 puzzles>" and "The first 6 of 100" in words(pack._repr_svg_())
    assert "empty" in words(Pack(seed=1)._repr_svg_())


def test_a_state_graph_is_drawn_as_the_command_draws_it(cli, pack, tmp_path):
    graph = boxsolve.graph(CHAMBER)
    cli("graph", pack(CHAMBER), "-o", tmp_path / "a.svg")
    assert boxsolve.draw(graph) + "\n" == (tmp_path / "a.svg").read_text("utf-8")
    with pytest.raises(InvalidInput, match="as `graph` returns it"):
        boxsolve.draw(graph.subgraph([CHAMBER.start]))
    with pytest.raises(InvalidInput, match=r"one \.svg or \.png"):
        boxsolve.draw(graph, tmp_path / "a.pdf")


def test_tables_from_different_functions_join(pack, tmp_path):
    puzzles = [replace(BOX, name="one"), replace(CHAMBER, name="two")]
    (spec := tmp_path / "spec.toml").write_text(
        f'task = "solve"\n[instances]\nfiles = ["{pack(*puzzles).name}"]\n'
    )
    boxsolve.run(spec, tmp_path / "run", jobs=1)
    solved = boxsolve.results_table(map(boxsolve.solve, puzzles))
    for table in (solved, boxsolve.read_results(tmp_path / "run")):
        joined = boxsolve.grade_table(puzzles).merge(table, on=["game", "name", "id"])
        assert list(joined["id"]) == [BOX.id, CHAMBER.id]

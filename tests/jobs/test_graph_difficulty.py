"""`graph_difficulty`, and chambers' graphs and grades under variants."""

import math
import random
from dataclasses import replace

import networkx as nx
import pytest

from boxsolve import InvalidInput, grade, graph, graph_difficulty, register_variant, solve
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.grade.difficulty import rate
from tests.nucleus.chambers import CORRIDOR, fair_chambers
from tests.nucleus.grade.test_difficulty import naive_measures
from tests.nucleus.graph.test_network import assert_is_the_simulators_graph
from tests.samples import ALL_RULES, CHAMBER, random_chamber


def fork(**facts):
    """From the start one move wins in two, and a better-looking one leads nowhere."""
    states = nx.DiGraph([("start", "on"), ("on", "goal"), ("start", "trap"), ("goal", "trap")])
    states.graph.update(facts)
    for state, looks in {"start": 2, "on": 3, "trap": 1.0, "goal": 0}.items():
        states.nodes[state].update(won=state == "goal", looks=looks)
    return states


def test_a_graph_worked_out_on_paper():
    assert graph_difficulty(fork(), "start") == round(2 / 2 + math.log2(5), 2)
    assert [graph_difficulty(fork(), start) for start in ("on", "goal", "trap")] == [
        0.5,
        0,
        math.inf,
    ]


def test_the_slack_is_the_graphs_or_else_four():
    def score(**facts):
        states = fork(**facts)
        states.add_edge("trap", "start")
        return graph_difficulty(states, "start")

    assert score(slack=0) == graph_difficulty(fork(), "start") > score(slack=2) > score()
    assert score() == score(slack=4) == round(1 - math.log2(1 - 0.8**3), 2)


def test_a_chambers_graph_scores_as_the_chamber_does():
    for chamber in [replace(CHAMBER, slack=0), CORRIDOR, *fair_chambers()]:
        grading = grade(chamber)
        assert graph_difficulty(graph(chamber), chamber.start) == grading.score
        assert rate(chamber, Allowance()) == (grading.grade, grading.score)


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"looks": None}, "each node needs"),
        ({"looks": math.nan}, "each node needs"),
        ({"won": "no"}, "each node needs"),
        ({"looks": 10**6}, "count in steps"),
    ],
)
def test_a_node_that_cannot_be_scored_is_refused(facts, cause):
    states = fork()
    states.nodes["trap"].update(facts)
    with pytest.raises(InvalidInput, match=cause):
        graph_difficulty(states, "start")


def test_what_is_no_digraph_or_no_start_is_refused():
    with pytest.raises(InvalidInput, match="DiGraph"):
        graph_difficulty(fork().to_undirected(), "start")
    with pytest.raises(InvalidInput, match="not a node"):
        graph_difficulty(fork(), "elsewhere")


def by_letter(chamber, cell, charge, emitter):
    """Leaps, favours a side, and depends on the order of the emitters."""
    down, across = [(0, 2), (1, 0), (0, -1), (-1, 0)][chamber.emitters.index(emitter)]
    return cell[0] + (down if charge == "-" else -down), cell[1] + across


@pytest.mark.parametrize("variant", ["rings-hold", "ties-by-column", "by-letter"])
def test_variants_are_mapped_and_graded_as_the_simulator_plays_them(variant):
    register_variant("nucleus", "by-letter", by_letter)
    rng, fair = random.Random(3), 0
    while fair < 6:
        chamber = random_chamber(rng, rules=replace(rng.choice(ALL_RULES), variant=variant))
        if solve(chamber, engine="reference").verdict.fit:
            fair += 1
            assert_is_the_simulators_graph(chamber)
            expected, measures = naive_measures(chamber), grade(chamber).measures
            assert {name: measures[name] for name in expected} == pytest.approx(expected)
    assert graph(chamber).graph["variant"] == variant


def test_the_command_takes_a_variant_and_names_it(cli, pack, tmp_path):
    held = replace(CHAMBER, rules=replace(CHAMBER.rules, variant="rings-hold"))
    ran = cli("graph", pack(CHAMBER), "--variant", "rings-hold", "--json", "-o", tmp_path / "a.svg")
    assert ran.objects[0]["states"] == len(graph(held)) != len(graph(CHAMBER))
    assert "rings-hold" in (tmp_path / "a.svg").read_text("utf-8")

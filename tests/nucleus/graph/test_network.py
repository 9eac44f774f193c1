import math
import random
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import pytest

from boxsolve import InvalidInput, LimitReached, grade, graph
from boxsolve.core import limits
from boxsolve.core.limits import Allowance
from boxsolve.drawing.shapes import Text, flattened
from boxsolve.nucleus.graph import states
from boxsolve.nucleus.graph.network import write_graphml
from boxsolve.nucleus.graph.picture import graph_picture
from boxsolve.nucleus.rules import is_won, pulse
from boxsolve.nucleus.shapes import PRESETS
from tests.nucleus.chambers import CORRIDOR, HUGE, fair_chambers
from tests.samples import ALL_RULES, BOX, CHAMBER, random_chamber


def assert_is_the_simulators_graph(chamber):
    found = graph(chamber)
    won = {state for state in found if is_won(chamber, state)}
    assert set(found.edges) == {
        (state, pulse(chamber, state, letter), letter)
        for state in found.nodes - won
        for letter in chamber.letters
    }
    depth = nx.single_source_shortest_path_length(found, chamber.start)
    to_win = nx.multi_source_dijkstra_path_length(found.reverse(copy=False), won) if won else {}
    par = to_win.get(chamber.start)
    assert found.graph.get("par") == par
    for state, facts in found.nodes.items():
        assert (facts["depth"], facts["distance_to_win"]) == (depth[state], to_win.get(state, -1))
        assert (facts["won"], facts["dead"]) == (state in won, state not in to_win)
        assert facts["on_shortest_plan"] == (depth[state] + to_win.get(state, 1e9) == par)
    for before, after, best in found.edges(data="on_shortest_plan"):
        assert best == (depth[before] + 1 + to_win.get(after, 1e9) == par)
    measures = grade(chamber).measures
    assert measures["states"] == len(found)
    assert measures["dead_share"] == pytest.approx(1 - len(to_win) / len(found))


def test_the_graph_is_the_simulators():
    for chamber in fair_chambers():
        assert_is_the_simulators_graph(chamber)


@pytest.mark.parametrize("rules", ALL_RULES)
def test_crowded_chambers_in_small_slices(rules, monkeypatch):
    monkeypatch.setattr(states, "_SLICE", 7)
    crowded = PRESETS["small"]._replace(rows=3, cols=4, particles=4, emitters=3, walls=1)
    rng = random.Random(2)
    for _ in range(8):
        assert_is_the_simulators_graph(random_chamber(rng, crowded, rules))


def test_what_has_no_graph():
    with pytest.raises(InvalidInput, match="only a Nucleus chamber"):
        graph(BOX)
    with pytest.raises(LimitReached):
        graph(HUGE, memory_limit=0.005)


def test_graphml_reads_back_with_an_id_for_each_edge(tmp_path):
    chamber, path = replace(CHAMBER, name="<b> & \x01\uffff"), tmp_path / "states.graphml"
    write_graphml(states.explore(chamber, Allowance()), path)
    ours, read = graph(chamber), nx.read_graphml(path, force_multigraph=True)
    assert read.graph["name"] == r"<b> & \x01\uffff"
    assert [read.graph[key] for key in ("id", "par", "budget")] == [chamber.id, 5, 8]
    assert ">true<" in path.read_text() and ">True<" not in path.read_text()
    assert list(read.nodes.values()) == list(ours.nodes.values())

    def pulses(each):
        label = each.nodes(data="label")
        return {(label[a], label[b], *facts.items()) for a, b, facts in each.edges(data=True)}

    assert pulses(read) == pulses(ours)
    ids = [edge.get("id") for edge in ElementTree.parse(path).iterfind(".//{*}edge")]
    assert len(set(ids)) == ours.number_of_edges()


def test_the_time_limit_holds_to_the_end_of_a_graphml_file(tmp_path, monkeypatch):
    space = states.explore(CHAMBER, Allowance())

    def spend_the_time(done, total):
        if done == total - 2:
            monkeypatch.setattr(limits, "monotonic", lambda: math.inf)

    with pytest.raises(LimitReached, match="time"):
        write_graphml(space, tmp_path / "states.graphml", spend_the_time)


def words_of(chamber):
    drawing = graph_picture(states.explore(chamber, Allowance()))
    texts = [shape for shape in flattened(drawing) if isinstance(shape, Text)]
    assert all(0 < x < drawing.width and 0 < y < drawing.height for (x, y), *_ in texts)
    return [shape.text for shape in texts]


@pytest.mark.parametrize(
    ("changes", "tag", "count"),
    [
        ({}, "+2", 3),
        ({"slack": 1}, "late", 3),
        ({"walls": [(1, 4)]}, "dead", 2),
        ({"emitters": [(1, 2), (1, 6)]}, "idle", 1),
    ],
)
def test_the_picture_prices_each_other_pulse(changes, tag, count):
    assert words_of(replace(CORRIDOR, **changes)).count(tag) == count + 1  # in the legend


def test_the_picture_follows_each_chamber_to_its_win():
    for chamber in [replace(CORRIDOR, rings=[(1, 2)]), *fair_chambers()[::3]]:
        assert "won" in words_of(chamber)

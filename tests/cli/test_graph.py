from xml.etree import ElementTree

import networkx as nx

from tests.nucleus.chambers import CORRIDOR, HUGE
from tests.samples import BOX, CHAMBER


def test_the_counts_are_those_of_the_file(cli, pack, tmp_path):
    ran = cli("graph", pack(CHAMBER), "--json", "-o", tmp_path / "states.graphml")
    [facts], graph = ran.objects, nx.read_graphml(tmp_path / "states.graphml")
    assert (ran.status, facts["par"], facts["shortest_plans"]) == (0, 5, 1)
    assert (facts["states"], facts["edges"]) == (len(graph), graph.number_of_edges())
    assert facts["dead_states"] == sum(dead for _, dead in graph.nodes(data="dead"))


def test_pictures(cli, pack, tmp_path):
    assert "states          5" in cli("graph", pack(CORRIDOR), "-o", tmp_path / "a.svg").out
    assert "after 3 pulses" in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    cli("graph", pack(CORRIDOR), "-o", tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_refusals(cli, pack, tmp_path):
    assert cli("graph", pack(BOX)).status == 2
    assert cli("graph", pack(CHAMBER), "-o", tmp_path / "a.dot").status == 2


def test_a_graph_too_large_is_unknown_and_writes_nothing(cli, pack, tmp_path):
    ran = cli("graph", pack(HUGE), "--json", "--memory-limit", 0.005, "-o", tmp_path / "a.graphml")
    assert (ran.status, ran.objects[0]["verdict"]) == (3, "unknown")
    assert [path.name for path in tmp_path.iterdir()] == ["pack.jsonl"]

"""A chamber's reachable states as a networkx graph, and as GraphML."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import networkx as nx

from boxsolve.core.cells import cell_names
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.players import DEAD
from boxsolve.core.terminal import harmless
from boxsolve.nucleus.graph.states import StateSpace
from boxsolve.nucleus.puzzle import State

# What networkx holds for one edge, with its share of the nodes.
_EDGE_BYTES = 800
_ATTRIBUTES = {
    "graph": {
        "name": "string",
        "id": "string",
        "variant": "string",
        "par": "long",
        "budget": "long",
        "slack": "long",
    },
    "node": {
        "label": "string",
        "depth": "long",
        "distance_to_win": "long",
        "looks": "long",
        "won": "boolean",
        "dead": "boolean",
        "on_shortest_plan": "boolean",
    },
    "edge": {"emitter": "string", "on_shortest_plan": "boolean"},
}

_Facts = dict[str, Any]


def as_networkx(space: StateSpace, progress: Progress = no_progress) -> "nx.MultiDiGraph[Any]":
    """A node for each state, as a tuple of cells, and an edge for each pulse, keyed by letter."""
    space.allowance.require(space.edge_count * _EDGE_BYTES)
    graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph()
    graph.graph.update(_graph_facts(space))
    # For `draw`. In `graph.graph` it would stop networkx from writing the graph to a file.
    vars(graph)["chamber"] = space.chamber
    nodes = []
    for state, facts in _nodes(space):
        nodes.append(state)
        graph.add_node(state, **facts)
    for before, after, facts in _edges(space, progress):
        graph.add_edge(nodes[before], nodes[after], facts["emitter"], **facts)
    return graph


def write_graphml(space: StateSpace, path: Path, progress: Progress = no_progress) -> None:
    """Write the whole graph for Gephi, yEd or networkx.

    It goes out line by line. networkx's writer holds it all in memory, cannot be stopped at a time
    limit, and spells booleans as Python does.
    """
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, kinds in _ATTRIBUTES.items():
            for name, kind in kinds.items():
                about = f'for="{owner}" attr.name="{name}" attr.type="{kind}"'
                file.write(f'<key id="{owner}.{name}" {about}/>\n')
        file.write(f'<graph edgedefault="directed">{_data("graph", _graph_facts(space))}\n')
        ids = []
        for _, facts in _nodes(space):
            ids.append(facts["label"].replace(" ", "-"))
            file.write(f'<node id="{ids[-1]}">{_data("node", facts)}</node>\n')
        for before, after, facts in _edges(space, progress):
            ends = f'source="{ids[before]}" target="{ids[after]}"'
            edge = f"{ids[before]}.{facts['emitter']}"
            file.write(f'<edge id="{edge}" {ends}>{_data("edge", facts)}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def _graph_facts(space: StateSpace) -> _Facts:
    chamber, result = space.chamber, space.result
    facts = {
        "name": chamber.name,
        "id": chamber.id,
        "variant": chamber.rules.variant,
        "par": result.par,
        "budget": result.budget,
        "slack": chamber.budget(0),
    }
    return {key: value for key, value in facts.items() if value is not None}


def _nodes(space: StateSpace) -> Iterator[tuple[State, _Facts]]:
    columns = space.depth, space.to_win, space.looks, space.on_shortest_plan
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for number, (depth, to_win, looks, shortest) in enumerate(rows):
        space.allowance.check()
        state = space.state(number)
        facts = {
            "label": cell_names(state),
            "depth": depth,
            "distance_to_win": to_win,
            "looks": looks,
            "won": to_win == 0,
            "dead": to_win == DEAD,
            "on_shortest_plan": shortest,
        }
        yield state, facts


def _edges(space: StateSpace, progress: Progress) -> Iterator[tuple[int, int, _Facts]]:
    to_win, shortest = space.to_win.tolist(), space.on_shortest_plan.tolist()
    for number, left in enumerate(to_win):
        space.allowance.check()
        progress(number, len(to_win))
        if left == 0:
            continue
        for letter, after in zip(space.chamber.letters, space.after[number].tolist(), strict=True):
            best = shortest[number] and to_win[after] == left - 1
            yield number, after, {"emitter": letter, "on_shortest_plan": best}


def _data(owner: str, facts: _Facts) -> str:
    return "".join([f'<data key="{owner}.{name}">{_text(facts[name])}</data>' for name in facts])


def _text(value: str | int) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    # XML can hold neither control characters nor these two.
    return escape(harmless(value), {"\ufffe": r"\ufffe", "\uffff": r"\uffff"})

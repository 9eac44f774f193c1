"""A chamber's reachable states as a networkx graph, and as GraphML."""

from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from boxsolve.core.cells import cell_names
from boxsolve.core.limits import Allowance, Progress, no_progress
from boxsolve.core.terminal import harmless
from boxsolve.nucleus.states import DEAD, StateSpace

# What networkx holds for one edge, with its share of the nodes; and with the XML made from it.
_EDGE_BYTES, _GRAPHML_EDGE_BYTES = 800, 2500


def summary(space: StateSpace) -> dict[str, object]:
    """The verdict and the graph's counts, as `--json` prints them."""
    result = space.judged()
    return {
        "verdict": result.verdict.value,
        "states": len(space),
        "edges": edge_count(space),
        "won_states": int(np.count_nonzero(space.to_win == 0)),
        "dead_states": int(np.count_nonzero(space.to_win == DEAD)),
        "max_depth": int(space.depth[-1]),
        "par": result.par,
        "budget": result.budget,
        "shortest_plans": result.shortest_plans,
    }


def edge_count(space: StateSpace) -> int:
    """One for each emitter in each state short of a win, even where it moves nothing."""
    return int(np.count_nonzero(space.to_win)) * len(space.chamber.emitters)


def as_networkx(
    space: StateSpace,
    allowance: Allowance,
    progress: Progress = no_progress,
    *,
    plain: bool = False,
) -> "nx.MultiDiGraph[Any]":
    """A node for each state and an edge for each pulse.

    A node is a tuple of cells and an edge's key its letter. With `plain`, they are what GraphML
    asks for: text with no space, and a key that no other edge has.
    """
    allowance.require(edge_count(space) * (_GRAPHML_EDGE_BYTES if plain else _EDGE_BYTES))
    chamber, result = space.chamber, space.judged()
    facts = {"name": chamber.name, "id": chamber.id, "par": result.par, "budget": result.budget}
    graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph()
    graph.graph.update({key: value for key, value in facts.items() if value is not None})
    depth, to_win = space.depth.tolist(), space.to_win.tolist()
    shortest = space.on_shortest_plan.tolist()
    nodes: list[object] = []
    for number in range(len(space)):
        allowance.check()
        state = space.state(number)
        label = cell_names(state)
        nodes.append(label.replace(" ", "-") if plain else state)
        graph.add_node(
            nodes[-1],
            label=label,
            depth=depth[number],
            distance_to_win=to_win[number],
            won=to_win[number] == 0,
            dead=to_win[number] == DEAD,
            on_shortest_plan=shortest[number],
        )
    for number, node in enumerate(nodes):
        allowance.check()
        progress(number, len(nodes))
        if to_win[number] == 0:
            continue
        for letter, after in zip(chamber.letters, space.after[number].tolist(), strict=True):
            best = shortest[number] and to_win[after] == to_win[number] - 1
            key = f"{node}.{letter}" if plain else letter
            graph.add_edge(node, nodes[after], key, emitter=letter, on_shortest_plan=best)
    return graph


def write_graphml(
    space: StateSpace, path: Path, allowance: Allowance, progress: Progress = no_progress
) -> None:
    """Write the whole graph for Gephi, yEd or networkx."""
    graph = as_networkx(space, allowance, progress, plain=True)
    if "name" in graph.graph:
        # XML can hold neither control characters nor these two.
        name = harmless(graph.graph["name"])
        graph.graph["name"] = name.replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
    nx.write_graphml(graph, path)

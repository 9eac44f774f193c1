"""`graph`, which maps a chamber's states, and `graph_difficulty`, which scores any such map."""

import math
from collections.abc import Hashable
from contextlib import nullcontext
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.files import replacing
from boxsolve.core.limits import Allowance, Progress, no_progress
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.validation import whole_number
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.nucleus.puzzle import Chamber

if TYPE_CHECKING:
    import networkx as nx

    from boxsolve.nucleus.graph.states import StateSpace

_USUAL_SLACK = 4
# Each step doubles a move's appeal, and a float holds the ratio of no more than twice this many.
_MOST_STEPS_A_MOVE = 500


def graph(
    chamber: Chamber, *, progress: Progress = no_progress, **options: Unpack[Options]
) -> "nx.MultiDiGraph[Any]":
    """The states that a chamber can reach, with an edge for each pulse, keyed by its letter.

    A node is the tuple of the particles' cells, so the start is `chamber.start`. Raises
    `LimitReached` where the graph is too large for the time or memory allowed.

    >>> corridor = Chamber(
    ...     rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")]
    ... )
    >>> graph(corridor).nodes[corridor.start]["distance_to_win"]
    3
    """
    from boxsolve.nucleus.graph.network import as_networkx

    return as_networkx(state_space(chamber, None, progress, **options), progress)


def state_space(
    puzzle: Puzzle, path: Path | None, progress: Progress, **options: Unpack[Options]
) -> "StateSpace":
    """`graph` as arrays, which `path` gets whole as GraphML, or as a picture of the best plans."""
    if not isinstance(puzzle, Chamber):
        given = require_puzzle(puzzle).summary
        raise InvalidInput(f"only a Nucleus chamber has a state graph; for {given}, try `explain`")
    if path and path.suffix.lower() not in (".graphml", ".svg", ".png"):
        raise InvalidInput("a graph is written as .graphml, .svg or .png", str(path))

    from boxsolve.nucleus.graph.states import explore

    with replacing(path) if path else nullcontext() as scratch:
        space = explore(puzzle, settings_from(options).allowance(), progress)
        _ = space.result  # it may reach a limit too, and then no file is to be written
        if scratch and scratch.suffix.lower() == ".graphml":
            from boxsolve.nucleus.graph.network import write_graphml

            write_graphml(space, scratch, progress)
        elif scratch:
            from boxsolve.nucleus.graph.picture import write_picture

            write_picture(space, scratch)
    return space


def graph_difficulty(graph: "nx.DiGraph[Any]", start: Hashable) -> float:
    """The score that `grade` gives a chamber, for any puzzle whose states form a networkx digraph.

    Each edge is a move. Each node has `won`, and `looks`: how many steps from a win it seems at
    a glance. The player has the graph's `slack` moves over par, or else 4. The score is infinite
    where no win can be reached.

    >>> import networkx as nx
    >>> corridor = nx.path_graph(4).to_directed()
    >>> for state, facts in corridor.nodes.items():
    ...     facts.update(won=state == 3, looks=3 - state)
    >>> graph_difficulty(corridor, 0)
    1.57
    """
    import networkx as nx
    import numpy as np

    from boxsolve.core import players

    if not isinstance(graph, nx.DiGraph):
        raise InvalidInput(f"expected a networkx DiGraph or MultiDiGraph, not {quoted(graph)}")
    if start not in graph:
        raise InvalidInput(f"the start, {quoted(start)}, is not a node of the graph")
    slack = whole_number(graph.graph.get("slack", _USUAL_SLACK), "the graph's slack")
    for state, facts in graph.nodes.items():
        won, seems = facts.get("won"), facts.get("looks")
        if won not in (True, False) or not isinstance(seems, Real) or not math.isfinite(seems):
            raise InvalidInput(
                f"each node needs won, which is True or False, and looks, which is a number; "
                f"{quoted(state)} has {quoted(won)} and {quoted(seems)}"
            )

    wins = [state for state, facts in graph.nodes.items() if facts["won"]]
    layers = enumerate(nx.bfs_layers(graph.reverse(copy=False), wins))
    to_win = {state: distance for distance, layer in layers for state in layer}
    if not (par := to_win.get(start)):
        return math.inf if par is None else 0.0

    # This may reach states by way of a win. The player never enters them, so they do no harm.
    near = nx.single_source_shortest_path_length(graph, start, par + slack)
    number = {state: place for place, state in enumerate(near)}
    playing = [at for at in near if 0 < to_win.get(at, 0) <= par + slack - near[at]]
    source, target = np.array([(number[a], number[b]) for a, b in graph.edges(playing)]).T
    looks = np.array([graph.nodes[state]["looks"] for state in near], float)
    if np.abs(looks[source] - looks[target]).max() > _MOST_STEPS_A_MOVE:
        raise InvalidInput(f"one move changes looks by over {_MOST_STEPS_A_MOVE}; count in steps")
    distances = np.array([to_win.get(state, players.DEAD) for state in near])
    moves = players.Moves(source, target, distances, par + slack)
    chance = players.win_chance(moves, players.leaning_odds(moves, looks), Allowance(None, None))
    return players.score_of(par, chance) if chance else math.inf

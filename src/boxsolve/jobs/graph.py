"""`graph`."""

from typing import TYPE_CHECKING, Any, Unpack

from boxsolve.core.limits import Progress, no_progress
from boxsolve.jobs.solve import Options, settings_from
from boxsolve.nucleus.graph.files import require_chamber
from boxsolve.nucleus.puzzle import Chamber

if TYPE_CHECKING:
    import networkx as nx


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
    from boxsolve.nucleus.graph.states import explore

    allowance = settings_from(options).allowance()
    return as_networkx(explore(require_chamber(chamber), allowance, progress), progress)

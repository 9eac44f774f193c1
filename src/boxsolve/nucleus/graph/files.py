"""What `graph` accepts, and the files that it writes. Their libraries load only when needed."""

from pathlib import Path
from typing import TYPE_CHECKING

from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Progress
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.nucleus.puzzle import Chamber

if TYPE_CHECKING:
    from boxsolve.nucleus.graph.states import StateSpace


def require_chamber(puzzle: Puzzle) -> Chamber:
    """Refuse a puzzle that has no states."""
    if not isinstance(puzzle, Chamber):
        given = require_puzzle(puzzle).summary
        raise InvalidInput(f"only a Nucleus chamber has a state graph; for {given}, try `explain`")
    return puzzle


def require_graph_path(path: Path) -> None:
    """Refuse a file name that `write_graph` has no format for."""
    if path.suffix.lower() not in (".graphml", ".svg", ".png"):
        raise InvalidInput("a graph is written as .graphml, .svg or .png", str(path))


def write_graph(space: "StateSpace", path: Path, progress: Progress) -> None:
    """Write the whole graph as GraphML, or a picture of the shortest plans."""
    suffix = path.suffix.lower()
    if suffix == ".graphml":
        from boxsolve.nucleus.graph.network import write_graphml

        write_graphml(space, path, progress)
        return
    from boxsolve.drawing.fonts import printable
    from boxsolve.drawing.painting import write_png
    from boxsolve.drawing.svg import as_svg
    from boxsolve.nucleus.graph.picture import graph_picture

    drawing, title = graph_picture(space), f"Shortest plans of {printable(space.chamber.label)}"
    if suffix == ".png":
        write_png(drawing, path, title)
    else:
        path.write_text(as_svg(drawing, title) + "\n", encoding="utf-8")

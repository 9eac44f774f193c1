"""A box and its result, as an experiment records them."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult

VARIATIONS: dict[str, tuple[object, ...]] = {}


def traits(box: Box) -> dict[str, Any]:
    """The size and the atom count."""
    least, most = box.least_atoms, box.most_atoms
    return {
        "size": f"{box.rows}x{box.cols}",
        "atoms": least if least == most else f"{least}-{most}",
    }


def varied(box: Box, changes: Mapping[str, Any]) -> Box:
    """The box itself: the game has no rule options."""
    return box


def findings(result: BoxResult) -> dict[str, object]:
    """How many solutions were found, and whether they are all."""
    return {"solutions": len(result.solutions), "complete": result.complete}


def claim(result: BoxResult) -> tuple[int, int | None, str | None]:
    """Bounds on the number of solutions, and a digest of them where the list is whole."""
    found = len(result.solutions)
    if not result.complete:
        return found, None, None
    return found, found, sha256(repr(result.solutions).encode()).hexdigest()[:16]

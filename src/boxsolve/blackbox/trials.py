"""A box and its result, as an experiment records them."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer, BoxResult
from boxsolve.core.cells import cell_names

_MOST_LISTED = 1000


def traits(box: Box) -> dict[str, Any]:
    """The size and the atom count."""
    least, most = box.least_atoms, box.most_atoms
    return {
        "size": f"{box.rows}x{box.cols}",
        "atoms": least if least == most else f"{least}-{most}",
    }


def findings(result: BoxResult) -> dict[str, object]:
    """How many solutions were found, and whether they are all."""
    return {"solutions": len(result.solutions), "complete": result.complete}


def met_its_bound(findings: Mapping[str, Any], asked: Mapping[str, Any]) -> bool:
    """Whether as many solutions were found as `limit` asks for."""
    return asked["limit"] is not None and findings.get("solutions", 0) >= asked["limit"]


def claim(result: BoxResult, answer: BoxAnswer | None) -> tuple[int, int | None, str, list[str]]:
    """Bounds on the number of solutions, a digest of them where the list is whole, and the list."""
    found, whole = len(result.solutions), result.complete
    digest = sha256(repr(result.solutions).encode()).hexdigest()[:16] if whole else ""
    # Beside a digest, part of a list would pass for all of it.
    listed = () if whole and found > _MOST_LISTED else result.solutions[:_MOST_LISTED]
    return found, found if whole else None, digest, [cell_names(layout) for layout in listed]

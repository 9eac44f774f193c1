"""Boxes as JSON, and answers as players type them."""

import re
from collections.abc import Mapping
from typing import Any

from boxsolve.blackbox.ports import SIDES
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell


def from_json(data: Mapping[str, Any]) -> Box:
    """The box that a JSON object describes."""
    rows, cols, count, name = data["rows"], data["cols"], data.get("atom_count"), data.get("name")
    if "top" not in data:
        return Box.from_atoms(rows, cols, data["atoms"], atom_count=count, name=name)
    top, right, bottom, left = (data[side] for side in SIDES)
    atoms = data.get("atoms")
    return Box(rows, cols, data["atom_count"], top, right, bottom, left, atoms=atoms, name=name)


def to_json(box: Box) -> dict[str, object]:
    """The whole box, with its name and key if it has them."""
    data: dict[str, object] = {"game": box.game}
    if box.name is not None:
        data["name"] = box.name
    count = box.atom_count if isinstance(box.atom_count, int) else list(box.atom_count)
    data |= {"rows": box.rows, "cols": box.cols, "atom_count": count}
    data |= {side: list(getattr(box, side)) for side in SIDES}
    if box.atoms is not None:
        data["atoms"] = [list(cell) for cell in box.atoms]
    return data


def read_answer(box: Box, text: str) -> list[Cell]:
    """The cells of an answer such as "r1c1 r2c4"."""
    return [(int(row), int(col)) for row, col in re.findall(r"r(\d+)c(\d+)", text)]

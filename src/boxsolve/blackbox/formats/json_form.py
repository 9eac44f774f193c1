"""Boxes as JSON, and answers as players type them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from boxsolve.blackbox.formats.atom_counts import missing_count, parse_count
from boxsolve.blackbox.formats.port_results import box_as_typed, split_side
from boxsolve.blackbox.ports import SIDES, BoxRules
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import listed
from boxsolve.reading.fields import (
    KnownKeys,
    as_cells,
    as_name,
    as_number,
    bare_answer,
    cells_in,
    required,
)
from boxsolve.reading.forms import unheeded
from boxsolve.reading.tokens import Warn

OWN_KEYS = frozenset({"atom_count", "atoms", *SIDES})
_REQUIRED = frozenset({"rows", "cols", "atom_count", *SIDES})
_CLEAN = _REQUIRED | {"game", "name", "atoms"}
_KEYS = KnownKeys(sorted(_CLEAN), synonyms={"balls": "atoms"})


def from_json(data: Mapping[str, Any], atoms: str | None = None, warn: Warn = unheeded) -> Box:
    """The box that a JSON object describes. `atoms` stands in for a missing count."""
    if "rules" in data:
        bare = {key: value for key, value in data.items() if key != "rules"}
        return under(from_json(bare, atoms, warn), BoxRules(**data["rules"]), "top" not in data)
    extra = {}
    if not data.keys() <= _CLEAN:
        data, extra = _KEYS.tidied(data), _KEYS.extra(data)
    if data.keys() >= _REQUIRED:
        try:
            return _box(data, extra)
        except InvalidInput:
            pass  # a clean pack never gets here, so only other files pay for tolerance
    return _as_typed(_KEYS.tidied(data), extra, atoms, warn)


def under(box: Box, rules: BoxRules, from_atoms: bool) -> Box:
    """The box under these rules, with its table worked out again if its atoms gave it."""
    if from_atoms and box.atoms is not None:
        kept: dict[str, Any] = {"atom_count": box.atom_count, "name": box.name, "extra": box.extra}
        return Box.from_atoms(box.rows, box.cols, box.atoms, rules=rules, **kept)
    return replace(box, rules=rules)


def _box(data: Mapping[str, Any], extra: dict[str, Any]) -> Box:
    sides = data["top"], data["right"], data["bottom"], data["left"]
    shape = data["rows"], data["cols"], data["atom_count"]
    return Box(*shape, *sides, atoms=data.get("atoms"), name=data.get("name"), extra=extra)


def _as_typed(data: dict[str, Any], extra: dict[str, Any], atoms: str | None, warn: Warn) -> Box:
    required(data, "rows", "cols")
    rows, cols = as_number(data["rows"]), as_number(data["cols"])
    count, key = _count_and_key(data)
    name = as_name(data.get("name"))
    if data.keys().isdisjoint(SIDES):
        if key is None and count is not None and not extra:  # an extra field may hold results
            return Box.from_table(rows, cols, count, {}, name=name)
        if key is None:
            raise InvalidInput("a box needs top, right, bottom and left, or a list of its atoms")
        return Box.from_atoms(rows, cols, key, atom_count=count, name=name, extra=extra)
    required(data, *SIDES)
    typed = {
        side: split_side(data[side], length)
        if isinstance(data[side], str)
        else listed(data[side], side)
        for side, length in zip(SIDES, (cols, rows, cols, rows), strict=True)
    }
    if count is None:
        count = missing_count(atoms, key, warn)
    shape = {"rows": rows, "cols": cols, "atom_count": count}
    return box_as_typed(typed, warn, **shape, atoms=key, name=name, extra=extra)


def _count_and_key(data: Mapping[str, Any]) -> tuple[Any, Any]:
    """`atoms` is the key, but people write the count there too, as they do in the text form."""
    count, key = parse_count(data.get("atom_count")), as_cells(data.get("atoms"))
    if isinstance(key, list) and len(key) == 2 and all(type(end) is int for end in key):
        raise InvalidInput(
            f'"atoms": {quoted(key)} could be one cell or a range of counts; '
            f'write "atoms": [{quoted(key)}] or "atom_count": {quoted(key)}'
        )
    if key is None or isinstance(key, list | tuple):
        return count, key
    if count not in (None, parse_count(key)):
        raise InvalidInput(f"atom_count is {quoted(count)}, but atoms is {quoted(key)}")
    return parse_count(key), None


def to_json(box: Box) -> dict[str, object]:
    """The whole box, with its name and key if it has them."""
    data: dict[str, object] = {"game": box.game}
    if box.name is not None:
        data["name"] = box.name
    count = box.atom_count if isinstance(box.atom_count, int) else list(box.atom_count)
    data |= {"rows": box.rows, "cols": box.cols, "atom_count": count}
    data |= {side: list(getattr(box, side)) for side in SIDES}
    if box.rules.reflection_first:
        data["rules"] = {"reflection_first": True}
    if box.atoms is not None:
        data["atoms"] = [list(cell) for cell in box.atoms]
    return _KEYS.joined(data, box.extra)


def read_answer(box: Box, text: str) -> list[Cell]:
    """The cells of an answer such as "r1c1 r2c4" or "(1, 1), (2, 4)"."""
    answer = bare_answer(text)
    cells = [] if answer.lower() == "none" else cells_in(answer)
    if cells is None:
        raise InvalidInput(
            f"cannot read {quoted(text, 80)}; list cells by row and column, as in "
            "'r1c1 r2c4' or '1,1 2,4'",
            "the answer",
        )
    return cells

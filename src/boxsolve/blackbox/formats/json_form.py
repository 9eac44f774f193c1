"""Boxes as JSON, and answers as players type them. A text is read into these same keys."""

import re
from collections.abc import Mapping
from typing import Any

from boxsolve.blackbox.formats.port_results import box_as_typed, split_side
from boxsolve.blackbox.ports import SIDES, BoxRules
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import grid_cells, listed
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed, Warn, unheeded
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import (
    Keys,
    Topic,
    as_cells,
    as_name,
    as_number,
    bare_answer,
    cells_in,
    claim,
    required,
)

ATOM = "atoms?|balls?|marbles?"
NUMBER_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
SPAN = (
    rf"(?:between (?=\w+ and )|from )?(?:[0-9]{{1,9}}(?:\.0)?|{NUMBER_WORDS})"
    rf"(?: ?(?:-|\.\.\.?|to|and|or) ?(?:[0-9]{{1,9}}|{NUMBER_WORDS}))?"
)
"""A pattern for a count or a range of counts."""

TOPICS = (
    Topic(
        r"reflect(?:ion|ed)?s?|hits?|rules?|variants?",
        '"rules": {"reflection_first": true}',
        "`reflection_first: yes`",
    ),
    Topic(
        "rays?|ports?|detours?|unfired", '"top": ["H", 1, null]', "`top: H 1 ?` or `top 4 -> hit`"
    ),
    Topic(ATOM, '"atom_count": [3, 5] or "atoms": [[1, 2]]', "`atoms: 3-5` or `key: r1c2 r3c4`"),
)
_CLAIMS = ("key", "solution", "answer")
_REQUIRED = frozenset({"rows", "cols", "atom_count", *SIDES})
_CLEAN = _REQUIRED | {"game", "name", "atoms"}
_KEYS = Keys(
    [*sorted(_CLEAN), *_CLAIMS, "rules", "extra"], {"balls": "atoms"}, ["reflection_first"], TOPICS
)


def from_json(
    data: Mapping[str, Any], assumed: Assumed = NOTHING_ASSUMED, warn: Warn = unheeded
) -> Box:
    """The box that a JSON object describes."""
    if _REQUIRED <= data.keys() <= _CLEAN and not assumed.reflection_first:
        try:
            shape = data["rows"], data["cols"], data["atom_count"]
            sides = data["top"], data["right"], data["bottom"], data["left"]
            return Box(*shape, *sides, atoms=data.get("atoms"), name=data.get("name"))
        except InvalidInput:
            pass  # a clean pack never gets here, so only other files pay for tolerance
    ours, extra = _KEYS.parted(data)
    required(ours, "rows", "cols")
    rows, cols = as_number(ours["rows"]), as_number(ours["cols"])
    rules = rules_under(assumed, _KEYS.rules(ours).get("reflection_first"))
    _KEYS.require_unburied(extra, rules)
    count, atoms = _count_and_atoms(ours)
    claimed = claim(ours, _CLAIMS, _key, extra, warn)
    if None not in (atoms, claimed) and _key(atoms) != claimed:
        raise InvalidInput("the key is given twice, and the two lists of atoms differ; keep one")
    atoms = claimed if atoms is None else atoms
    own = {
        "name": as_name(ours.get("name")),
        "extra": extra | ours.get("extra", {}),
        "rules": rules,
    }
    if ours.keys().isdisjoint(SIDES):
        if atoms is not None:
            return Box.from_atoms(rows, cols, atoms, atom_count=count, **own)
        if count is None or extra:  # an extra field may hold results
            raise InvalidInput("a box needs top, right, bottom and left, or a list of its atoms")
        return Box.from_table(rows, cols, count, {}, **own)
    required(ours, *SIDES)
    typed = {
        side: split_side(marks, length) if isinstance(marks, str) else listed(marks, side)
        for side, length in zip(SIDES, (cols, rows, cols, rows), strict=True)
        for marks in [ours[side]]
    }
    if count is None and assumed.atoms is not None:
        count = parse_count(assumed.atoms)
    elif count is None and atoms is None:
        raise InvalidInput(
            "the atom count is missing; give it with --atoms, or add `atoms: 3` to a text or "
            '"atom_count": 3 to JSON (a comment is not read)'
        )
    elif count is None:
        count = len(atoms)
        warn(f"no atom count is stated, so it was taken from the key: {count}")
    return box_as_typed(typed, warn, rows=rows, cols=cols, atom_count=count, atoms=atoms, **own)


def rules_under(assumed: Assumed, stated: bool | None) -> BoxRules:
    """The rules of a box that states `reflection_first`, or with None, does not."""
    if assumed.reflection_first and stated is False:
        raise InvalidInput("this box is played without reflection_first, so it cannot be given")
    return BoxRules(reflection_first=stated or assumed.reflection_first)


def parse_count(value: Any) -> Any:
    """A count from 5, "5", "3-6" or "3 to 6 atoms". Other values are left to be refused.

    >>> parse_count("5"), parse_count("three to six atoms"), parse_count(["3", 6.0])
    (5, (3, 6), (3, 6))
    """
    if isinstance(value, list | tuple):
        return tuple(map(as_number, value))
    if not isinstance(value, str):
        return as_number(value)
    text = re.sub(r"^\[ ?(\d+), ?(\d+) ?\]$", r"\1-\2", " ".join(plain(value).lower().split()))
    if re.fullmatch(rf"{SPAN}(?: (?:{ATOM}))?\.?", text):
        names = NUMBER_WORDS.split("|")
        found = re.findall(rf"\b(?:{NUMBER_WORDS})\b|(?<!\d\.)\d+", text)
        least, most = (names.index(n) if n in names else int(n) for n in (found[0], found[-1]))
        # "3 or 5" and "3 and 5" leave out 4, which a range cannot.
        if (
            text.startswith("between")
            or not re.search("and|or", text.replace("four", ""))
            or ("or" in text and most == least + 1)
        ):
            return least if least == most else (least, most)
    raise InvalidInput(
        f"an atom count is a number or a range, as in `atoms: 3-5`, not {quoted(value)}"
    )


def _count_and_atoms(data: Mapping[str, Any]) -> tuple[Any, Any]:
    """`atoms` is the key, but people write the count there too, as they do in a text."""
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


def _key(value: Any) -> list[Cell]:
    if isinstance(value, str):
        text = re.sub(r" (?:#|//).*", "", value).strip()
        value = [] if re.fullmatch("(?i)no,? atoms|none", text) else cells_in(text) or value
    if not isinstance(value, list | tuple):
        raise InvalidInput(f"a key lists cells, as in r1c2 r3c4, not {quoted(value)}")
    return sorted(grid_cells(as_cells(value), "the key", 10**9, 10**9))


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

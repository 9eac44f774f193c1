"""Chambers as text: a grid of walls, rings, emitters and particles, and lines of options."""

import re
from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import InvalidInput
from boxsolve.core.validation import as_truth
from boxsolve.nucleus.formats.json_form import RULES, TOPICS, from_json
from boxsolve.nucleus.puzzle import EMITTER_LETTERS, RULE_OPTIONS, Chamber, unusual
from boxsolve.reading.assumed import Assumed, Warn
from boxsolve.reading.fields import CELL, Keys
from boxsolve.reading.grammar import SETTINGS, SEVERAL, Grammar, Sheet, as_value, heading, number
from boxsolve.reading.grids import EMPTY_MARKS, rectangle, tidied, uneven_gap
from boxsolve.reading.lines import Line

SIGNS = re.compile(r"(?<![\w-])[oOA-L]?[+-]\d|(?<!\S)[#AB+](?!\S)|(?i:emitter|particle)")
"""What shows that a text which cannot be read was meant as a chamber."""

_THING = re.compile(r"[+-]?[0-9]{1,2}(?![0-9])|[+-]|[#oO○A-La-l]")
_UNSPACED = re.compile(r"[+-]?[0-9]|[-+._#oO○A-La-l]")
_LEGEND = (
    "a cell is . (empty), # (wall), o (ring), A to L (emitter), a particle such as -1 or +2, "
    "or several joined, as in +2o"
)


class _Thing(NamedTuple):
    sign: str
    at: Cell
    line: Line

    def fault(self, cause: str) -> InvalidInput:
        return self.line.fault(cause, self.at[1])


def from_text(lines: list[Line], assumed: Assumed, warn: Warn) -> Chamber:
    """The chamber that a text draws."""
    sheet = Sheet(lines, GRAMMAR, warn)
    numbered = any(re.search(r"[+-]\d", line.words) for line in sheet.lines)
    grid = tidied(sheet, sheet.take_grid(), "-+•·" if numbered else "•·")  # - may be a particle
    if not grid:
        raise InvalidInput("no line is a row of the chamber, such as `A . -1 o`")
    rows = rectangle(sheet, grid)
    sheet.check_size(len(rows), len(rows[0].cells))
    things = _things(rows)
    try:
        particles, emitters = _particles(things["particle"], warn), _emitters(things["emitter"])
    except InvalidInput as error:
        if not (gap := uneven_gap(rows)):
            raise
        cause = f"{error.cause}; if line {gap.number} starts another puzzle, note that {SEVERAL}"
        raise InvalidInput(cause, error.place) from None
    board = {
        "rows": len(rows),
        "cols": len(rows[0].cells),
        "walls": [thing.at for thing in things["wall"]],
        "rings": [thing.at for thing in things["ring"]],
        "emitters": emitters,
        "particles": particles,
    }
    return from_json(sheet.finish() | board, assumed, warn)


def to_text(chamber: Chamber) -> str:
    """The whole chamber, with its name and claims if it has them."""
    signs: dict[Cell, str] = defaultdict(str)
    for place, (at, charge) in enumerate(chamber.particles, 1):
        signs[at] += f"{charge}{place}"
    for at, letter in zip(chamber.emitters, chamber.letters, strict=True):
        signs[at] += letter
    for sign, cells in (("o", chamber.rings), ("#", chamber.walls)):
        for at in cells:
            signs[at] += sign
    width = max(map(len, signs.values()))
    # With its size stated, a file that has lost its last rows cannot pass for a smaller chamber.
    size = f"{chamber.rows}x{chamber.cols}"
    settings: dict[str, Any] = {"size": size, "slack": chamber.slack, "par": chamber.par}
    settings |= {"budget": chamber.stated_budget}
    for option in unusual(chamber.rules):
        settings[option] = "yes" if getattr(chamber.rules, option) else "no"
    if chamber.rules.variant is not None:
        settings["variant"] = as_value(chamber.rules.variant)
    # A plan stands under the grid, where people and their scripts look for it.
    plan = [] if chamber.plan is None else [f"plan: {as_value(chamber.plan)}"]
    return "\n".join(
        [
            *heading(chamber),
            *(f"{key}: {value}" for key, value in settings.items() if value is not None),
            *(
                " ".join(
                    signs.get((row, col), ".").ljust(width) for col in range(1, chamber.cols + 1)
                ).rstrip()
                for row in range(1, chamber.rows + 1)
            ),
            *plan,
        ]
    )


def _kind(sign: str) -> str:
    if sign in "oO○":
        return "ring"
    return "wall" if sign == "#" else "emitter" if sign.isalpha() else "particle"


def _signs(token: str) -> list[str] | None:
    """The things that share a cell, or None if the token is no cell."""
    if token in ("", ".", "_"):
        return []
    signs = _THING.findall(token.removeprefix("="))
    whole = "".join(signs) == token.removeprefix("=") != ""
    return signs if whole and len(set(map(_kind, signs))) == len(signs) else None


def _is_cell(token: str) -> bool:
    return _signs(token) is not None


def _spaced_out(lines: list[Line]) -> list[Line]:
    """A grid typed wholly without spaces, split into cells. Nothing can share a cell there."""
    if any(
        len(line.cells) > 1 and line.filled and all(map(_is_cell, line.cells)) for line in lines
    ):
        return lines
    split = {line.number: _UNSPACED.findall(line.words) for line in lines}
    rows = [line for line in lines if line.words and "".join(split[line.number]) == line.words]
    rows = [line for line in rows if not re.search(r"\d{3}", line.words)]  # a year
    if not any(split[line.number].count("-") not in (0, len(line.words)) for line in rows):
        rows = [line for line in rows if line.words.strip("-")]  # only an underline is all dashes
    if all(_is_cell(line.words) for line in rows):
        return lines  # one column
    numbers = {line.number for line in rows}
    return [
        line._replace(cells=tuple(split[line.number]), delimited=False)
        if line.number in numbers
        else line
        for line in lines
    ]


GRAMMAR = Grammar(
    Keys([*SETTINGS, "slack", "par", "budget", "plan"], {"title": "name"}, RULES, TOPICS),
    dict.fromkeys(("slack", "par", "budget"), number)
    | dict.fromkeys(RULE_OPTIONS, partial(as_truth, what="it")),
    _is_cell,
    _spaced_out,
    _LEGEND,
    {
        r"(?i)\b(?:par|slack|budget)\W*(?:of |is )?(\d{1,9})|\b(\d{1,9}) pulses": (
            "`par: 7`, `slack: 2` or `budget: 9`"
        ),
        r"\b(?i:plan|solution|answer|key)\b\W+(?:is\W+)?[A-L]{2,}\b": "`plan: ABBA`",
        r"\b(?:[A-L]|letters) (?:is|are) solid\b": "`emitters_block: yes`",
        rf"(?i)^\W*(?:{CELL})": "the grid",
    },
)


def _things(rows: list[Line]) -> dict[str, list[_Thing]]:
    """What the grid holds, by kind and in reading order."""
    # A lone dash is an empty cell where nothing else is, and otherwise a negative particle.
    tokens = [token for line in rows for token in line.cells]
    dashes_are_empty = "-" in tokens and (EMPTY_MARKS | {""}).isdisjoint(set(tokens) - {"-"})
    things: dict[str, list[_Thing]] = defaultdict(list)
    for row, line in enumerate(rows, 1):
        for col, token in enumerate(line.cells, 1):
            signs = [] if dashes_are_empty and token == "-" else _signs(token) or []
            for sign in signs:
                thing = _Thing(sign, (row, col), line)
                if dashes_are_empty and sign in "+-":
                    raise thing.fault(
                        "the particles have no numbers, so a - could be an empty cell or a "
                        "negative particle; number them, or write . for an empty cell"
                    )
                if "#" in signs and sign != "#":
                    raise thing.fault(f"a {_kind(sign)} is on the wall at {cell_name(thing.at)}")
                things[_kind(sign)].append(thing)
    return things


def _emitters(things: list[_Thing]) -> tuple[Cell, ...]:
    if not things:
        raise InvalidInput("the grid has no emitter, such as A")
    letters = [thing.sign.upper() for thing in things]
    return tuple(thing.at for thing in _in_order(things, letters, EMITTER_LETTERS, "emitter"))


def _particles(things: list[_Thing], warn: Warn) -> list[dict[str, object]]:
    if not things:
        raise InvalidInput("the grid has no particle, such as -1 or +2")
    bare = [thing for thing in things if thing.sign in "+-"]
    if not bare:
        numbers = [str(abs(int(thing.sign))) for thing in things]
        things = _in_order(things, numbers, list(map(str, range(1, len(things) + 1))), "particle")
    elif len(bare) < len(things):
        also = "an empty cell or " if bare[0].sign == "-" else ""
        raise bare[0].fault(
            f"{bare[0].sign} could be {also}a particle with any place in the list; "
            "number every particle or none, and write . for an empty cell"
        )
    elif len(things) > 1:
        warn(
            "the particles have no numbers, so they move in reading order; "
            "another order can change par"
        )
    return [{"at": thing.at, "charge": "-" if thing.sign[0] == "-" else "+"} for thing in things]


def _in_order(
    things: list[_Thing], labels: list[str], sequence: str | list[str], kind: str
) -> list[_Thing]:
    """Things by their labels, which must run from the first with no gap and no repeat."""
    by_label: dict[str, _Thing] = {}
    for label, thing in zip(labels, things, strict=True):
        if (first := by_label.setdefault(label, thing)) is not thing:
            raise thing.fault(f"{kind} {label} is already at {cell_name(first.at)}")
    wanted = sequence[: len(things)]
    for label in wanted:
        if label not in by_label:
            raise InvalidInput(
                f"{kind} {label} is missing: the grid has {', '.join(sorted(labels)[:12])}"
            )
    return [by_label[label] for label in wanted]

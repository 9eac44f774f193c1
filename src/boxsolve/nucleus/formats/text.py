"""Chambers as text: a grid of walls, rings, emitters and particles, and lines of options."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import as_truth
from boxsolve.nucleus.formats.json_form import OPTION_SIGNS, OPTIONS
from boxsolve.nucleus.puzzle import DEFAULT_RULES, EMITTER_LETTERS, Chamber, Particle, Rules
from boxsolve.reading.fields import KnownKeys
from boxsolve.reading.grids import EMPTY_MARKS, rectangle, take_grid
from boxsolve.reading.settings import SHARED_SETTINGS, PuzzleLines, heading, number_of
from boxsolve.reading.tokens import Line, Warn, unreadable_cell

TERMS = "emitter|particle|wall|obstacle|ring|pulse|move|budget|slack|par|charge|edge|cell|tie|rule"

_KEYS = KnownKeys(
    [*SHARED_SETTINGS, "slack", "par", "plan", "budget", "variant", *OPTIONS],
    synonyms={"title": "name"},
    mistaken=OPTION_SIGNS,
)
_THING = re.compile(r"[+-]?[0-9]{1,2}(?:\.00?)?(?![0-9])|[+-]|[#oO○A-La-l]")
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


def resemblance(lines: list[Line]) -> int:
    """How many signs of a chamber a text shows."""
    cells = [cell.upper() for line in _spaced_out(lines) for cell in line.cells]
    particles = sum(bool(re.fullmatch(r"\w?[+-]\d[A-Z]{0,2}", cell)) for cell in cells)
    particles += sum(line.cells[1:].count("+") for line in _spaced_out(lines))  # not a bullet
    emitters = sum(cells.count(letter) == 1 for letter in "ABCD")
    return 2 * particles + min(cells.count("#"), 3) + emitters


def is_clue(line: Line) -> bool:
    """No: a chamber is its grid."""
    return False


def from_text(lines: list[Line], atoms: str | None, warn: Warn) -> Chamber:
    """The chamber that a text draws."""
    sheet = PuzzleLines(lines, _KEYS, _is_cell, warn)
    slack, par = sheet.take("slack", number_of), sheet.take("par", number_of)
    plan, budget = sheet.take("plan", lambda s: s.value), sheet.take("budget", number_of)
    options: dict[str, Any] = {
        key: sheet.take(key, lambda s: as_truth(s.value, s.key)) for key in OPTIONS
    }
    options["variant"] = sheet.take("variant", lambda s: s.value)
    sheet.lines = _spaced_out(sheet.lines)
    numbered = any(re.search(r"[+-]\d", line.words) for line in sheet.lines)
    grid = take_grid(sheet) if numbered else take_grid(sheet, bullets="*•·")  # - is a particle
    _refuse_options_in_prose(sheet.lines)
    if not grid:
        raise InvalidInput("no line is a row of the chamber, such as `A . -1 o`")
    rows = rectangle(sheet, grid)
    sheet.check_size(len(rows), len(rows[0].cells))
    things = _things(rows)
    return Chamber(
        rows=len(rows),
        cols=len(rows[0].cells),
        walls=tuple(thing.at for thing in things["wall"]),
        rings=tuple(thing.at for thing in things["ring"]),
        particles=_particles(things["particle"], warn),
        emitters=_emitters(things["emitter"]),
        rules=Rules(**{key: value for key, value in options.items() if value is not None}),
        slack=slack,
        par=par,
        plan=plan,
        stated_budget=budget,
        name=sheet.name,
        extra=sheet.finish(TERMS),
    )


def to_text(chamber: Chamber) -> str:
    """The whole chamber, with its name and claimed par if it has them."""
    signs: dict[Cell, str] = defaultdict(str)
    for number, (at, charge) in enumerate(chamber.particles, 1):
        signs[at] += f"{charge}{number}"
    for at, letter in zip(chamber.emitters, chamber.letters, strict=True):
        signs[at] += letter
    for sign, cells in (("o", chamber.rings), ("#", chamber.walls)):
        for at in cells:
            signs[at] += sign
    width = max(map(len, signs.values()))
    # With its size stated, a file that has lost its last rows cannot pass for a smaller chamber.
    size = f"{chamber.rows}x{chamber.cols}"
    settings: dict[str, Any] = {"size": size, "slack": chamber.slack, "par": chamber.par}
    settings |= {"budget": chamber.stated_budget, "variant": chamber.rules.variant}
    for option in OPTIONS:
        if (value := getattr(chamber.rules, option)) != getattr(DEFAULT_RULES, option):
            settings[option] = "yes" if value else "no"
    # A plan is a line of its own under the grid, where people and their scripts look for it.
    plan = [f"plan: {chamber.plan}"] if chamber.plan else []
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
    if all(_is_cell(line.words) for line in rows):
        return lines  # one column
    if not any(split[line.number].count("-") not in (0, len(line.words)) for line in rows):
        rows = [line for line in rows if line.words.strip("-")]  # only an underline is all dashes
    numbers = {line.number for line in rows}
    return [
        line._replace(cells=tuple(split[line.number]), delimited=False)
        if line.number in numbers
        else line
        for line in lines
    ]


def _refuse_options_in_prose(prose: list[Line]) -> None:
    signs = {**OPTION_SIGNS, r"slack\W*(?:of |is )?\d": "slack"}
    for line in prose:
        for pattern, option in signs.items():
            if re.search(pattern, line.words[:500], re.IGNORECASE):
                example = "2" if option == "slack" else "yes"
                raise line.fault(
                    f"{quoted(line.words)} may set an option; "
                    f"write it on a line of its own, as in `{option}: {example}`, or remove it"
                )


def _things(rows: list[Line]) -> dict[str, list[_Thing]]:
    """What the grid holds, by kind and in reading order."""
    # A lone dash is an empty cell where nothing else is, and otherwise a negative particle.
    tokens = [token for line in rows for token in line.cells]
    dashes_are_empty = "-" in tokens and (EMPTY_MARKS | {""}).isdisjoint(set(tokens) - {"-"})
    things: dict[str, list[_Thing]] = defaultdict(list)
    for row, line in enumerate(rows, 1):
        for col, token in enumerate(line.cells, 1):
            signs = [] if dashes_are_empty and token == "-" else _signs(token)
            if signs is None:
                raise unreadable_cell(line, col, token, _LEGEND)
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


def _particles(things: list[_Thing], warn: Warn) -> tuple[Particle, ...]:
    if not things:
        raise InvalidInput("the grid has no particle, such as -1 or +2")
    bare = [thing for thing in things if thing.sign in "+-"]
    if not bare:
        numbers = [str(abs(int(float(thing.sign)))) for thing in things]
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
    return tuple(Particle(thing.at, "-" if thing.sign[0] == "-" else "+") for thing in things)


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

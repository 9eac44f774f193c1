"""Chambers as JSON, and plans as players type them."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any, Literal

import msgspec

from boxsolve.core.cells import Cell
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import listed
from boxsolve.nucleus.puzzle import (
    DEFAULT_RULES,
    EMITTER_LETTERS,
    MAX_PARTICLES,
    MAX_SIDE,
    RULE_OPTIONS,
    Chamber,
    Particle,
    Rules,
    typed_chamber,
)
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed, Warn, unheeded
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import (
    Keys,
    Topic,
    as_cell,
    as_cells,
    as_name,
    as_number,
    bare_answer,
    claim,
    required,
)
from boxsolve.reading.grammar import number

RULES = (*RULE_OPTIONS, "variant")
TOPICS = (
    Topic("emitters?", '"rules": {"emitters_block": true}', "`emitters_block: yes`"),
    Topic("vacated?", '"rules": {"vacated_cells_free": false}', "`vacated_cells_free: no`"),
    Topic("slack|budget|par|pulses?|moves", '"slack": 2 or "par": 7', "`slack: 2` or `par: 7`"),
    Topic("walls?|obstacles?|blocks", '"walls": [[1, 2]]', "# in the grid"),
    Topic(
        "rings?|particles?|charges?|ties?|rules?|variants?|options?",
        '"rules": {"variant": "rings-hold"}',
        "the grid, or `variant: rings-hold`",
    ),
)
_PLANS = ("plan", "solution", "answer", "key")
_CELLS = ("walls", "emitters", "rings")
_PLAIN = ("game", "name", "rows", "cols", "particles", "rules", "slack", "par", "budget", "extra")
_KEYS = Keys([*_PLAIN, *_CELLS, *_PLANS], rules=RULES, topics=TOPICS)
_PARTICLE_KEYS = Keys(("at", "charge"))
_CHARGES = {"negative": "-", "minus": "-", -1: "-", "positive": "+", "plus": "+", 1: "+"}

_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SIDE)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class _CleanParticle(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    at: Cell
    charge: Literal["-", "+"]


class _Clean(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """A chamber as `generate` writes one under the usual rules."""

    game: Literal["nucleus"]
    rows: _Side
    cols: _Side
    walls: tuple[Cell, ...]
    emitters: tuple[Cell, ...]
    rings: tuple[Cell, ...]
    particles: Annotated[list[_CleanParticle], msgspec.Meta(min_length=1, max_length=MAX_PARTICLES)]
    name: str | None = None
    slack: _Count | None = None
    par: _Count | None = None


_decode = msgspec.json.Decoder(_Clean).decode
_as_particle = partial(tuple.__new__, Particle)


def from_clean_line(text: str, assumed: Assumed) -> Chamber | None:
    """The chamber of a line that needs no tolerance. For any other, `from_json` must be asked."""
    try:
        _, rows, cols, walls, emitters, rings, given, name, slack, par = msgspec.structs.astuple(
            _decode(text)
        )
        # The decoder would let a repeated key pass, which shows as one colon too many.
        keys = 10 - (name, slack, par).count(None) + 2 * len(given)
        if text.count(":") != keys or assumed.variant is not None:
            return None
        fields = {
            "rows": rows,
            "cols": cols,
            "walls": walls,
            "emitters": emitters,
            "rings": rings,
            "particles": tuple([_as_particle((each.at, each.charge)) for each in given]),
            "rules": DEFAULT_RULES,
            "slack": slack,
            "par": par,
            "plan": None,
            "stated_budget": None,
            "name": name,
            "extra": {},
        }
        return typed_chamber(fields, tuple([each.at for each in given]))
    except (msgspec.DecodeError, ValueError):
        return None


def from_json(
    data: Mapping[str, Any], assumed: Assumed = NOTHING_ASSUMED, warn: Warn = unheeded
) -> Chamber:
    """The chamber that a JSON object describes. A text is read into these same keys."""
    ours, extra = _KEYS.parted(data)
    required(ours, "rows", "cols", "emitters", "rings", "particles")
    stated = _KEYS.rules(ours)
    if (
        assumed.variant is not None
        and stated.setdefault("variant", assumed.variant) != assumed.variant
    ):
        both = f"{quoted(stated['variant'])}, so {quoted(assumed.variant)}"
        raise InvalidInput(f"this chamber is played under the variant {both} cannot be given")
    rules = Rules(**stated) if stated else DEFAULT_RULES
    _KEYS.require_unburied(extra, rules)
    particles = listed(ours["particles"], "particles")
    read = [_particle(each, place) for place, each in enumerate(particles, 1)]
    for key in ("order", "number", "index"):
        places = [as_number(each.get(key)) for each in particles]
        if all(type(place) is int for place in places) and places != sorted(places):
            raise InvalidInput(
                f"particles move in list order, and their {key!r} gives another; "
                "sort the list, or remove that key"
            )
    return Chamber(
        **{key: as_number(ours.get(key)) for key in ("rows", "cols", "slack", "par")},
        **{key: as_cells(ours.get(key, ())) for key in _CELLS},
        particles=tuple(read),
        rules=rules,
        plan=claim(ours, _PLANS, partial(_plan, ours["emitters"]), extra, warn),
        stated_budget=claim(ours, ["budget"], lambda v: number(str(as_number(v))), extra, warn),
        name=as_name(ours.get("name")),
        extra=extra | ours.get("extra", {}),
    )


def _plan(emitters: object, value: Any) -> str:
    """A claimed plan. In capitals it may name an emitter that there is not, and so be false."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = " ".join(value)
    text = re.sub(r" (?:#|//).*", "", value) if isinstance(value, str) else "?"
    small = EMITTER_LETTERS[: len(listed(emitters, "emitters"))].lower()
    if not set(letters := _letters(text)) <= set(EMITTER_LETTERS + small):
        raise InvalidInput(f"a plan is emitters' letters, as in ABBA, not {quoted(value)}")
    return letters.upper()


def _letters(text: str) -> str:
    return re.sub(r"""(?i)\b(?:then|and)\b|[\s,;.>→⇒/|()\[\]'"`-]""", "", bare_answer(text))


def _particle(value: Any, place: int) -> Any:
    try:
        if not isinstance(value, Mapping):
            raise InvalidInput(f'expected {{"at": [1, 2], "charge": "-"}}, not {quoted(value)}')
        data = _PARTICLE_KEYS.parted(value)[0]
        required(data, "at", "charge")
    except InvalidInput as error:
        raise error.within(f"particle {place}") from None
    charge = as_number(data["charge"])
    if isinstance(charge, str):
        charge = plain(charge).strip().lower()
    if type(charge) in (str, int):
        charge = _CHARGES.get(charge, charge)
    return as_cell(data["at"]), charge


def to_json(chamber: Chamber) -> dict[str, object]:
    """The whole chamber, with its name and claims if it has them."""
    rules = {key: value for key, value in asdict(chamber.rules).items() if value is not None}
    data = {
        "game": chamber.game,
        "name": chamber.name,
        "rows": chamber.rows,
        "cols": chamber.cols,
        "walls": [list(cell) for cell in chamber.walls],
        "emitters": [list(cell) for cell in chamber.emitters],
        "rings": [list(cell) for cell in chamber.rings],
        "particles": [{"at": list(at), "charge": charge} for at, charge in chamber.particles],
        "rules": None if chamber.rules == DEFAULT_RULES else rules,
        "slack": chamber.slack,
        "par": chamber.par,
        "plan": chamber.plan,
        "budget": chamber.stated_budget,
    }
    ours = {key: value for key, value in data.items() if value is not None}
    return _KEYS.joined(ours, chamber.extra)


def read_answer(chamber: Chamber, text: str) -> str:
    """The plan in a text such as "DDDCB", "d, d, d, c, b" or "D → D → D → C → B"."""
    plan = _letters(text).upper()
    for pulse, letter in enumerate(plan, 1):
        if letter not in chamber.letters:
            raise InvalidInput(
                f"unknown emitter {quoted(letter)} at pulse {pulse}; "
                f"write one letter for each pulse, from {', '.join(chamber.letters)}",
                "the answer",
            )
    return plan

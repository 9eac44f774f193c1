"""Chambers as JSON, and plans as players type them."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.validation import as_truth, listed
from boxsolve.nucleus.puzzle import DEFAULT_RULES, RULE_OPTIONS, Chamber, Rules
from boxsolve.reading.decoding import plain
from boxsolve.reading.fields import (
    KnownKeys,
    as_cell,
    as_cells,
    as_name,
    as_number,
    bare_answer,
    required,
)
from boxsolve.reading.forms import unheeded
from boxsolve.reading.tokens import Warn

OPTIONS = tuple(RULE_OPTIONS)
OPTION_SIGNS = {option.sign: name for name, option in RULE_OPTIONS.items()}
"""A rule option that went unread would change the verdict, so anything like one is refused."""

OWN_KEYS = frozenset({"walls", "emitters", "rings", "particles"})
_CLEAN = OWN_KEYS | {"game", "name", "rows", "cols", "rules", "slack", "par", "plan", "budget"}
_KEYS = KnownKeys(
    sorted({*_CLEAN, *OPTIONS}),
    mistaken={**OPTION_SIGNS, "^(?:rule)?options?$": "rules", "^(?:obstacles|blocks)$": "walls"},
)
_OPTION_KEYS = KnownKeys(OPTIONS)
_PARTICLE_KEYS = KnownKeys(("at", "charge"))
_ORDER_KEYS = ("order", "number", "index")
_CHARGES = {"negative": "-", "minus": "-", -1: "-", "positive": "+", "plus": "+", 1: "+"}


def from_json(data: Mapping[str, Any], atoms: str | None = None, warn: Warn = unheeded) -> Chamber:
    """The chamber that a JSON object describes."""
    if data.keys() <= _CLEAN:
        return _from_our_keys(data, {})
    ours = _KEYS.tidied(data)
    chamber = _from_our_keys(ours, _KEYS.extra(data))
    for key, value in data.items():
        if isinstance(value, dict | list) and not _KEYS.exact(key):
            _refuse_buried_options(key, value, chamber.rules)
            if "walls" not in ours and _lists_cells(value):
                warn(f'there is no "walls", and the cells under {quoted(key)} were not read')
    return chamber


def _refuse_buried_options(key: str, value: Any, rules: Rules) -> None:
    """An option under a key of the user's own is not read, so it must agree with those that are."""
    unread = [value]
    while unread:
        if isinstance(inner := unread.pop(), dict):
            unread += inner.values()
            for option in OPTIONS:
                if _differs(inner.get(option), getattr(rules, option)):
                    raise InvalidInput(
                        f"{option} is set in {quoted(key)}, where it has no effect; "
                        'move it to the puzzle\'s "rules"'
                    )


def _differs(value: Any, truth: bool) -> bool:
    try:
        return value is not None and as_truth(value, "an option") != truth
    except InvalidInput:
        return False  # the user's own data, and no setting


def _lists_cells(value: Any) -> bool:
    cell = value[0] if value and isinstance(value, list) else None
    return isinstance(cell, list) and list(map(type, cell)) == [int, int]


def _from_our_keys(data: Mapping[str, Any], extra: dict[str, Any]) -> Chamber:
    try:
        given = data["particles"]
        if sum(map(len, given)) == 2 * len(given):
            return _chamber(data, [(each["at"], each["charge"]) for each in given], extra)
    except (InvalidInput, LookupError, TypeError):
        pass  # a clean pack never gets here, so only other files pay for tolerance
    tidy = _KEYS.tidied(data)
    required(tidy, "rows", "cols", "emitters", "rings", "particles")
    tidy |= {key: as_number(tidy[key]) for key in ("rows", "cols", "slack", "par") if key in tidy}
    tidy |= {key: as_cells(tidy[key]) for key in ("walls", "emitters", "rings") if key in tidy}
    tidy["name"] = as_name(tidy.get("name"))
    particles = listed(tidy["particles"], "particles")
    read = [_particle(each, number) for number, each in enumerate(particles, 1)]
    for key in _ORDER_KEYS:
        places = [as_number(each.get(key)) for each in particles]
        if all(type(place) is int for place in places) and places != sorted(places):
            raise InvalidInput(
                f"particles move in list order, and their {key!r} gives another; "
                "sort the list, or remove that key"
            )
    return _chamber(tidy, read, extra)


def _chamber(data: Mapping[str, Any], particles: Any, extra: dict[str, Any]) -> Chamber:
    usual = "rules" not in data and data.keys().isdisjoint(OPTIONS)
    return Chamber(
        rows=data["rows"],
        cols=data["cols"],
        walls=data.get("walls", ()),
        emitters=data["emitters"],
        rings=data["rings"],
        particles=particles,
        rules=DEFAULT_RULES if usual else _rules(data),
        slack=data.get("slack"),
        par=data.get("par"),
        plan=data.get("plan"),
        stated_budget=data.get("budget"),
        name=data.get("name"),
        extra=extra,
    )


def _rules(data: Mapping[str, Any]) -> Rules:
    """The options under `rules`, and any that stand beside it."""
    given = data.get("rules", {})
    if not isinstance(given, Mapping):
        raise InvalidInput(f'rules is like {{"emitters_block": true}}, not {quoted(given)}')
    options: dict[str, Any] = {}
    for key, value in [*given.items(), *((key, data[key]) for key in OPTIONS if key in data)]:
        if key == "variant":
            options[key] = value
            continue
        option = _OPTION_KEYS.exact(key)
        if option is None:
            raise not_one_of("rule option", key, OPTIONS)
        truth = value if type(value) is bool else as_truth(value, option)
        if options.setdefault(option, truth) != truth:
            raise InvalidInput(f"{option} is given twice, as true and as false")
    return Rules(**options)


def _particle(value: Any, number: int) -> tuple[Any, Any]:
    try:
        if not isinstance(value, Mapping):
            raise InvalidInput(f'expected {{"at": [1, 2], "charge": "-"}}, not {quoted(value)}')
        data = _PARTICLE_KEYS.tidied(value)
        required(data, "at", "charge")
    except InvalidInput as error:
        raise error.within(f"particle {number}") from None
    charge = as_number(data["charge"])
    if isinstance(charge, str):
        charge = plain(charge).strip().lower()
    if type(charge) in (str, int):
        charge = _CHARGES.get(charge, charge)
    return as_cell(data["at"]), charge


def to_json(chamber: Chamber) -> dict[str, object]:
    """The whole chamber, with its name and claimed par if it has them."""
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
    plan = re.sub(r"""(?i)\b(?:then|and)\b|[\s,;.>→⇒/|()\[\]'"`-]""", "", bare_answer(text)).upper()
    for number, letter in enumerate(plan, 1):
        if letter not in chamber.letters:
            raise InvalidInput(
                f"unknown emitter {quoted(letter)} at pulse {number}; "
                f"write one letter for each pulse, from {', '.join(chamber.letters)}",
                "the answer",
            )
    return plan

"""Chambers as JSON, and plans as players type them."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from boxsolve.core.errors import not_one_of
from boxsolve.nucleus.puzzle import DEFAULT_RULES, Chamber, Particle, Rules


def from_json(data: Mapping[str, Any]) -> Chamber:
    """The chamber that a JSON object describes."""
    return Chamber(
        rows=data["rows"],
        cols=data["cols"],
        walls=data.get("walls", ()),
        emitters=data["emitters"],
        rings=data["rings"],
        particles=tuple([Particle(each["at"], each["charge"]) for each in data["particles"]]),
        rules=Rules(**data["rules"]) if "rules" in data else DEFAULT_RULES,
        slack=data.get("slack"),
        par=data.get("par"),
        name=data.get("name"),
    )


def to_json(chamber: Chamber) -> dict[str, object]:
    """The whole chamber, with its name and claimed par if it has them."""
    data = {
        "game": chamber.game,
        "name": chamber.name,
        "rows": chamber.rows,
        "cols": chamber.cols,
        "walls": [list(cell) for cell in chamber.walls],
        "emitters": [list(cell) for cell in chamber.emitters],
        "rings": [list(cell) for cell in chamber.rings],
        "particles": [{"at": list(at), "charge": charge} for at, charge in chamber.particles],
        "rules": None if chamber.rules == DEFAULT_RULES else asdict(chamber.rules),
        "slack": chamber.slack,
        "par": chamber.par,
    }
    return {key: value for key, value in data.items() if value is not None}


def read_answer(chamber: Chamber, text: str) -> str:
    """The plan in a text such as "DDDCB"."""
    plan = "".join(text.split()).upper()
    for letter in plan:
        if letter not in chamber.letters:
            raise not_one_of("emitter", letter, chamber.letters)
    return plan

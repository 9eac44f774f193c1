"""The boards of an experiment: drawn from its seed, or read back from its store."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Any

from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.shapes import NARROWING, Shape
from boxsolve.core.trials import variations
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named, shape_of
from boxsolve.jobs.save import dumps
from boxsolve.jobs.solve import solve_with

Traits = tuple[tuple[str, object], ...]


def stored_puzzle(text: str) -> Puzzle:
    """The puzzle of a store's `puzzle_json`."""
    data = json.loads(text)
    return game_named(data["game"]).json_form.from_json(data)


def random_boards(
    seed: int, source: Mapping[str, Any], number: int, allowance: Allowance | None = None
) -> Iterator[Puzzle]:
    """Endless boards for one place in a sample, from the definition of its source.

    Each place has a stream of its own, so no board depends on the sample's size, on the rest of the
    sweep or on which worker draws it.
    """
    game = source["game"]
    shape, name = _shape(
        game, tuple((source["shape"] | narrowing(game, source.get("asked", {}))).items())
    )
    rng = Random(f"{seed} {game} {name} {number}")
    while True:
        yield game_named(game).shapes.random_puzzle(shape, rng, allowance)


def narrowing(game: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of some shape options that pick among the boards of a shape, as `par` does."""
    return {key: value for key, value in options.items() if key in NARROWING}


@lru_cache(maxsize=4096)
def _shape(game: str, traits: Traits) -> tuple[Shape, str]:
    """A shape, and a name that leaves out its rule options: they get the same boards."""
    varying = variations(game)
    name = " ".join(f"{key}={value}" for key, value in sorted(traits) if key not in varying)
    return shape_of(game, dict(traits)), name


def first_fit(boards: Iterator[Puzzle], settings: Settings) -> tuple[Puzzle, int]:
    """The first board that is fit to publish, and how many were drawn to reach it."""
    allowance = settings.allowance()
    for draws, puzzle in enumerate(boards, 1):
        result = solve_with(puzzle, "auto", settings)
        if result.verdict.fit:
            return puzzle, draws
        if result.verdict is Verdict.DISAGREEMENT:
            raise Disagreement(f"while drawing a fit board, {result.notes[0]}: {dumps(puzzle)}")
        # Skipping an undecided board would make the sample depend on the machine's speed.
        if result.verdict is Verdict.UNKNOWN or allowance.seconds_left <= 0:
            break
    raise LimitReached("no fit board was found within the limits")

"""The boards of an experiment: drawing them, describing them, and trying them under other rules."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.shapes import NARROWING, Shape, not_for_game
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named, shape_of
from boxsolve.jobs.load import from_json
from boxsolve.jobs.save import dumps
from boxsolve.jobs.solve import solve_with
from boxsolve.lab.configurations import STANDARD, VARIATIONS, VARIATIONS_OF
from boxsolve.nucleus.puzzle import Chamber


def traits(puzzle: Puzzle) -> dict[str, Any]:
    """The shape options that describe a puzzle. A stored source is recognised by these."""
    size = f"{puzzle.rows}x{puzzle.cols}"
    if isinstance(puzzle, Box):
        least, most = puzzle.least_atoms, puzzle.most_atoms
        rule = {"reflection_first": True} if puzzle.rules.reflection_first else {}
        return {"size": size, "atoms": least if least == most else f"{least}-{most}", **rule}
    assert isinstance(puzzle, Chamber)
    return {
        "size": size,
        "particles": len(puzzle.particles),
        "emitters": len(puzzle.emitters),
        "walls": len(puzzle.walls),
        **{rule: value for rule, value in vars(puzzle.rules).items() if value is not None},
    }


def varied(puzzle: Puzzle, changes: Mapping[str, Any]) -> Puzzle:
    """The same board under some of `VARIATIONS`."""
    for key in changes.keys() - VARIATIONS_OF[puzzle.game].keys():
        raise not_for_game(key, puzzle.game)
    if isinstance(puzzle, Box):
        return _varied_box(puzzle, changes)
    assert isinstance(puzzle, Chamber)
    options: Any = {key: None if value == STANDARD else value for key, value in changes.items()}
    step = -1 if options.pop("particle_order", None) == "reversed" else 1
    rules, particles = replace(puzzle.rules, **options), puzzle.particles[::step]
    if (rules, particles) == (puzzle.rules, puzzle.particles):
        return puzzle
    return replace(puzzle.without_key(), rules=rules, particles=particles)


def _varied_box(box: Box, changes: Mapping[str, Any]) -> Box:
    """A box's rays are fired again at its key. Without a right key, it keeps its table."""
    if (rules := replace(box.rules, **changes)) == box.rules:
        return box
    if box.atoms is not None:
        before = Box.from_atoms(box.rows, box.cols, box.atoms, rules=box.rules)
        if box.table.items() <= before.table.items():
            after = Box.from_atoms(
                box.rows, box.cols, box.atoms, atom_count=box.atom_count, rules=rules, name=box.name
            )
            return after.with_ports(box.table)
    return replace(box, rules=rules)


def stored_puzzle(text: str) -> Puzzle:
    """The puzzle of a store's `puzzle_json`."""
    return from_json(json.loads(text))


def random_boards(
    seed: int, source: Mapping[str, Any], number: int, allowance: Allowance | None = None
) -> Iterator[Puzzle]:
    """Endless boards for one place in a sample, from the definition of its source.

    Each place has a stream of its own, so no board depends on the sample's size, on the rest of the
    sweep or on which worker draws it.
    """
    game, asked = source["game"], source.get("asked", {})
    narrowing = {key: value for key, value in asked.items() if key in NARROWING}
    shape, name = _shape(game, tuple((source["shape"] | narrowing).items()))
    rng = Random(f"{seed} {game} {name} {number}")
    while True:
        yield game_named(game).shapes.random_puzzle(shape, rng, allowance)


@lru_cache(maxsize=4096)
def _shape(game: str, options: tuple[tuple[str, object], ...]) -> tuple[Shape, str]:
    """A shape, and a name that leaves out its rules: they get the same boards."""
    name = " ".join(f"{key}={value}" for key, value in sorted(options) if key not in VARIATIONS)
    return shape_of(game, dict(options)), name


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

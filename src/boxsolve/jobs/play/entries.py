"""What the page is told of each game's puzzles."""

from collections.abc import Collection
from inspect import getdoc, isfunction
from typing import Any, NamedTuple

from boxsolve.blackbox import shapes as box_shapes
from boxsolve.blackbox.formats import json_form as box_json
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.public_fields import for_players
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.solve import solve
from boxsolve.nucleus import shapes as chamber_shapes
from boxsolve.nucleus.formats import json_form as chamber_json
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.nucleus.variants import variant_named

Entry = dict[str, Any]
"""One puzzle's `id`, the `size` that it is listed under, the `puzzle` as JSON, and its `answer`."""

_MOST_TWINS = 5000


class Preset(NamedTuple):
    """One of the sizes that `boxsolve play GAME` offers."""

    preset: str
    name: str
    """What its puzzles are called, before their numbers."""
    recipe: dict[str, int] | None = None
    """What the page needs to make more of them itself, if it can."""


def presets_of(game: str) -> list[Preset]:
    """A game's presets, smallest first."""
    if game == Box.game:
        # "Classic5 1" would read as one number.
        names = {"classic5": "Five-atom"}
        return [Preset(each, names.get(each, each.capitalize())) for each in box_shapes.PRESETS]
    counts = ("rows", "cols", "particles", "emitters", "walls")
    return [
        Preset(
            each,
            each.capitalize(),
            {"least_par": LEAST_FAIR_PAR, **{count: getattr(shape, count) for count in counts}},
        )
        for each, shape in chamber_shapes.PRESETS.items()
    ]


def entry_of(
    result: Result, classic: bool, fields: Collection[str], settings: Settings
) -> Entry | None:
    """The entry of a puzzle that has been solved, or None if it cannot be played."""
    if isinstance(result, BoxResult):
        answer = _classic_answer(result, settings) if classic else _box_answer(result)
        data = box_json.to_json(for_players(result.puzzle, fields))
    else:
        assert isinstance(result, ChamberResult)
        answer, data = (
            _chamber_answer(result),
            chamber_json.to_json(for_players(result.puzzle, fields)),
        )
    if answer is None:
        return None
    return {
        "id": result.puzzle.id,
        "size": size_of(result.puzzle),
        "puzzle": data,
        "answer": answer,
    }


def size_of(puzzle: Puzzle) -> str:
    """Such as "8×8, 5 atoms", "Small, 5×5" whatever the walls, or "9×9, 4 particles"."""
    if not isinstance(puzzle, Chamber):
        return puzzle.summary.removeprefix("Black Box ").replace("x", "×", 1)
    grid = f"{puzzle.rows}×{puzzle.cols}"
    counts = puzzle.rows, puzzle.cols, len(puzzle.particles), len(puzzle.emitters)
    for name, shape in chamber_shapes.PRESETS.items():
        if counts == (shape.rows, shape.cols, shape.particles, shape.emitters):
            return f"{name.capitalize()}, {grid}"
    return f"{grid}, {counted(len(puzzle.particles), 'particle')}"


def _chamber_answer(result: ChamberResult) -> dict[str, object] | None:
    """A shortest plan and the budget. A variant is Python, so the page gets a table of its aims."""
    if not result.verdict.fit:
        return None
    chamber = result.puzzle
    answer: dict[str, object] = {"plan": result.plan, "budget": result.budget}
    if (aims := chamber.variant_aims) is not None:
        rows, cols = range(1, chamber.rows + 1), range(1, chamber.cols + 1)
        answer["aims"] = {
            charge: [
                [[aims[(row, col), charge, emitter] for col in cols] for row in rows]
                for emitter in chamber.emitters
            ]
            for charge in "-+"
        }
        name, aim = chamber.rules.variant, variant_named(chamber.rules.variant)
        told = getdoc(aim) if isfunction(aim) else None
        rule = (told or "").partition("\n\n")[0].replace("\n", " ")
        answer["variant_note"] = f"Particles move by the variant {name}. {rule}".strip()
    return answer


def _box_answer(result: BoxResult) -> dict[str, object] | None:
    return {"atoms": result.solutions[0]} if result.verdict.fit else None


def _classic_answer(result: BoxResult, settings: Settings) -> dict[str, object] | None:
    """The atoms, their `twins` that no ray tells from them, and par with the rays that make it."""
    box = result.puzzle
    if box.rules.reflection_first:
        raise InvalidInput("the classic game has no par under reflection_first", box.label)
    if (atoms := _hidden(result)) is None:
        return None

    from boxsolve.blackbox.probe.play import play

    whole = Box.from_atoms(box.rows, box.cols, atoms, atom_count=box.atom_count).without_key()
    twins = [] if result.verdict.fit else [it for it in _layouts(whole, settings) if it != atoms]
    try:
        game = play(whole, by="points", seed=0, allowance=settings.allowance())
    except LimitReached as limit:
        raise LimitReached(f"par was not found: {limit}") from None
    return {
        "atoms": atoms,
        "twins": twins,
        "classic": True,
        "par": game.points,
        "fired": game.fired,
    }


def _layouts(box: Box, settings: Settings) -> tuple[Layout, ...]:
    seconds, gigabytes = settings.time_limit, settings.memory_limit
    found = solve(box, limit=_MOST_TWINS + 1, time_limit=seconds, memory_limit=gigabytes)
    if not found.complete:
        raise LimitReached("its right layouts are too many to list, and a guess is scored by them")
    return found.solutions


def _hidden(result: BoxResult) -> Layout | None:
    """Atoms that decide every ray. The classic game needs no more, as it accepts their twins."""
    box = result.puzzle
    if result.verdict is Verdict.AMBIGUOUS and box.atoms is not None:
        return box.atoms
    whole = result.verdict is Verdict.AMBIGUOUS and None not in box.marks.values()
    return result.solutions[0] if result.verdict.fit or whole else None

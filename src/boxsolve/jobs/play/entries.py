"""What the page is told of each game's puzzles."""

from typing import Any, NamedTuple

from boxsolve.blackbox import shapes as box_shapes
from boxsolve.blackbox.formats import json_form as box_json
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus import shapes as chamber_shapes
from boxsolve.nucleus.formats import json_form as chamber_json
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.results import ChamberResult

Entry = dict[str, Any]
"""One puzzle's `id`, the `size` that it is listed under, the `puzzle` as JSON, and its `answer`."""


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


def entry_of(result: Result, classic: bool, settings: Settings) -> Entry | None:
    """The entry of a puzzle that has been solved, or None if it cannot be played."""
    if isinstance(result, BoxResult):
        answer = _classic_answer(result, settings) if classic else _box_answer(result)
        data = box_json.to_json(result.puzzle)
    else:
        assert isinstance(result, ChamberResult)
        answer, data = _chamber_answer(result), chamber_json.to_json(result.puzzle)
    if answer is None:
        return None
    return {
        "id": result.puzzle.id,
        "size": size_of(result.puzzle),
        "puzzle": data,
        "answer": answer,
    }


def size_of(puzzle: Box | Chamber) -> str:
    """Such as "8×8, 5 atoms", "Small, 5×5" whatever the walls, or "9×9, 4 particles"."""
    if isinstance(puzzle, Box):
        return puzzle.summary.removeprefix("Black Box ").replace("x", "×", 1)
    grid = f"{puzzle.rows}×{puzzle.cols}"
    counts = puzzle.rows, puzzle.cols, len(puzzle.particles), len(puzzle.emitters)
    for name, shape in chamber_shapes.PRESETS.items():
        if counts == (shape.rows, shape.cols, shape.particles, shape.emitters):
            return f"{name.capitalize()}, {grid}"
    return f"{grid}, {counted(len(puzzle.particles), 'particle')}"


def _chamber_answer(result: ChamberResult) -> dict[str, object] | None:
    return {"plan": result.plan, "budget": result.budget} if result.verdict.fit else None


def _box_answer(result: BoxResult) -> dict[str, object] | None:
    return {"atoms": result.solutions[0]} if result.verdict.fit else None


def _classic_answer(result: BoxResult, settings: Settings) -> dict[str, object] | None:
    """The atoms, the classic game's par, and the rays that make it."""
    if (atoms := _hidden(result)) is None:
        return None

    from boxsolve.blackbox.probe.play import play

    box = result.puzzle
    whole = Box.from_atoms(box.rows, box.cols, atoms, atom_count=box.atom_count, rules=box.rules)
    game = play(whole.without_key(), by="points", seed=0, allowance=settings.allowance())
    return {"atoms": atoms, "classic": True, "par": game.points, "fired": game.fired}


def _hidden(result: BoxResult) -> Layout | None:
    """Atoms that decide every ray. The classic game needs no more, as it accepts their twins."""
    box = result.puzzle
    if result.verdict is Verdict.AMBIGUOUS and box.atoms is not None:
        return box.atoms
    whole = result.verdict is Verdict.AMBIGUOUS and None not in box.marks.values()
    return result.solutions[0] if result.verdict.fit or whole else None

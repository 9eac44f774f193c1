"""A box for other programs: with its answer, as a formula, or as a Tatham ID."""

from dataclasses import replace

from boxsolve.blackbox.formats.tatham import to_id
from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.models.lean import encode
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import cell_name, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.formats.tokens import Warn
from boxsolve.workflows.exporting import ExportOptions, Question, solved


def answered(box: Box, settings: Settings, warn: Warn) -> tuple[Box, dict[str, str]]:
    """The box with its own key, or if it has none, with a solution."""
    if box.atoms is not None:
        if not fits(box, box.atoms):
            warn("the key is written as it was given, but it is wrong")
        return box, {}
    solutions = solved(box, settings).solutions
    if not solutions:
        warn("the box is impossible, so it is written without a key")
        return box, {}
    if len(solutions) > 1:
        warn("the box is ambiguous, and its key is only one of its solutions")
    return replace(box, atoms=solutions[0]), {}


def question(box: Box, request: ExportOptions, warn: Warn) -> Question:
    """The formula of the box's solutions, or with `rival`, of all but one."""
    if request.horizon is not None:
        raise InvalidInput("a box's formula has no time axis, so it takes no --horizon")
    settings = request.settings
    encoded = encode(box.without_key(), settings.encoding, settings.allowance())
    comments = ["Satisfiable exactly when some layout gives the table."]
    if request.rival:
        layout = _a_solution(box, settings, warn, "for --rival to exclude")
        encoded.formula.add(*encoded.excluding(layout))
        comments = [
            "Unsatisfiable exactly when the excluded solution is the only one.",
            f"excluded: {cell_names(layout) or 'no atoms'}",
        ]
    comments.append("atom_r2c4 is true when an atom is in row 2, column 4. Only these variables")
    comments.append("tell one solution from another.")
    names = {variable: f"atom_{cell_name(cell)}" for cell, variable in encoded.atom.items()}
    return Question(encoded.formula, comments, names)


def _tatham(box: Box, settings: Settings, warn: Warn) -> list[str]:
    layout = _a_solution(box, settings, warn, "for a Tatham ID to hide")
    if None in box.marks.values():
        warn("a Tatham ID cannot keep ports unfired, so its player can see the whole table")
    return [to_id(box, layout) + "\n"]


OWN_FORMATS = {"tatham": _tatham}


def _a_solution(box: Box, settings: Settings, warn: Warn, purpose: str) -> Layout:
    if box.atoms is not None:
        if fits(box, box.atoms):
            return box.atoms
        warn("the key is wrong, and was not used")
    solutions: tuple[Layout, ...] = solved(box, settings).solutions
    if not solutions:
        raise InvalidInput(f"the box is impossible, so there is no solution {purpose}")
    return solutions[0]

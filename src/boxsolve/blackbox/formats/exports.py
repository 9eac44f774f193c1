"""A box for other programs: with its answer, as a formula, or as a Tatham ID."""

from dataclasses import replace

from boxsolve.blackbox.formats import minizinc
from boxsolve.blackbox.formats.tatham import to_id
from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import cell_name, cell_names
from boxsolve.core.errors import InvalidInput
from boxsolve.solvers.encodings import encoding_named
from boxsolve.workflows.export_formats import Question, common_formats
from boxsolve.workflows.exporting import Conversion, File, Format


def _answered(box: Box, job: Conversion) -> Box:
    """The box with its own key, or if it has none, with a solution."""
    if box.atoms is not None:
        if not fits(box, box.atoms):
            job.warn("the key is written as it was given, but it is wrong")
        return box
    solutions = job.solved(box).solutions
    if not solutions:
        job.warn("the box is impossible, so it is written without a key")
        return box
    if len(solutions) > 1:
        job.warn("the box is ambiguous, and its key is only one of its solutions")
    return replace(box, atoms=solutions[0])


def _asked(box: Box, job: Conversion) -> tuple[list[str], list[Layout]]:
    """What a model of the box shows, and the solution that it leaves out for `rival`."""
    if job.options.horizon is not None:
        raise InvalidInput("a box's formula has no time axis, so it takes no --horizon")
    if not job.options.rival:
        return ["Satisfiable exactly when some layout gives the table."], []
    layout = _a_solution(box, job, "for --rival to exclude")
    meaning = "Unsatisfiable exactly when the excluded solution is the only one."
    return [meaning, f"excluded: {cell_names(layout) or 'no atoms'}"], [layout]


def _minizinc_data(box: Box, job: Conversion) -> tuple[list[str], dict[str, object]]:
    comments, excluded = _asked(box, job)
    return comments, minizinc.data(box, excluded)


def _question(box: Box, job: Conversion) -> Question:
    """The formula of the box's solutions, or with `rival`, of all but one."""
    comments, excluded = _asked(box, job)
    encoding = encoding_named(box.game, job.options.settings.encoding)
    encoded = encoding.encode(box.without_key(), job.allowance)
    for layout in excluded:
        encoded.formula.add(*encoded.excluding(layout))
    comments.append("atom_r2c4 is true when an atom is in row 2, column 4. Only these variables")
    comments.append("tell one solution from another.")
    names = {variable: f"atom_{cell_name(cell)}" for cell, variable in encoded.atom.items()}
    return Question(encoded.formula, comments, names)


def _tatham(box: Box, job: Conversion) -> list[File]:
    layout = _a_solution(box, job, "for a Tatham ID to hide")
    if None in box.marks.values():
        job.warn("a Tatham ID cannot keep ports unfired, so its player can see the whole table")
    return [File(to_id(box, layout) + "\n")]


def _a_solution(box: Box, job: Conversion, purpose: str) -> Layout:
    if box.atoms is not None:
        if fits(box, box.atoms):
            return box.atoms
        job.warn("the key is wrong, and was not used")
    solutions: tuple[Layout, ...] = job.solved(box).solutions
    if not solutions:
        raise InvalidInput(f"the box is impossible, so there is no solution {purpose}")
    return solutions[0]


FORMATS = {
    **common_formats(_answered, _question, _minizinc_data),
    "tatham": Format(_tatham, options=("solution",), separator="", keeps=("answers",)),
}

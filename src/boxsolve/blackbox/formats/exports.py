"""A box for other programs: with its answer, as a formula, or as a Tatham ID."""

from dataclasses import replace

from boxsolve.blackbox.formats.tatham import to_id
from boxsolve.blackbox.judge import fits, solve_or_raise
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, Outcome, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import cell_name, cell_names
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.exporting import Conversion, File
from boxsolve.solvers.formula_files import Question, vouched


def answered(box: Box, job: Conversion) -> Box:
    """The box with its own key, or if it has none, with a solution."""
    if box.atoms is not None:
        if not fits(box, box.atoms):
            job.warn("the key is written as it was given, but it is wrong")
        return box
    solutions = job.solved(solve_or_raise, box).solutions
    if not solutions:
        job.warn("the box is impossible, so it is written without a key")
        return box
    if len(solutions) > 1:
        job.warn("the box is ambiguous, and its key is only one of its solutions")
    return replace(box, atoms=solutions[0])


def minizinc_data(box: Box, job: Conversion) -> tuple[list[str], dict[str, object]]:
    """Comments, and the parameters of `minizinc.mzn`."""
    meaning, excluded = _asked(box, job)
    return [meaning, *_naming(excluded)], _parameters(box, excluded)


def question(box: Box, job: Conversion) -> Question:
    """The formula of the box's solutions, or with `rival`, of all but one."""
    encoding = ENCODINGS.named(job.settings.encoding)
    if job.rival and encoding.keeps == "one":
        raise InvalidInput(
            f"the encoding {quoted(encoding.name)} may rule out solutions, "
            "so --rival could not show that there is no other"
        )
    meaning, excluded = _asked(box, job)
    encoded = encoding.encode(box.without_key(), job.allowance)
    for layout in excluded:
        encoded.formula.add(*encoded.excluding(layout))
    comments = [
        *vouched(encoding, [meaning]),
        *_naming(excluded),
        "atom_r2c4 is true when an atom is in row 2, column 4. Only these variables",
        "tell one solution from another.",
    ]
    names = {variable: f"atom_{cell_name(cell)}" for cell, variable in encoded.atom.items()}
    return Question(encoded.formula, comments, names, shown=list(names))


def tatham_id(box: Box, job: Conversion) -> list[File]:
    """The box for Simon Tatham's program, whose IDs hold the atoms."""
    if box.rules.reflection_first:
        raise InvalidInput("a Tatham ID cannot carry the rule reflection_first")
    layout = _a_solution(box, job, "for a Tatham ID to hide")
    if None in box.marks.values():
        job.warn("a Tatham ID cannot keep ports unfired, so its player can see the whole table")
    return [File(to_id(box, layout) + "\n")]


def _asked(box: Box, job: Conversion) -> tuple[str, list[Layout]]:
    """What a model of the box shows, and the solution that it leaves out for `rival`."""
    if job.horizon is not None:
        raise InvalidInput("a box's formula has no time axis, so it takes no --horizon")
    if not job.rival:
        return "Satisfiable exactly when some layout gives the table.", []
    layout = _a_solution(box, job, "for --rival to exclude")
    return "Unsatisfiable exactly when the excluded solution is the only one.", [layout]


def _naming(excluded: list[Layout]) -> list[str]:
    return [f"excluded: {cell_names(layout) or 'no atoms'}" for layout in excluded]


def _a_solution(box: Box, job: Conversion, purpose: str) -> Layout:
    if box.atoms is not None:
        if fits(box, box.atoms):
            return box.atoms
        job.warn("the key is wrong, and was not used")
    solutions = job.solved(solve_or_raise, box).solutions
    if not solutions:
        raise InvalidInput(f"the box is impossible, so there is no solution {purpose}")
    return solutions[0]


def _parameters(box: Box, excluded: list[Layout]) -> dict[str, object]:
    """The model's parameters."""
    ports = list(port_cells(box.rows, box.cols))
    code: dict[Outcome | None, object] = {None: "UNFIRED", HIT: "HIT"}
    code |= {port: number for number, port in enumerate(ports, 1)}
    outcomes = {port: box.table.get(port) for port in ports}
    return {
        "rows": box.rows,
        "cols": box.cols,
        "least_atoms": box.least_atoms,
        "most_atoms": box.most_atoms,
        "reflection_first": box.rules.reflection_first,
        "result": [code[port if seen == REFLECTION else seen] for port, seen in outcomes.items()],
        "excluded": [{(row - 1) * box.cols + col for row, col in each} for each in excluded],
    }

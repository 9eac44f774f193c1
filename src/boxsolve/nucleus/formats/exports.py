"""A chamber for other programs: with its answer, as a formula, or as a planning task."""

from dataclasses import replace
from pathlib import Path

from boxsolve.core.cells import cell_name
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.nucleus.formats import pddl
from boxsolve.nucleus.formats.certificate import LONGEST_PAR_TO_REFUTE, certificate
from boxsolve.nucleus.models.encoded import MAX_HORIZON
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.formula import TRUE
from boxsolve.workflows.export_formats import Question, common_formats
from boxsolve.workflows.exporting import Conversion, File, Format
from boxsolve.workflows.modelling import encoding_named


def _answered(chamber: Chamber, job: Conversion) -> tuple[Chamber, dict[str, str]]:
    """The chamber with its par, and a shortest plan."""
    result = job.solved(chamber)
    if chamber.par is not None and chamber.par != result.par:
        truth = "no plan wins" if result.par is None else f"it is {result.par}"
        job.warn(f"par is written as it was given, {chamber.par}, but {truth}")
    elif result.par is None:
        job.warn("the chamber is impossible, so it is written without a par")
    par = result.par if chamber.par is None else chamber.par
    return replace(chamber, par=par), {"plan": result.plan} if result.plan else {}


def _question(chamber: Chamber, job: Conversion) -> Question:
    """The formula of the plans within a horizon: par by default, and one less with `rival`."""
    horizon, rival, comments = job.options.horizon, job.options.rival, []
    if horizon is None:
        result = job.solved(chamber)
        if rival and (result.par is None or result.par > LONGEST_PAR_TO_REFUTE):
            return certificate(chamber, result.plan, job)
        if result.par is None:
            cause = "the chamber is impossible, so it has no par; give --horizon or --rival"
            raise InvalidInput(cause)
        if rival and result.par == 0:
            raise InvalidInput("the chamber is won at the start, so no plan can be shorter")
        horizon = result.par - rival
        if rival:
            comments = [f"Unsatisfiable exactly when no plan is shorter than {result.plan}."]
    horizon = whole_number(horizon, "the horizon", 0, MAX_HORIZON)
    encoding = encoding_named(chamber.game, job.options.settings.encoding)
    encoder = encoding.encode(chamber.without_key())
    encoded = encoder.encode(horizon, exactly=False, allowance=job.allowance)
    comments += [
        f"Satisfiable exactly when some plan wins within {counted(horizon, 'pulse')}.",
        "fire_3_B is true when pulse 3 fires B. A shorter plan fires nothing in its last pulses.",
        "at_3_1_r2c4 is true when, after pulse 3, particle 1 is in row 2, column 4.",
        "A place that is certain or out of reach has no variable.",
    ]
    names = {
        literal: f"fire_{pulse}_{letter}"
        for pulse, literals in enumerate(encoded.fire, 1)
        for letter, literal in zip(chamber.letters, literals, strict=True)
    } | {
        literal: f"at_{pulses}_{particle}_{cell_name(cell)}"
        for pulses, places in enumerate(encoded.at)
        for particle, place in enumerate(places, 1)
        for cell, literal in place.items()
    }
    return Question(encoded.formula, comments, {n: name for n, name in names.items() if n > TRUE})


def _pddl(chamber: Chamber, job: Conversion) -> list[File]:
    return [File(pddl.domain(chamber.rules), _domain_beside), File(pddl.problem(chamber))]


def _domain_beside(problem: Path) -> Path:
    """These are the names under which planners look for a problem's domain."""
    prefix = "" if problem.stem == "problem" else f"{problem.stem}-"
    return problem.with_name(f"{prefix}domain.pddl")


FORMATS = {
    **common_formats(_answered, _question),
    "pddl": Format(_pddl, (".pddl",), alone_in_folder="problem"),
}

"""A chamber for other programs: with its answer, as a formula, or as a planning task."""

from dataclasses import replace
from pathlib import Path

from boxsolve.core.cells import cell_name
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.nucleus.formats import minizinc, pddl
from boxsolve.nucleus.formats.certificate import certificate
from boxsolve.nucleus.judge import wins
from boxsolve.nucleus.models.encoded import LONGEST_PAR_TO_REFUTE, MAX_HORIZON
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.solvers.encodings import encoding_named
from boxsolve.solvers.formula import TRUE
from boxsolve.workflows.export_formats import Question, common_formats
from boxsolve.workflows.exporting import Conversion, File, Format


def _answered(chamber: Chamber, job: Conversion) -> Chamber:
    """The chamber with its par, and a shortest plan. Any that it states already is kept."""
    result = job.solved(chamber)
    if chamber.par is not None and chamber.par != result.par:
        truth = "no plan wins" if result.par is None else f"it is {result.par}"
        job.warn(f"par is written as it was given, {chamber.par}, but {truth}")
    elif result.par is None:
        job.warn("the chamber is impossible, so it is written without a par")
    extra = dict(chamber.extra)
    if "plan" not in extra:
        extra |= {"plan": result.plan} if result.plan else {}
    elif not _is_shortest(chamber, extra["plan"], result.par):
        job.warn("the plan is written as it was given, but it is not a shortest one that wins")
    return replace(chamber, par=result.par if chamber.par is None else chamber.par, extra=extra)


def _is_shortest(chamber: Chamber, given: object, par: int | None) -> bool:
    plan = "".join(filter(str.isalpha, str(given))).upper()
    return len(plan) == par and set(plan) <= set(chamber.letters) and wins(chamber, plan)


def _asked(result: ChamberResult | None, job: Conversion) -> tuple[list[str], int]:
    """What a model shows, and its horizon: unless given, par, or one less for `rival`."""
    horizon, rival, comments = job.options.horizon, job.options.rival, []
    if result is not None:
        if result.par is None:
            remedy = "--horizon, or --rival with dimacs or cpsat"
            raise InvalidInput(f"the chamber is impossible, so it has no par; give {remedy}")
        if rival and result.par == 0:
            raise InvalidInput("the chamber is won at the start, so no plan can be shorter")
        horizon = result.par - rival
        if rival:
            comments = [f"Unsatisfiable exactly when no plan is shorter than {result.plan}."]
    horizon = whole_number(horizon, "the horizon", 0, MAX_HORIZON)
    meaning = f"Satisfiable exactly when some plan wins within {counted(horizon, 'pulse')}."
    return [*comments, meaning], horizon


def _minizinc_data(chamber: Chamber, job: Conversion) -> tuple[list[str], dict[str, object]]:
    comments, horizon = _asked(job.solved(chamber) if job.options.horizon is None else None, job)
    return comments, minizinc.data(chamber, horizon)


def _question(chamber: Chamber, job: Conversion) -> Question:
    """The formula of the plans within a horizon, or where that is too long, a certificate."""
    result = job.solved(chamber) if job.options.horizon is None else None
    if result and job.options.rival and (result.par is None or result.par > LONGEST_PAR_TO_REFUTE):
        return certificate(chamber, result.plan, job)
    comments, horizon = _asked(result, job)
    encoding = encoding_named(chamber.game, job.options.settings.encoding)
    encoder = encoding.encode(chamber.without_key())
    encoded = encoder.encode(horizon, exactly=False, allowance=job.allowance)
    comments += [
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
    **common_formats(_answered, _question, _minizinc_data),
    "pddl": Format(_pddl, (".pddl",), alone_in_folder="problem"),
}

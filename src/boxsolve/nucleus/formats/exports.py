"""A chamber for other programs: with its answer, as a formula, or as a planning task."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from boxsolve.core.cells import Cell, all_cells, cell_name
from boxsolve.core.errors import InvalidInput
from boxsolve.core.exporting import Conversion, File
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.nucleus.formats import pddl
from boxsolve.nucleus.formats.certificate import certificate
from boxsolve.nucleus.judge import solve_or_raise, wins
from boxsolve.nucleus.models.encoded import LONGEST_PAR_TO_REFUTE, MAX_HORIZON
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.solvers.formula import TRUE
from boxsolve.solvers.formula_files import Question, vouched

_NOTHING_TO_SOLVE = (
    "The encoding refuted this horizon beforehand, so a solver has nothing to check. "
    "--encoding textbook leaves it all the work."
)


def answered(chamber: Chamber, job: Conversion) -> Chamber:
    """The chamber with its par, and a shortest plan. Any that it states already is kept."""
    result = job.solved(solve_or_raise, chamber)
    claims = {"par": (chamber.par, result.par), "budget": (chamber.stated_budget, result.budget)}
    for claim, (given, found) in claims.items():
        if given not in (None, found):
            truth = "no plan wins" if found is None else f"it is {found}"
            job.warn(f"{claim} is written as it was given, {given}, but {truth}")
    if chamber.par is None and result.par is None:
        job.warn("the chamber is impossible, so it is written without a par")
    if (plan := chamber.plan) and not (len(plan) == result.par and wins(chamber, plan)):
        job.warn("the plan is written as it was given, but it is not a shortest one that wins")
    par = result.par if chamber.par is None else chamber.par
    return replace(chamber, par=par, plan=plan or result.plan or None)


def minizinc_data(chamber: Chamber, job: Conversion) -> tuple[list[str], dict[str, object]]:
    """Comments, and the parameters of `minizinc.mzn`."""
    comments, horizon = _asked(_result_if_needed(chamber, job), job)
    return comments, _parameters(chamber, horizon)


def question(chamber: Chamber, job: Conversion) -> Question:
    """The formula of the plans within a horizon, or where that is too long, a certificate."""
    result = _result_if_needed(chamber, job)
    if result and job.rival and (result.par is None or result.par > LONGEST_PAR_TO_REFUTE):
        return certificate(chamber, result.plan, job)
    meaning, horizon = _asked(result, job)
    encoding = ENCODINGS.named(job.settings.encoding)
    # The tables of pairs would refute the horizon themselves, and leave a solver nothing to check.
    without = {"without": ["pairs"]} if job.rival and "pairs" in encoding.ideas else {}
    encoder = encoding.encode(chamber.without_key(), **without)
    encoded = encoder.encode(horizon, exactly=False, allowance=job.allowance)
    comments = [
        *vouched(encoding, meaning),
        *([_NOTHING_TO_SOLVE] if encoded.formula.refuted else []),
        "fire_3_B is true when pulse 3 fires B. A shorter plan fires nothing in its last pulses.",
        "at_3_1_r2c4 is true when, after pulse 3, particle 1 is in row 2, column 4.",
        "A place that is certain or out of reach has no variable.",
    ]
    fired = {
        literal: f"fire_{pulse}_{letter}"
        for pulse, literals in enumerate(encoded.fire, 1)
        for letter, literal in zip(chamber.letters, literals, strict=True)
        if literal > TRUE
    }
    placed = {
        literal: f"at_{pulses}_{particle}_{cell_name(cell)}"
        for pulses, places in enumerate(encoded.at)
        for particle, place in enumerate(places, 1)
        for cell, literal in place.items()
        if literal > TRUE
    }
    return Question(encoded.formula, comments, placed | fired, shown=list(fired))


def planning_task(chamber: Chamber) -> list[File]:
    """A PDDL domain and problem."""
    return [
        File(pddl.domain(chamber.rules), _domain_beside, ours=r"\(define \(domain nucleus"),
        File(pddl.problem(chamber), ours=r"(?s).*\(define \(problem nu-"),
    ]


def _result_if_needed(chamber: Chamber, job: Conversion) -> ChamberResult | None:
    return job.solved(solve_or_raise, chamber) if job.horizon is None else None


def _asked(result: ChamberResult | None, job: Conversion) -> tuple[list[str], int]:
    """What a model shows, and its horizon: unless given, par, or one less for `rival`."""
    horizon, comments = job.horizon, []
    if result is not None:
        if result.par is None:
            remedy = "--horizon, or --rival with dimacs or cpsat"
            raise InvalidInput(f"the chamber is impossible, so it has no par; give {remedy}")
        if job.rival and result.par == 0:
            raise InvalidInput("the chamber is won at the start, so no plan can be shorter")
        horizon = result.par - job.rival
        if job.rival:
            comments = [f"Unsatisfiable exactly when no plan is shorter than {result.plan}."]
    horizon = whole_number(horizon, "the horizon", 0, MAX_HORIZON)
    meaning = f"Satisfiable exactly when some plan wins within {counted(horizon, 'pulse')}."
    return [*comments, meaning], horizon


def _domain_beside(problem: Path) -> Path:
    """These are the names under which planners look for a problem's domain."""
    prefix = "" if problem.stem == "problem" else f"{problem.stem}-"
    return problem.with_name(f"{prefix}domain.pddl")


def _parameters(chamber: Chamber, horizon: int) -> dict[str, object]:
    """The model's parameters."""
    number = {cell: n for n, cell in enumerate(all_cells(chamber.rows, chamber.cols), 1)}

    def numbered(cells: Iterable[Cell]) -> list[int]:
        return [number.get(cell, 0) for cell in cells]

    aims = chamber.variant_aims
    tried = (
        [aims[at, q, e] for q in "-+" for e in chamber.emitters for at in number] if aims else []
    )
    return {
        "rows": chamber.rows,
        "cols": chamber.cols,
        "horizon": horizon,
        "emitters_block": chamber.rules.emitters_block,
        "vacated_cells_free": chamber.rules.vacated_cells_free,
        "walls": set(numbered(chamber.walls)),
        "rings": set(numbered(chamber.rings)),
        "emitter": numbered(chamber.emitters),
        "start": numbered(chamber.start),
        "charge": [-1 if particle.charge == "-" else 1 for particle in chamber.particles],
        "variant": numbered(tried),
    }

"""CP-SAT's part in `verify`: confirming another engine's par, which costs less than finding it."""

from dataclasses import replace
from math import comb

from boxsolve.core.cells import cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.judging import Claim
from boxsolve.core.terminal import counted
from boxsolve.nucleus.engines.labels import depth_labels
from boxsolve.nucleus.models.encoded import LONGEST_PAR_TO_REFUTE, ChamberEncoder
from boxsolve.nucleus.models.one_pulse import IMPLEMENTATION, NEVER, Labels, OnePulse
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer
from boxsolve.solvers import cpsat  # noqa: F401  (loading stays out of timings)
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.run import SolverRun

# About 5,000 a second are made and checked. Going on past hope would starve the other search.
_MOST_LABELS_A_SECOND = 6_000
# The check has to visit every label, which is quickest in order and with no restart.
_PARAMETERS = {"default_restart_algorithms": "NO_RESTART", "search_branching": "FIXED_SEARCH"}


def confirm(
    plan: str | None, refuter: str | None, chamber: Chamber, settings: Settings
) -> Claim[ChamberAnswer]:
    """Prove that `plan` is a shortest one, or with None that there is none.

    Where the labels are many, par - 1 is refuted instead if there is a `refuter`: the name of an
    encoding, or the one-pulse model's. A model that finds otherwise raises `Disagreement`.
    """
    run = SolverRun("cpsat", replace(settings, parameters={**_PARAMETERS, **settings.parameters}))
    model, implementation = OnePulse(chamber), IMPLEMENTATION
    par = NEVER if plan is None else len(plan)
    try:
        most = _MOST_LABELS_A_SECOND * run.allowance.seconds_left
        if refuter and par <= LONGEST_PAR_TO_REFUTE:
            most = min(most, _labels_for_a_refutation(chamber, par))
        if labels := depth_labels(model, par, run.allowance, most):
            proved = _check_labels(run, model, labels, plan)
        elif refuter and plan:
            run = SolverRun("cpsat", settings.within(run.allowance))
            encoder: ChamberEncoder | OnePulse = model
            if refuter != IMPLEMENTATION:
                encoding = ENCODINGS.named(refuter)
                encoder, implementation = encoding.encode(chamber), encoding.implementation
            proved = _refute_shorter(run, encoder, chamber, plan)
        else:
            raise LimitReached("there are too many states to check within the time limit")
    except LimitReached as limit:
        return Claim(run.signed(ChamberAnswer(stopped=str(limit))), implementation)
    return Claim(run.signed(ChamberAnswer(plan, complete=True)), implementation, proved)


def _labels_for_a_refutation(chamber: Chamber, par: int) -> float:
    """How many labels cost as much to check as refuting par - 1 does, as measured on the presets.

    A refutation begins with the pair tables, which step every triple of particles.
    """
    return max(comb(len(chamber.particles), 3), 1) * (40 + par**4 / 150)


def _check_labels(run: SolverRun, model: OnePulse, labels: Labels, plan: str | None) -> str:
    if plan is not None:
        _require_plan(run, model.encode_plan(plan), plan)
    check = model.encode_labels(labels, NEVER if plan is None else len(plan), run.allowance)
    run.load(check.formula)
    if run.solver.solve(run.allowance):
        before, letter, after = check.counterexample(run.solver.holds)
        raise Disagreement(
            f"cpsat finds a pulse that the search's labels do not account for: "
            f"{letter} leads from {cell_names(before)} to {cell_names(after)}"
        )
    run.solver.statistics["labels"] = len(labels)
    states = counted(len(labels), "labelled state")
    return f"{_theorem(plan)}, by checking {states} with a model of one pulse"


def _refute_shorter(
    run: SolverRun, encoder: ChamberEncoder | OnePulse, chamber: Chamber, plan: str
) -> str:
    # A formula that allowed no plan at all would refute anything.
    encoded = encoder.encode(len(plan), exactly=False, allowance=run.allowance)
    for pulse, letter in zip(encoded.fire, plan, strict=True):
        encoded.formula.add(pulse[chamber.letters.index(letter)])
    _require_plan(run, encoded.formula, plan)
    encoded = encoder.encode(len(plan) - 1, exactly=False, allowance=run.allowance)
    proved = f"{_theorem(plan)}, by refuting a horizon of {len(plan) - 1}"
    if encoded.formula.refuted:
        return f"{proved}, which the encoding's pruning did without the solver"
    run.load(encoded.formula)
    if run.solver.solve(run.allowance):
        raise Disagreement(f"cpsat finds a plan shorter than par: {encoded.plan(run.solver.holds)}")
    return proved


def _require_plan(run: SolverRun, formula: Formula, plan: str) -> None:
    run.load(formula)
    if not run.solver.solve(run.allowance):
        raise Disagreement(f"the plan {plan!r} does not win under the rules of cpsat's model")


def _theorem(plan: str | None) -> str:
    return "that no plan wins" if plan is None else "that the plan wins and none is shorter"

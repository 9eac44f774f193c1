"""The one-pulse check of a chamber's labels, for an outside solver to repeat."""

from pathlib import Path

from boxsolve.core.cells import cell_name, cell_names
from boxsolve.core.engine import DEFAULT_ENCODING
from boxsolve.core.errors import LimitReached
from boxsolve.core.exporting import Conversion, File
from boxsolve.nucleus.engines.labels import depth_labels
from boxsolve.nucleus.models.one_pulse import NEVER, OnePulse
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.formula_files import Question, made_with

_MOST_UNPRUNED = 30_000


class _Unpruned(OnePulse):
    """Leaves out no state. The distances that would are our work, which a proof does not check."""

    def __init__(self, chamber: Chamber) -> None:
        super().__init__(chamber)
        self._distances = [{cell: [0] for cell in own} for own in self._distances]
        self._goals = range(1)


def certificate(
    chamber: Chamber, plan: str | None, job: Conversion, most_labels: int = NEVER
) -> Question:
    """The formula that is unsatisfiable only if no plan is shorter, or with None, if none wins."""
    if (encoding := job.settings.encoding) != DEFAULT_ENCODING:
        job.warn(f"this proof needs the model of one pulse, so {encoding} was not used")
    model: OnePulse = _Unpruned(chamber)
    par = NEVER if plan is None else len(plan)
    labels = depth_labels(model, par, job.allowance, min(most_labels, _MOST_UNPRUNED))
    if pruned := labels is None:
        model = OnePulse(chamber)
        labels = depth_labels(model, par, job.allowance, most_labels)
    if labels is None:
        raise LimitReached("there are too many states to label")
    check = model.encode_labels(labels, par, job.allowance)
    claim = "no plan wins" if plan is None else f"no plan is shorter than {plan}"
    comments = [
        made_with("one-pulse"),
        f"If this is unsatisfiable, {claim}.",
        f"It asks for one pulse that the search's {len(labels):,} labels do not account for.",
        "before_1_r2c4 is true when particle 1 is in row 2, column 4 before that pulse, and",
        "after_1_r2c4 when it is there afterwards. fire_B is true when the pulse fires B.",
    ]
    if pruned:
        comments.append(_trusting_distances(job))
    names = {literal: f"fire_{letter}" for letter, literal in check.fire.items()} | {
        literal: f"{moment}_{particle}_{cell_name(cell)}"
        for moment, places in (("before", check.before), ("after", check.after))
        for particle, place in enumerate(places, 1)
        for cell, literal in place.items()
    }
    lines = [f"# {chamber.id}: each state's label, and then its particles' cells in list order\n"]
    lines += [f"{label} {cell_names(state)}\n" for state, label in labels.items()]
    return Question(
        check.formula, comments, names, (File("".join(lines), _labels_beside, streamed=False),)
    )


def shorter_plans(chamber: Chamber, plan: str, job: Conversion) -> Question:
    """The same claim with no labels: the model of one pulse, once for each pulse but the last."""
    encoded = OnePulse(chamber).encode(len(plan) - 1, exactly=False, allowance=job.allowance)
    claim = f"Satisfiable exactly when some plan wins within {len(plan) - 1} pulses."
    return Question(encoded.formula, [made_with("one-pulse"), claim, _trusting_distances(job)], {})


def _trusting_distances(job: Conversion) -> str:
    """Warn of it, and return the formula's comment."""
    trust = "trusts our table of the pulses that each particle, on its own, needs to reach a ring"
    job.warn(f"the states are many, so the formula {trust}")
    return f"It {trust}."


def _labels_beside(formula: Path) -> Path:
    """Not `.txt`, which would be read as a puzzle along with its folder."""
    return formula.with_name(f"{formula.stem}.labels")

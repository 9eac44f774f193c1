"""What may be asked of a generated chamber. This loads no solver, so refusals are quick."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypedDict

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.generating import Requirements, Variety, is_on
from boxsolve.core.options import Flag
from boxsolve.core.shapes import CHAMBERS
from boxsolve.nucleus.puzzle import EMITTER_LETTERS, LEAST_FAIR_PAR
from boxsolve.nucleus.shapes import Shape

# Presets, with the pars at which each grade is common and a game is not too long.
_STYLES = {
    "easy": [("small", "3-7")],
    "medium": [("small", "5-12"), ("medium", "4-8")],
    "hard": [("medium", "7-12"), ("large", "6-10")],
    "expert": [("medium", "12-24"), ("large", "11-20")],
}


class Options(TypedDict, total=False):
    """The keywords of `generate` that only a chamber takes, beside those of its shape."""

    plan: Annotated[
        str | None, Flag("The one shortest plan, such as ABCDDCBA.", "LETTERS", panel=CHAMBERS)
    ]
    unique_plan: Annotated[bool, Flag("There is one shortest plan.", panel=CHAMBERS)]
    no_idle: Annotated[
        bool, Flag("No wall or emitter can go without changing par.", panel=CHAMBERS)
    ]


@dataclass(frozen=True, kw_only=True)
class ChamberRequirements(Requirements):
    """What every chamber of one shape in a pack must be."""

    shape: Shape
    plan: str = ""
    unique_plan: bool = False
    no_idle: bool = False


def requirements(common: Requirements, options: Mapping[str, Any]) -> ChamberRequirements:
    """The requirements of any puzzle, with those of the `Options` that are given."""
    shape: Shape = common.shape
    plan = _plan(options["plan"], shape) if "plan" in options else ""
    if plan:
        shape = shape._replace(par=(len(plan), len(plan)))
    _, most = shape.par or (0, None)
    if most is not None and most < LEAST_FAIR_PAR and not common.unchecked:
        raise InvalidInput(f"a fair board has par {LEAST_FAIR_PAR} or more, not {most}")
    return ChamberRequirements(
        **vars(replace(common, shape=shape)),
        plan=plan,
        unique_plan=is_on(options, "unique_plan") or bool(plan),
        no_idle=is_on(options, "no_idle"),
    )


def _plan(given: object, shape: Shape) -> str:
    letters = EMITTER_LETTERS[: shape.emitters]
    plan = re.sub(r"[\s,]", "", given).upper() if isinstance(given, str) else ""
    if not plan or set(plan) - set(letters):
        raise InvalidInput(
            f"a plan is made of the emitters' letters {letters}, not {quoted(given)}"
        )
    least, most = shape.par or (0, None)
    if len(plan) < least or (most is not None and len(plan) > most):
        raise InvalidInput(f"the plan has {len(plan)} pulses, which is not the par asked for")
    return plan


def variety(options: Mapping[str, Any]) -> Variety:
    """The styles of each grade, unless an option gives the shape or depends on it."""
    if options.keys() & {"preset", "size", "walls", "particles", "emitters", "par", "plan"}:
        return {}
    return {
        grade: tuple((("preset", name), ("par", par)) for name, par in own)
        for grade, own in _STYLES.items()
    }

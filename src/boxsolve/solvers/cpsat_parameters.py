"""CP-SAT's parameters: our named sets, and a user's own on top of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ortools.sat.python.cp_model_helper import CpModelProto, SatParameters

from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.validation import TRUTHS

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpSolver

PARAMETER_SETS: Mapping[str, Mapping[str, object]] = {
    # Our models are small and have no objective, so these cost more than they save.
    "tuned": {
        "cp_model_presolve": False,
        "cp_model_probing_level": 0,
        "linearization_level": 0,
        "symmetry_level": 0,
        "use_sat_inprocessing": False,
    },
    "default": {},
}


def configured_solver(parameters: Mapping[str, object]) -> "CpSolver":
    """A solver with the `cpsat` engine's parameters, and these on top."""
    from ortools.sat.python.cp_model import CpSolver

    solver = CpSolver()
    set_parameters(solver.parameters, parameters)
    return solver


def follow_strategy(known: SatParameters, model: CpModelProto, given: Mapping[str, object]) -> None:
    """Left to itself, CP-SAT ignores a model's decision strategy on Booleans."""
    if len(model.search_strategy) and "search_branching" not in given:
        known.search_branching = SatParameters.SearchBranching.FIXED_SEARCH


def set_parameters(known: Any, parameters: Mapping[str, object]) -> None:
    """Put these in a `SatParameters`, over those of the set that "parameter_set" names.

    A wrong name or value is refused by name.
    """
    given = dict(parameters)
    chosen = given.pop("parameter_set", "tuned")
    if not isinstance(chosen, str) or chosen not in PARAMETER_SETS:
        raise not_one_of("parameter set", chosen, PARAMETER_SETS)
    for name, value in {**PARAMETER_SETS[chosen], **given}.items():
        current = getattr(known, name, None) if str(name)[:1].islower() else None
        if current is None or callable(current):
            names = [n for n in dir(known) if n[0].islower() and not callable(getattr(known, n))]
            raise not_one_of("CP-SAT parameter", name, [*names, "parameter_set"])
        try:
            if hasattr(current, "extend"):  # a list, which a command line gives with commas
                current.extend(value.split(",") if isinstance(value, str) else value)
            else:
                setattr(known, name, _parameter_value(current, value))
        except (TypeError, ValueError, KeyError, AttributeError):
            choices = ", ".join(getattr(type(current), "__members__", ()))
            kinds = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
            wanted = choices or kinds.get(type(current), "a list")
            cause = f"the CP-SAT parameter {name} takes {wanted}, not {quoted(value)}"
            raise InvalidInput(cause) from None
    if known.num_workers and known.num_search_workers:
        raise InvalidInput("num_search_workers is CP-SAT's old name for num_workers; give only one")
    if not given.keys() & {"num_workers", "num_search_workers"}:
        known.num_workers = 1  # one worker is repeatable, and `--jobs` is what uses the cores


def _parameter_value(current: Any, value: Any) -> object:
    """A value, perhaps typed on a command line, in the type of the parameter's current one."""
    if members := getattr(type(current), "__members__", None):
        by_number = {str(int(member)): member for member in members.values()}
        return value if value in members.values() else {**members, **by_number}[str(value).upper()]
    if isinstance(current, bool):
        return TRUTHS[str(value).lower()]
    return type(current)(value) if isinstance(value, str) else value

"""What an engine is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Annotated, Any

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Allowance, positive_limit
from boxsolve.core.options import FOR_RESEARCHERS, Flag, MemoryLimit, TimeLimit
from boxsolve.core.validation import whole_number

DEFAULT_ENCODING = "lean"
DEFAULT_MAX_PULSES = 200


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What an engine is asked for. It ignores the fields that do not concern it."""

    time_limit: TimeLimit = DEFAULT_SECONDS
    """Seconds for one puzzle."""
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES
    """Gigabytes by which an engine may grow the process."""
    limit: int | None = 2
    """Black Box: stop at this many solutions. None asks for all of them."""
    count_plans: bool = False
    """Nucleus: count the shortest plans too."""
    max_pulses: Annotated[
        int, Flag("The longest plan that cpsat and sat look for.", "N", panel=FOR_RESEARCHERS)
    ] = DEFAULT_MAX_PULSES
    """Nucleus: the longest plan that a constraint model looks for."""
    encoding: Annotated[
        str, Flag("lean, textbook, integer or a plugin's.", "NAME", panel=FOR_RESEARCHERS)
    ] = DEFAULT_ENCODING
    """The constraint model, by its name in the game's table."""
    parameters: Mapping[str, object] = field(default_factory=dict)
    """CP-SAT parameters, applied over the set that "parameter_set" names."""
    seed: int | None = None
    """Varies the search of CP-SAT and of CaDiCaL, and never the verdict."""
    log: Annotated[bool, Flag("Print CP-SAT's log.", panel=FOR_RESEARCHERS)] = False

    def __post_init__(self) -> None:
        positive_limit(self.time_limit, "the time limit")
        positive_limit(self.memory_limit, "the memory limit")
        if self.limit is not None:
            whole_number(self.limit, "the limit on solutions", 1, 10**18)
        whole_number(self.max_pulses, "max pulses")
        if self.seed is not None:
            whole_number(self.seed, "the seed", 0, 2**31 - 1)
        if not isinstance(self.parameters, Mapping):
            raise InvalidInput(f"parameters must be a dict, not {quoted(self.parameters)}")

    def allowance(self) -> Allowance:
        """Start the clock."""
        return Allowance(self.time_limit, self.memory_limit)

    def within(self, allowance: Allowance) -> "Settings":
        """These settings, with the time that a running clock has left."""
        return replace(self, time_limit=max(allowance.seconds_left, 1e-9))

    def after(self, seconds: float) -> "Settings":
        """These settings, with the time that is left once `seconds` are spent."""
        return replace(self, time_limit=max((self.time_limit or inf) - seconds, 1e-9))


@dataclass(kw_only=True, slots=True)
class Answer:
    """What an engine claims, before it is replayed. Each game adds the answer itself."""

    stopped: str | None = None
    """Why the engine gave up, if it did."""
    statistics: dict[str, float] = field(default_factory=dict)
    log: str = ""
    engine: str | None = None
    """The engine that did the work, where the one asked passed it on."""

    @property
    def decides(self) -> bool:
        """Whether the claim, if true, settles the verdict."""
        raise NotImplementedError


Engine = Callable[[Any, Settings], Answer]

"""What an engine is given, what it gives back, and where engines are found by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import Any

from boxsolve.core.errors import BoxsolveError, InvalidInput, not_one_of, quoted
from boxsolve.core.game import GAMES, game_named
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Allowance, positive_limit
from boxsolve.core.validation import whole_number

ENCODINGS = ("lean", "textbook")
DEFAULT_MAX_PULSES = 200


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What an engine is asked for. It ignores the fields that do not concern it."""

    time_limit: float | None = DEFAULT_SECONDS
    """Seconds for one puzzle."""
    memory_limit: float | None = DEFAULT_GIGABYTES
    """Gigabytes by which an engine may grow the process."""
    limit: int | None = 2
    """Black Box: stop at this many solutions. None asks for all of them."""
    count_plans: bool = False
    """Nucleus: count the shortest plans too."""
    max_pulses: int = DEFAULT_MAX_PULSES
    """Nucleus: the longest plan that a constraint model looks for."""
    encoding: str = "lean"
    """The constraint model: "lean", or the plain "textbook" one that it is measured against."""
    parameters: Mapping[str, object] = field(default_factory=dict)
    """CP-SAT parameters, applied over ours."""
    log: bool = False
    """Keep CP-SAT's log."""

    def __post_init__(self) -> None:
        positive_limit(self.time_limit, "the time limit")
        positive_limit(self.memory_limit, "the memory limit")
        if self.limit is not None:
            whole_number(self.limit, "the limit on solutions", 1, 10**18)
        whole_number(self.max_pulses, "max pulses")
        if not isinstance(self.parameters, Mapping):
            raise InvalidInput(f"parameters must be a dict, not {quoted(self.parameters)}")
        if self.encoding not in ENCODINGS:
            raise not_one_of("encoding", self.encoding, ENCODINGS)

    def allowance(self) -> Allowance:
        """Start the clock."""
        return Allowance(self.time_limit, self.memory_limit)

    def within(self, allowance: Allowance) -> "Settings":
        """These settings, with the time that a running clock has left."""
        return replace(self, time_limit=max(allowance.seconds_left, 1e-9))


@dataclass(kw_only=True, slots=True)
class Answer:
    """What an engine claims, before it is replayed. Each game adds the answer itself."""

    stopped: str | None = None
    """Why the engine gave up, if it did."""
    statistics: dict[str, float] = field(default_factory=dict)
    log: str = ""
    engine: str | None = None
    """The engine that did the work, where the one asked passed it on."""


Engine = Callable[[Any, Settings], Answer]

_BUILT_IN = {
    "auto": ("auto", "solve"),
    "cpsat": ("model_engines", "solve_with_cpsat"),
    "sat": ("model_engines", "solve_with_sat"),
    "search": ("search", "solve"),
    "reference": ("reference", "solve"),
}
_registered: dict[str, dict[str, Engine]] = {game: {} for game in GAMES}
_loaded: dict[tuple[str, str], Engine] = {}


def register_engine(game: str, name: str, engine: Engine) -> None:
    """Make `engine(puzzle, settings)` available wherever an engine is chosen by name.

    It returns a `BoxAnswer` or a `ChamberAnswer`, which is replayed like any other engine's.
    Registering a name again replaces it. The built-in names cannot be taken.
    """
    if not isinstance(name, str) or not name or name in _BUILT_IN:
        raise InvalidInput(f"an engine needs a name of its own, not {quoted(name)}")
    if not callable(engine):
        raise InvalidInput(f"an engine is a function of a puzzle and settings: {quoted(engine)}")
    _registered[game_named(game)][name] = partial(_run_users_engine, name, engine)


def _run_users_engine(name: str, engine: Engine, puzzle: Any, settings: Settings) -> Answer:
    """A fault in a user's engine spoils one puzzle's result, and is not reported as our bug."""
    try:
        answer = engine(puzzle, settings)
        if isinstance(answer, Answer):
            answer.statistics = {str(key): float(n) for key, n in answer.statistics.items()}
    except (BoxsolveError, MemoryError):
        raise
    except Exception as error:
        raise InvalidInput(f"engine {name!r} failed: {type(error).__name__}: {error}") from error
    return answer


def engine_names(game: str | None = None) -> list[str]:
    """The engines of one game, or of any."""
    games = GAMES if game is None else [game_named(game)]
    return [*_BUILT_IN, *dict.fromkeys(name for each in games for name in _registered[each])]


def load_engine(game: str, name: str) -> Engine:
    """An engine, imported and compiled, so that timing it measures solving alone."""
    if not isinstance(name, str):
        raise not_one_of(f"{game} engine", name, engine_names(game))
    if engine := _loaded.get((game, name)) or _registered[game].get(name):
        return engine
    if name not in _BUILT_IN:
        raise not_one_of(f"{game} engine", name, engine_names(game))
    module, function = _BUILT_IN[name]
    if module == "model_engines":
        import_module(f"boxsolve.solvers.{name}")
    _loaded[game, name] = getattr(import_module(f"boxsolve.{game}.{module}"), function)
    return _loaded[game, name]

"""Finding an engine by name, whether it is built in or a user's."""

from functools import partial
from typing import Any, Literal

from boxsolve.core.engine import Answer, Engine, Settings
from boxsolve.core.errors import BoxsolveError, InvalidInput, not_one_of, quoted
from boxsolve.core.validation import as_truth
from boxsolve.games import GAMES, all_games, game_named
from boxsolve.solvers.encodings import implementation_of

SIMULATOR = "simulator"
WITHOUT_ENCODING = {"reference": SIMULATOR, "search": "kernel"}
"""The built-in engines that use no constraint model, each with its implementation of the rules."""

_registered: dict[str, dict[str, Engine]] = {game: {} for game in GAMES}
_loaded: dict[tuple[str, str], Engine] = {}
_rules_from: dict[tuple[str, str], Literal["itself", "the encoding", "anywhere"]] = {}


def register_engine(game: str, name: str, engine: Engine, *, independent: bool = False) -> None:
    """Make `engine(puzzle, settings)` available wherever an engine is chosen by name.

    It returns a `BoxAnswer` or a `ChamberAnswer`, which is replayed like any other engine's.
    `independent` is your word that it shares no code for the rules with any other engine, and calls
    none: only then does `verify` count it as an implementation of its own.
    Registering a name again replaces it. The built-in names cannot be taken.
    """
    if not isinstance(name, str) or not name or name in game_named(game).engines.ENGINES:
        raise InvalidInput(f"an engine needs a name of its own, not {quoted(name)}")
    if not callable(engine):
        raise InvalidInput(f"an engine is a function of a puzzle and settings: {quoted(engine)}")
    game = game_named(game).name
    _rules_from[game, name] = "itself" if as_truth(independent, "independent") else "anywhere"
    _registered[game][name] = partial(_run_users_engine, name, engine)


def register_solver(game: str, name: str, engine: Engine) -> None:
    """`register_engine` for our own solving loop on another solver, so with our encodings."""
    register_engine(game, name, engine)
    _rules_from[game_named(game).name, name] = "the encoding"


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
    games = all_games() if game is None else [game_named(game)]
    tables = [each.engines.ENGINES for each in games] + [_registered[each.name] for each in games]
    return list(dict.fromkeys(name for table in tables for name in table))


def load_engine(game: str, name: str) -> Engine:
    """An engine, imported and compiled, so that timing it measures solving alone."""
    if isinstance(name, str):
        if engine := _loaded.get((game, name)) or _registered[game].get(name):
            return engine
        if load := game_named(game).engines.ENGINES.get(name):
            return _loaded.setdefault((game, name), load())
    raise not_one_of(f"{game} engine", name, engine_names(game))


def implementation_behind(game: str, asked: str, worker: str, settings: Settings) -> str | None:
    """Whose code for the rules ran, where the engine `asked` says that `worker` did the work.

    None is unknown: a user's engine may be any of ours under another name.
    """
    if asked in _registered[game] and (source := _rules_from.get((game, asked))) != "the encoding":
        return asked if source == "itself" else None
    return WITHOUT_ENCODING.get(worker) or implementation_of(game, settings.encoding)

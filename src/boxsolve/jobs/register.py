"""Registering the engines and variants of a user, and finding an engine by its name."""

from collections.abc import Callable

from boxsolve.core.cells import Cell
from boxsolve.core.engine import Engine
from boxsolve.core.engines import BUILT_IN
from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.plugins import carried
from boxsolve.core.validation import as_truth
from boxsolve.games import all_games, game_named
from boxsolve.nucleus import variants
from boxsolve.nucleus.puzzle import Chamber


@carried
def register_engine(game: str, name: str, engine: Engine, *, independent: bool = False) -> None:
    """Make `engine(puzzle, settings)` available wherever an engine is chosen by name.

    It returns a `BoxAnswer` or a `ChamberAnswer`, which is replayed like any other engine's.
    `independent` is your word that it shares no code for the rules with any other engine, and calls
    none: only then does `verify` count it as an implementation of its own.
    Registering a name again replaces it. The built-in names cannot be taken.
    """
    own = as_truth(independent, "independent")
    game_named(game).engines.register(name, engine, "itself" if own else "anywhere")


def register_solver(game: str, name: str, engine: Engine) -> None:
    """`register_engine` for our own solving loop on another solver, so with our encodings."""
    game_named(game).engines.register(name, engine, "the encoding")


def engine_names(game: str | None = None) -> list[str]:
    """The engines of one game, or of any."""
    games = all_games() if game is None else [game_named(game)]
    return list(dict.fromkeys(name for each in games for name in each.engines.names))


def require_engines(*names: str) -> None:
    """Refuse a name that is no engine of either game, before any puzzle is blamed for it."""
    for name in names:
        if name not in BUILT_IN and name not in engine_names():
            raise not_one_of("engine", name, engine_names())


def load_engine(game: str, name: str) -> Engine:
    """An engine, imported and compiled, so that timing it measures solving alone."""
    return game_named(game).engines.load(name)


@carried
def register_variant(game: str, name: str, aim: Callable[[Chamber, Cell, str, Cell], Cell]) -> None:
    """Make `aim(chamber, cell, charge, emitter)` the rule of chambers that name this variant.

    It returns the cell that a particle at `cell`, with the charge "-" or "+", tries to enter when
    the emitter at the cell `emitter` is fired. Blocking and winning stay as they are.
    """
    if game_named(game).name != "nucleus":
        raise InvalidInput("only Nucleus has variants; a box has the option reflection_first")
    variants.register(name, aim)

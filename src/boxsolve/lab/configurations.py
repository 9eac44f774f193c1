"""The `[vary]` tables of a spec: every way in which each board is to be tried."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.shapes import not_for_game
from boxsolve.core.trials import variations
from boxsolve.core.validation import as_truth, whole_number
from boxsolve.games import all_games
from boxsolve.jobs.engines import engine_names
from boxsolve.lab.outside import OUR_FIELDS, OutsideSolver
from boxsolve.lab.spec_text import axis, table, typed, words
from boxsolve.lab.tasks import ENGINE_KEYS, Task, line_up
from boxsolve.solvers.encodings import encoding_named

Configuration = dict[str, Any]
"""A value for every key of `[vary]`, and a `solver_seed`. What is left as it comes is None."""

_MOST_COMBINATIONS = 10_000
_IGNORED_BY = {
    "parameters": {"auto", "search", "sat", "reference"},
    # `auto` reads these only on the rare board that it hands over to `sat`.
    "encoding": {"auto", "search", "reference"},
    "solver_seed": {"auto", "search", "reference"},
}


class Choices(NamedTuple):
    """What the rest of a spec has settled about its `[vary]` tables."""

    task: Task
    solvers: Mapping[str, tuple[OutsideSolver, list[dict[str, Any]]]]
    """Each outside solver, with the sets of parameters that its own table sweeps."""
    solver_seeds: object


def canonical(definition: Mapping[str, Any]) -> str:
    """The one text of a definition, by which it is stored and recognised."""
    return json.dumps(definition, sort_keys=True)


def defaults(task: Task) -> Configuration:
    """The configuration of a spec that varies nothing."""
    usual = Settings()
    settings = {key: getattr(usual, key) for key in ENGINE_KEYS if key != "engine"}
    unset = dict.fromkeys(("solver_seed", *variations()))
    return {"engine": "auto", **settings, **unset, **task.options}


def settings_of(configuration: Configuration, **limits: Any) -> Settings:
    """What a configuration asks of an engine."""
    asked = {key: configuration[key] for key in ENGINE_KEYS if key != "engine"}
    return Settings(**asked, seed=configuration["solver_seed"], **limits)


def idle_settings(configurations: Sequence[Configuration]) -> Iterator[str]:
    """Warnings of settings that measure nothing, as their engines ignore them."""
    usual = vars(Settings())
    for key, ignoring in _IGNORED_BY.items():
        engines = {each["engine"] for each in configurations if each[key] != usual.get(key)}
        if engines and engines <= ignoring:
            yield f'no engine of this spec reads `{key}`; add engine = "cpsat" under [vary]'
        elif key != "solver_seed":  # seeds are pooled, and so are never taken for rivals
            for engine in sorted(engines & ignoring):
                own = [each[key] for each in configurations if each["engine"] == engine]
                if any(value != own[0] for value in own):
                    yield (
                        f"{engine} ignores `{key}`, so its configurations differ in name alone; "
                        "give it a [[vary]] table of its own"
                    )


def combinations(axes: Mapping[str, object]) -> Iterator[dict[str, Any]]:
    """Every way to take one value from each axis."""
    values = [axis(value, key) for key, value in axes.items()]
    if prod(map(len, values)) > _MOST_COMBINATIONS:
        raise InvalidInput(f"its combinations are past the limit of {_MOST_COMBINATIONS:,}")
    return (dict(zip(axes, chosen, strict=True)) for chosen in product(*values))


def read_configurations(
    vary: object, choices: Choices, game: str | None, elsewhere: Mapping[str, str]
) -> list[Configuration]:
    """The checked combinations of one table or of several, for boards of one game or of any."""
    usual, found = defaults(choices.task), []
    keys = ["solver_seeds" if key == "solver_seed" else key for key in usual]
    for block in axis(vary, "vary"):
        axes = table(block, "vary", keys, elsewhere)
        seeds = read_seeds(axes.pop("solver_seeds", choices.solver_seeds))
        if "parameters" in axes:
            axes["parameters"] = list(parameter_sets(axes["parameters"]))
        for chosen in combinations(axes | {"solver_seed": seeds}):
            each = usual | {
                key: _checked(key, value, choices, game) for key, value in chosen.items()
            }
            settings_of(each)
            found += [each | {"parameters": one} for one in _engines_parameters(each, choices)]
    return found


def read_seeds(given: object) -> list[int | None]:
    """The seeds that `solver_seeds` lists or counts. None leaves each solver its own."""
    if given is None:
        return [None]
    if isinstance(given, list | tuple | range):
        seeds = axis(given, "solver_seeds")
        return [whole_number(typed(seed), "a solver's seed", 0, 2**31 - 1) for seed in seeds]
    return [*range(1, whole_number(typed(given), "solver_seeds", 1, _MOST_COMBINATIONS) + 1)]


def parameter_sets(value: object) -> Iterator[dict[str, Any]]:
    """Each set that a table of parameters sweeps, or a list of such tables."""
    for block in axis(value, "parameters"):
        if not isinstance(block, Mapping):
            example = "{ num_workers = 2 }"
            raise InvalidInput(f"parameters are a table, such as {example}, not {quoted(block)}")
        for chosen in combinations(block):
            yield _storable("parameters", {name: typed(value) for name, value in chosen.items()})


def _engines_parameters(configuration: Configuration, choices: Choices) -> list[dict[str, Any]]:
    """A configuration's sets of parameters, checked as its engine's. A plugin's are its own."""
    engine, given = configuration["engine"], configuration["parameters"]
    names = engine.split("+") if choices.task.engines == "several" else [engine]
    sets = [given]
    outside = [choices.solvers[name] for name in names if name in choices.solvers]
    for _, own_sets in outside:
        sets = [own | each for own in own_sets for each in sets]
    if any(sets) and len(outside) + ("cpsat" in names) > 1:
        raise InvalidInput(f"the engines of {engine} cannot share one table of parameters")
    for (solver, _), each in product(outside, sets):
        for name in sorted(solver.fields - {*OUR_FIELDS, *each}):
            raise InvalidInput(
                f"the command of {solver.name} has {{{name}}}, and no such parameter"
            )
        for name in sorted(each.keys() & OUR_FIELDS):
            advice = "; solver_seeds sweeps it" if name == "seed" else ""
            raise InvalidInput(
                f"{name} is filled in for {solver.name}, and is no parameter{advice}"
            )
    built_in = {name for each in all_games() for name in each.engines.built_in}
    if given and ("cpsat" in names or built_in.issuperset(names)):
        # Only a spec that has parameters pays for importing OR-Tools.
        from boxsolve.solvers.cpsat_parameters import configured_solver

        try:
            configured_solver(given)
        except InvalidInput as error:
            if not choices.solvers:
                raise
            place = f"[solvers.{next(iter(choices.solvers))}]"
            advice = f"parameters under [vary] go to every engine; put a solver's own under {place}"
            raise InvalidInput(f"{advice} ({error})") from None
        if "random_seed" in given and configuration["solver_seed"] is not None:
            raise InvalidInput("random_seed would override solver_seeds; give only one of them")
    return sets


def _checked(key: str, value: Any, choices: Choices, game: str | None) -> Any:
    """A value in the form in which it is stored."""
    if key == "engine":
        return _engine(words(value, key), choices, game)
    if key == "encoding":
        encoding_named(game, words(value, key))
    if key == "count_plans":
        return as_truth(value, key)
    if key == "limit" and value == "all":
        return None
    if key in ("limit", "max_pulses"):
        return typed(value)
    if values := variations().get(key):
        if game and key not in variations(game):
            raise not_for_game(key, game)
        if isinstance(values[0], bool):
            return as_truth(value, key)
        if value not in values:
            raise not_one_of(key, value, map(str, values))
    return _storable(key, value)


def _storable(key: str, value: Any) -> Any:
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError):
        raise InvalidInput(f"{key} takes numbers, text and lists, not {quoted(value)}") from None


def _engine(engine: str, choices: Choices, game: str | None) -> str:
    task = choices.task
    if task.engines == "none" and engine != "auto":
        raise InvalidInput("this task chooses its own engines, so `engine` cannot be set")
    known = [*engine_names(game), *choices.solvers]
    given = line_up(engine) if task.engines == "several" else [engine]
    names = [name if name in known else name.strip().lower() for name in given]
    for name in names:
        if name not in known:
            raise not_one_of("engine", name, known)
    return "+".join(names) or "auto"

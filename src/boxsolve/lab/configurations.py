"""The `[vary]` tables of a spec: every way in which each board is to be tried."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.validation import as_truth
from boxsolve.lab.spec_text import axis, table, typed, words
from boxsolve.lab.tasks import ENGINE_KEYS, Task, line_up
from boxsolve.workflows.engines import engine_names
from boxsolve.workflows.modelling import encoding_named
from boxsolve.workflows.sampling import not_for_game
from boxsolve.workflows.trials import variations

Configuration = dict[str, Any]
"""A value for every key of `[vary]`. A variation left as the board has it is None."""

_MOST_COMBINATIONS = 10_000
_IGNORED_BY = {
    "parameters": {"auto", "search", "sat", "reference"},
    "encoding": {"search", "reference"},
}


def canonical(definition: Mapping[str, Any]) -> str:
    """The one text of a definition, by which it is stored and recognised."""
    return json.dumps(definition, sort_keys=True)


def defaults(task: Task) -> Configuration:
    """The configuration of a spec that varies nothing."""
    usual = Settings()
    settings = {key: getattr(usual, key) for key in ENGINE_KEYS if key != "engine"}
    return {"engine": "auto", **settings, **dict.fromkeys(variations()), **task.options}


def settings_of(configuration: Configuration, **limits: Any) -> Settings:
    """What a configuration asks of an engine."""
    return Settings(**{key: configuration[key] for key in ENGINE_KEYS if key != "engine"}, **limits)


def idle_settings(configurations: Sequence[Configuration]) -> Iterator[str]:
    """The settings that are given only to engines which ignore them, and so measure nothing."""
    usual = Settings()
    for key, ignoring in _IGNORED_BY.items():
        engines = {each["engine"] for each in configurations if each[key] != getattr(usual, key)}
        if engines and engines <= ignoring:
            yield key


def combinations(axes: Mapping[str, object]) -> Iterator[dict[str, Any]]:
    """Every way to take one value from each axis."""
    values = [axis(value, key) for key, value in axes.items()]
    if prod(map(len, values)) > _MOST_COMBINATIONS:
        raise InvalidInput(f"its combinations are past the limit of {_MOST_COMBINATIONS:,}")
    return (dict(zip(axes, chosen, strict=True)) for chosen in product(*values))


def read_configurations(
    vary: object, task: Task, game: str | None, elsewhere: Mapping[str, str]
) -> list[Configuration]:
    """The checked combinations of one table or of several, for boards of one game or of any."""
    usual, found = defaults(task), []
    for block in axis(vary, "vary"):
        axes = table(block, "vary", usual, elsewhere)
        if "parameters" in axes:
            axes["parameters"] = list(_parameter_sets(axes["parameters"]))
        for chosen in combinations(axes):
            checked = {key: _checked(key, value, task, game) for key, value in chosen.items()}
            settings_of(usual | checked)
            found.append(usual | checked)
    return found


def _parameter_sets(value: object) -> Iterator[dict[str, Any]]:
    # Only a spec that has parameters pays for importing OR-Tools.
    from boxsolve.solvers.cpsat_parameters import configured_solver

    for block in axis(value, "parameters"):
        if not isinstance(block, Mapping):
            example = "{ num_workers = 2 }"
            raise InvalidInput(f"parameters are a table, such as {example}, not {quoted(block)}")
        for chosen in combinations(block):
            configured_solver(chosen)
            yield {name: typed(value) for name, value in chosen.items()}


def _checked(key: str, value: Any, task: Task, game: str | None) -> Any:
    """A value in the form in which it is stored."""
    if key == "engine":
        return _engine(words(value, key), task, game)
    if key == "encoding":
        encoding_named(game, words(value, key))
    if key == "count_plans":
        return as_truth(value, key)
    if key == "limit" and value == "all":
        return None
    if key in ("limit", "max_pulses"):
        return typed(value)
    if choices := variations().get(key):
        if game and key not in variations(game):
            raise not_for_game(key, game)
        if isinstance(choices[0], bool):
            return as_truth(value, key)
        if value not in choices:
            raise not_one_of(key, value, map(str, choices))
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError):
        raise InvalidInput(f"{key} takes numbers, text and lists, not {quoted(value)}") from None


def _engine(engine: str, task: Task, game: str | None) -> str:
    if task.engines == "none" and engine != "auto":
        raise InvalidInput("this task chooses its own engines, so `engine` cannot be set")
    known = engine_names(game)
    given = line_up(engine) if task.engines == "several" else [engine]
    names = [name if name in known else name.strip().lower() for name in given]
    for name in names:
        if name not in known:
            raise not_one_of("engine", name, known)
    return "+".join(names) or "auto"

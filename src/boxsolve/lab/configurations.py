"""Configurations: the ways in which an experiment tries each board, and their names in reports."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from boxsolve.core.engine import Settings
from boxsolve.core.terminal import harmless

Configuration = dict[str, Any]
"""A value for every key of `[vary]`, and a `solver_seed`. What is left as it comes is None."""

ENGINE_KEYS = ("engine", "encoding", "parameters", "limit", "count_plans", "max_pulses")
"""The keys of `[vary]` that say how a puzzle is solved."""

SEED_PARAMETER = "random_seed"

STANDARD = "standard"
"""What a spec and a table call the absence of a variant."""

VARIATIONS_OF: dict[str, dict[str, object]] = {
    "blackbox": {"reflection_first": False},
    "nucleus": {
        "emitters_block": False,
        "vacated_cells_free": True,
        "variant": STANDARD,
        "particle_order": "listed",
    },
}
"""The ways in which `[vary]` can change a game's boards, each with its usual value."""

VARIATIONS = VARIATIONS_OF["blackbox"] | VARIATIONS_OF["nucleus"]


def canonical(definition: Mapping[str, Any]) -> str:
    """The one text of a definition, by which it is stored and recognised."""
    return json.dumps(definition, sort_keys=True)


def defaults(task_options: Mapping[str, Any]) -> Configuration:
    """The configuration of a spec that varies nothing."""
    usual = Settings()
    settings = {key: getattr(usual, key) for key in ENGINE_KEYS[1:]}
    unset = dict.fromkeys(("solver_seed", *VARIATIONS))
    return {"engine": "auto", **settings, **unset, **task_options}


def settings_of(configuration: Configuration, **limits: Any) -> Settings:
    """What a configuration asks of an engine."""
    asked = {key: configuration[key] for key in ENGINE_KEYS[1:]}
    return Settings(**asked, seed=configuration["solver_seed"], **limits)


def solving_key(configuration: Mapping[str, Any]) -> str:
    """What configurations share if they differ only in seeds, rules or the task's options."""
    parameters = {k: v for k, v in configuration["parameters"].items() if k != SEED_PARAMETER}
    return canonical({key: configuration[key] for key in ENGINE_KEYS} | {"parameters": parameters})


def assignment(name: str, value: object) -> str:
    """A setting as it stands in a configuration's name."""
    return f"{name}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


def names(
    configurations: Mapping[int, Mapping[str, Any]], labels: Mapping[str, str]
) -> dict[int, str]:
    """Each one's label or else its engine, and the unusual settings that set it apart."""
    keys = {number: solving_key(each) for number, each in configurations.items()}
    by_label: dict[str | None, dict[str, Configuration]] = defaultdict(dict)
    for key in keys.values():
        by_label[labels.get(key)][key] = json.loads(key)
    found = {}
    for label, alike in by_label.items():
        varying = [k for k in ENGINE_KEYS if len({repr(each[k]) for each in alike.values()}) > 1]
        shared: dict[str, dict[str, Any]] = {}  # the parameters that an engine always has
        for each in alike.values():
            given: dict[str, Any] = each["parameters"]
            before = shared.get(each["engine"], given)
            shared[each["engine"]] = {k: v for k, v in before.items() if given.get(k) == v}
        for key, each in alike.items():
            head = [label, *[each["engine"]] * ("engine" in varying)] if label else [each["engine"]]
            words = head + _unusual(each, varying, shared[each["engine"]])
            found[key] = harmless(" ".join(words)).lstrip("_")
    return {number: found[key] for number, key in keys.items()}


def _unusual(each: Configuration, varying: list[str], shared: Mapping[str, Any]) -> list[str]:
    usual, words = vars(Settings()), []
    for key in varying:
        if key == "parameters":
            words += [assignment(*item) for item in each[key].items() if item[0] not in shared]
        elif key != "engine" and each[key] != usual[key]:
            value = "all" if each[key] is None else each[key]
            words.append(value if key == "encoding" else assignment(key, value))
    return words

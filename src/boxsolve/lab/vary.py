"""The `[vary]` tables of a spec, as the configurations that they stand for."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any

from boxsolve.core.engine import Settings
from boxsolve.core.engines import BUILT_IN
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.shapes import not_for_game
from boxsolve.games import GAMES, game_named
from boxsolve.jobs.models import require_encoding
from boxsolve.jobs.register import engine_names
from boxsolve.lab.configurations import (
    STANDARD,
    VARIATIONS,
    VARIATIONS_OF,
    Configuration,
    defaults,
    settings_of,
    solving_key,
)
from boxsolve.lab.outside import OUR_FIELDS, OutsideSolver
from boxsolve.lab.spec_form import MOST_COMBINATIONS, Vary
from boxsolve.lab.tasks import Task, engines_in
from boxsolve.nucleus.variants import variant_named

_ORDERS = ("listed", "reversed")
_IGNORED_BY = {
    "parameters": {"auto", "search", "sat", "reference"},
    # `auto` reads these only on the rare board that it hands over to `sat`.
    "encoding": {"auto", "search", "reference"},
    "solver_seed": {"auto", "search", "reference"},
}


def combinations(axes: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    """Every way to take one value from each axis."""
    if prod(map(len, axes.values())) > MOST_COMBINATIONS:
        raise InvalidInput(f"its combinations are past the limit of {MOST_COMBINATIONS:,}")
    return (dict(zip(axes, chosen, strict=True)) for chosen in product(*axes.values()))


def parameter_sets(tables: Sequence[Mapping[str, Sequence[Any]]]) -> list[dict[str, Any]]:
    """Each set that some tables of parameters sweep."""
    return [_plain("parameters", chosen) for table in tables for chosen in combinations(table)]


@dataclass
class VaryReader:
    """Reads one spec's `[vary]` tables, and collects their labels and warnings."""

    task: Task
    solvers: Mapping[str, tuple[OutsideSolver, list[dict[str, Any]]]]
    """Each outside solver, with the sets of parameters that its own table sweeps."""
    solver_seeds: list[int] | None
    labels: dict[str, str] = field(default_factory=dict)
    """By `solving_key`."""
    warnings: list[str] = field(default_factory=list)

    def read(self, table: object, game: str | None) -> Iterator[Configuration]:
        """The checked combinations of one table, for boards of one game or of any."""
        axes = Vary.read(table, self.task.options).given()
        label = axes.pop("label", None)
        axes["solver_seed"] = axes.pop("solver_seeds", self.solver_seeds) or [None]
        if "parameters" in axes:
            axes["parameters"] = parameter_sets(axes["parameters"])
        usual = defaults(self.task.options)
        for chosen in combinations(axes):
            each = usual | {key: self._checked(key, value, game) for key, value in chosen.items()}
            settings_of(each)
            each = self._without_counts(each, game)
            for parameters in self._engines_parameters(each):
                found = each | {"parameters": parameters}
                if label and (had := self.labels.setdefault(solving_key(found), label)) != label:
                    raise InvalidInput(
                        f"the labels {quoted(had)} and {quoted(label)} name the same engine and "
                        "settings; rules and a task's options cannot be labelled"
                    )
                yield found

    def _checked(self, key: str, value: Any, game: str | None) -> Any:
        """A value in the form in which it is stored."""
        if key == "engine":
            return self._engine(value, game)
        if key == "encoding":
            game_named(game).encodings.named(value) if game else require_encoding(value)
        if game and key in VARIATIONS and key not in VARIATIONS_OF[game]:
            raise not_for_game(key, game)
        if key == "variant" and value != STANDARD:
            variant_named(value)
        if key == "particle_order" and value not in _ORDERS:
            raise not_one_of(key, value, _ORDERS)
        return _plain(key, value)

    def _engine(self, engine: str, game: str | None) -> str:
        if self.task.engines == "none" and engine != "auto":
            raise InvalidInput("this task chooses its own engines, so `engine` cannot be set")
        known = [*engine_names(game), *self.solvers]
        given = engines_in(engine) if self.task.engines == "several" else [engine]
        names = [name if name in known else name.strip().lower() for name in given]
        for name in names:
            if name not in known:
                raise not_one_of("engine", name, known)
        return "+".join(names) or "auto"

    def _without_counts(self, each: Configuration, game: str | None) -> Configuration:
        """An encoding that keeps only one answer is asked for only one."""
        name, one_answer = each["encoding"], {"blackbox": 1, "nucleus": False}
        for title in [game] if game else GAMES:
            encodings = game_named(title).encodings
            key = "limit" if title == "blackbox" else "count_plans"
            keeps_one = name in encodings.names and encodings.named(name).keeps == "one"
            if keeps_one and each[key] != one_answer[title]:
                each = each | {key: one_answer[title]}
                self.warnings.append(
                    f"{name} keeps only one answer, so it runs with {key} = "
                    f"{json.dumps(each[key])}; set that for its rivals too, or it does less work"
                )
        return each

    def _engines_parameters(self, configuration: Configuration) -> list[dict[str, Any]]:
        """A configuration's sets of parameters, checked as its engine's. A plugin's are its own."""
        engine, given = configuration["engine"], configuration["parameters"]
        names = engine.split("+") if self.task.engines == "several" else [engine]
        sets = [given]
        outside = [self.solvers[name] for name in names if name in self.solvers]
        for _, own_sets in outside:
            sets = [own | each for own in own_sets for each in sets]
        if any(sets) and len(outside) + ("cpsat" in names) > 1:
            raise InvalidInput(f"the engines of {engine} cannot share one table of parameters")
        for (solver, _), each in product(outside, sets):
            for name in sorted(solver.fields - {*OUR_FIELDS, *each}):
                cause = f"the command of {solver.name} has {{{name}}}, and no such parameter"
                raise InvalidInput(cause)
            for name in sorted(each.keys() & OUR_FIELDS):
                advice = "; solver_seeds sweeps it" if name == "seed" else ""
                cause = f"{name} is filled in for {solver.name}, and is no parameter{advice}"
                raise InvalidInput(cause)
        if given and ("cpsat" in names or set(BUILT_IN).issuperset(names)):
            self._require_cpsat_parameters(given)
            if "random_seed" in given and configuration["solver_seed"] is not None:
                raise InvalidInput("random_seed would override solver_seeds; give only one of them")
        return sets

    def _require_cpsat_parameters(self, given: Mapping[str, object]) -> None:
        # Only a spec that has parameters pays for importing OR-Tools.
        from boxsolve.solvers.cpsat_parameters import configured_solver

        try:
            configured_solver(given)
        except InvalidInput as error:
            if not self.solvers:
                raise
            place = f"[solvers.{next(iter(self.solvers))}]"
            advice = f"parameters under [vary] go to every engine; put a solver's own under {place}"
            raise InvalidInput(f"{advice} ({error})") from None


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


def _plain(key: str, value: Any) -> Any:
    try:
        return json.loads(json.dumps(value))
    except (TypeError, ValueError):
        raise InvalidInput(f"{key} takes numbers, text and lists, not {quoted(value)}") from None

"""An experiment's spec, read and checked."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from math import isinf
from pathlib import Path
from random import Random
from typing import Any

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, positive_limit
from boxsolve.core.plugins import load_plugin
from boxsolve.core.shapes import DrawOptions
from boxsolve.core.trials import variations
from boxsolve.core.validation import as_truth, whole_number
from boxsolve.games import all_games, game_named, shape_of
from boxsolve.lab.boards import narrowing
from boxsolve.lab.configurations import (
    Choices,
    Configuration,
    canonical,
    combinations,
    parameter_sets,
    read_configurations,
    read_seeds,
)
from boxsolve.lab.outside import OutsideSolver
from boxsolve.lab.spec_text import axis, parse, table, typed, words
from boxsolve.lab.tasks import ENGINE_KEYS, task_named
from boxsolve.reading.decoding import MEGABYTE, read_text

_TOP_KEYS = (
    *("name", "description", "notes", "task", "plugins", "seed", "repeats"),
    *("solver_seeds", "time_limit", "memory_limit", "solvers", "instances", "vary"),
)
_INSTANCE_KEYS = ("game", *DrawOptions.__annotations__, "count", "fit_only", "files", "vary")
_HOMES = {
    **dict.fromkeys(_TOP_KEYS, "at the top of the spec, above every table"),
    **dict.fromkeys(_INSTANCE_KEYS, "under [instances]"),
    **dict.fromkeys((*ENGINE_KEYS, *variations()), "under [vary]"),
}
_MOST_BOARDS = 10**9


@dataclass
class BoardSource:
    """Where boards come from: one shape of random boards, or one file or folder."""

    definition: dict[str, Any]
    """Its `game`, `shape` and `fit_only`, or its `file` as the spec writes it.

    Options that a board does not show, such as `density`, are under `asked` if there are any.
    """
    label: str
    preset: str | None = None
    path: Path | None = None
    counts: dict[str, int] = field(default_factory=dict)
    """How many of its boards each configuration gets, by the configuration's canonical text."""


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What to run."""

    name: str
    description: str
    text: str
    task: str
    seed: int
    repeats: int
    time_limit: float | None
    memory_limit: float | None
    plugins: dict[str, tuple[str, bytes]]
    """Each plugin's path and code, by the name that the spec gives it."""
    solvers: list[OutsideSolver]
    sources: list[BoardSource]

    @property
    def meaning(self) -> dict[str, Any]:
        """What every row of a run shares. A spec that differs here is another experiment."""
        return {key: getattr(self, key) for key in ("task", "seed", "time_limit", "memory_limit")}


def read_spec(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    *,
    warn: Callable[[str], None],
    count: int | None = None,
    time_limit: float | None = None,
) -> Spec:
    """Read a file, or a dict of the same form, and load its plugins.

    `count` caps the boards of each source, and `time_limit` replaces the spec's own.
    """
    cap = _MOST_BOARDS if count is None else whole_number(count, "count", 1, _MOST_BOARDS)
    positive_limit(time_limit, "the time limit")
    if isinstance(spec, Mapping):
        text = json.dumps(dict(spec), indent=2, default=str)
        return _spec(spec, text, Path("experiment"), cap, time_limit)
    text = read_text(spec, limit=MEGABYTE)
    try:
        data = parse(text, _HOMES, lambda note: warn(f"{spec}: {note}"))
        return _spec(data, text, Path(spec), cap, time_limit)
    except InvalidInput as error:
        raise error.within(os.fspath(spec)) from None


def _spec(data: object, text: str, path: Path, cap: int, time_limit: float | None) -> Spec:
    top = table(data, "a spec", _TOP_KEYS, _HOMES)
    if "instances" not in top:
        raise InvalidInput("a spec needs an [instances] table, with a game and a count, or files")
    plugins = {}
    for name in axis(top["plugins"], "plugins") if top.get("plugins") else ():
        file = _beside(path, name, "a plugin")
        load_plugin(file, again=True)
        plugins[os.fspath(name)] = str(file.resolve()), file.read_bytes()
    task_name = top.get("task", "solve")
    solvers = dict(_solvers(top.get("solvers", {}), path))
    choices = Choices(task_named(task_name), solvers, top.get("solver_seeds"))
    read_seeds(choices.solver_seeds)
    sources: dict[str, BoardSource] = {}
    for block in axis(top["instances"], "instances"):
        _add_block(sources, block, top.get("vary", {}), choices, path, cap)
    return Spec(
        name=words(top.get("name", path.stem), "name"),
        description=words(top.get("description", ""), "description"),
        text=text,
        task=task_name,
        seed=whole_number(typed(top.get("seed", 0)), "seed", 0, 2**63 - 1),
        repeats=whole_number(typed(top.get("repeats", 1)), "repeats", 1, 10_000),
        time_limit=_limit(time_limit or top.get("time_limit", DEFAULT_SECONDS), "time_limit"),
        memory_limit=_limit(top.get("memory_limit", DEFAULT_GIGABYTES), "memory_limit"),
        plugins=plugins,
        solvers=[solver for solver, _ in solvers.values()],
        sources=list(sources.values()),
    )


def _solvers(
    tables: object, spec: Path
) -> Iterator[tuple[str, tuple[OutsideSolver, list[dict[str, Any]]]]]:
    """The `[solvers.NAME]` tables."""
    if not isinstance(tables, Mapping) or "command" in tables:
        raise InvalidInput("each outside solver has a table of its own, such as [solvers.kissat]")
    for name, block in tables.items():
        try:
            if (
                not words(name, "its name")
                or "+" in name
                or any(name in each.engines.built_in for each in all_games())
            ):
                raise InvalidInput("a solver needs a name of its own, with no + in it")
            given = table(block, "a solver", ("command", "parameters"), _HOMES)
            command = given.get("command")
            if not isinstance(command, list | tuple) or not command:
                example = '["kissat", "{cnf}"]'
                raise InvalidInput(f"command is a list, such as {example}, not {quoted(command)}")
            parts = [
                str(word) if isinstance(word, int | float | os.PathLike) else word
                for word in command
            ]
            checked = tuple(words(word, "each item of command") for word in parts)
            solver = OutsideSolver(name, checked, str(spec.parent.resolve()))
            yield name, (solver, list(parameter_sets(given.get("parameters", {}))))
        except InvalidInput as error:
            raise error.within(f"[solvers.{name}]") from None


def _limit(value: object, what: str) -> float | None:
    limit = positive_limit(typed(value), what)
    return None if isinf(limit) else limit


def _beside(spec: Path, name: object, what: str) -> Path:
    """A file that a spec names, which is found from the spec's own folder."""
    given = name if isinstance(name, os.PathLike) else words(name, what)
    return spec.parent / Path(given).expanduser()


def _add_block(
    sources: dict[str, BoardSource],
    block: object,
    vary: object,
    choices: Choices,
    path: Path,
    cap: int,
) -> None:
    """Add one `[instances]` table. Where tables overlap, a trial is still planned once."""
    try:
        given = table(block, "instances", _INSTANCE_KEYS, _HOMES)
        vary = given.pop("vary", vary)
        if "files" not in given and not given.keys() >= {"game", "count"}:
            raise InvalidInput("random boards need a game and a count; or name files instead")
        count = whole_number(typed(given.pop("count", _MOST_BOARDS)), "count", 1, _MOST_BOARDS)
        found = list(_files(given, path) if "files" in given else _shapes(given))
    except InvalidInput as error:
        raise error.within("[instances]") from None
    by_game: dict[str | None, list[Configuration]] = {}
    for source in found:
        game = source.definition.get("game")
        if game not in by_game:
            try:
                by_game[game] = read_configurations(vary, choices, game, _HOMES)
            except InvalidInput as error:
                raise error.within("[vary]") from None
        counts = sources.setdefault(canonical(source.definition), source).counts
        for configuration in by_game[game]:
            text = canonical(_only_changes(configuration, source))
            counts[text] = max(counts.get(text, 0), min(count, cap))


def _only_changes(configuration: Configuration, source: BoardSource) -> Configuration:
    """A configuration less the variations that change no board of the source.

    So a spec that gains `emitters_block = [false, true]` has half of those trials stored already.
    """
    as_drawn = {
        key: values[0]
        for key, values in variations().items()
        if key not in DrawOptions.__annotations__
    } | source.definition.get("shape", {})
    same = [key for key in variations() if configuration[key] == as_drawn.get(key)]
    return configuration | dict.fromkeys(same)


def _files(given: dict[str, Any], spec: Path) -> Iterator[BoardSource]:
    for key in given.keys() - {"files"}:
        raise InvalidInput(f"{key} is for random boards, and cannot stand beside files")
    for name in axis(given["files"], "files"):
        path = _beside(spec, name, "a file's name")
        if not (path.is_file() or path.is_dir()):
            raise InvalidInput(f"there is no such file or folder: {path}")
        written = Path(name).as_posix()
        yield BoardSource({"file": written}, written, path=path)


def _shapes(given: dict[str, Any]) -> Iterator[BoardSource]:
    for chosen in combinations(given):
        game = game_named(chosen.pop("game")).name
        fit_only = as_truth(chosen.pop("fit_only", False), "fit_only")
        options = {key: typed(value) for key, value in chosen.items() if value is not None}
        label = shape_of(game, options).summary + (", fit only" if fit_only else "")
        # A shape spelt out in full is the same source however a spec comes to name it.
        whole = shape_of(game, options | dict.fromkeys(narrowing(game, options)))
        traits = game_named(game).trials.traits(
            game_named(game).shapes.random_puzzle(whole, Random(0))
        )
        definition = {"game": game, "shape": traits, "fit_only": fit_only}
        if asked := {key: options[key] for key in options if key not in (*traits, "preset")}:
            definition["asked"] = asked
        yield BoardSource(definition, label, options.get("preset", "").lower() or None)

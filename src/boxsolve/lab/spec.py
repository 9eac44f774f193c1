"""An experiment's spec, from a file, a dict or a stored run, as the trials that it asks for."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf, isinf
from pathlib import Path
from random import Random
from typing import Any

from boxsolve.core.engines import BUILT_IN
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.limits import DEFAULT_SECONDS, positive_limit
from boxsolve.core.plugins import Plugin, run_plugin
from boxsolve.core.shapes import NARROWING, DrawOptions
from boxsolve.core.validation import whole_number
from boxsolve.games import game_named, shape_of
from boxsolve.lab.boards import traits
from boxsolve.lab.configurations import (
    STANDARD,
    VARIATIONS,
    VARIATIONS_OF,
    Configuration,
    canonical,
)
from boxsolve.lab.outside import OutsideSolver
from boxsolve.lab.spec_form import MOST_BOARDS, Instances, Solver, Top, parse
from boxsolve.lab.store import Store, reading
from boxsolve.lab.tasks import task_named
from boxsolve.lab.vary import VaryReader, combinations, idle_settings, parameter_sets
from boxsolve.reading.decoding import MEGABYTE, read_text

_WALL_SECONDS_A_CPU_SECOND = 10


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
class Origin:
    """A spec's text, and all else that it takes to read it."""

    text: str
    name: str
    folder: Path
    """Where its relative paths start."""
    count: int | None = None
    """A cap on the boards of each source."""
    time_limit: float | None = None
    """One that replaces the spec's."""
    plugins: Mapping[str, Plugin] = field(default_factory=dict)
    """Those that are read already, by name. They are run whether or not the spec names them."""
    packs: Mapping[str, Path] = field(default_factory=dict)
    """Files that stand in for those that the spec names."""


@dataclass(frozen=True, kw_only=True)
class Spec:
    """What to run."""

    origin: Origin
    name: str
    description: str
    repeats: int
    meaning: dict[str, Any]
    """The task, the seed and the limits. A spec that differs here is another experiment."""
    plugins: dict[str, Plugin]
    solvers: list[OutsideSolver]
    sources: list[BoardSource]
    labels: dict[str, str]


def read_spec(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    *,
    count: int | None,
    time_limit: float | None,
    plugins: Sequence[str | os.PathLike[str]],
    trust: bool,
    scratch: Path,
    warn: Callable[[str], None],
) -> Spec:
    """Read a spec, and run its plugins. A stored run's boards may be written to `scratch`."""
    if isinstance(spec, Mapping):
        text = json.dumps(dict(spec), indent=2, default=_as_json)
        origin = Origin(text=text, name="experiment", folder=Path())
    elif is_stored := Path(spec).is_dir():
        with reading(spec) as store:
            origin = _stored(store, scratch, whole=count is None)
    else:
        text = read_text(spec, limit=MEGABYTE)
        origin = Origin(text=text, name=Path(spec).stem, folder=Path(spec).parent)
    stored_plugins, added = list(origin.plugins), map(Plugin.read, plugins)
    origin = replace(origin, plugins={**origin.plugins, **{each.path: each for each in added}})
    if count is not None:
        origin = replace(origin, count=whole_number(count, "count", 1, MOST_BOARDS))
    if time_limit is not None:
        origin = replace(origin, time_limit=positive_limit(time_limit, "the time limit"))
    if isinstance(spec, Mapping):
        return _spec(Top.read(spec), origin, warn)
    with _within(os.fspath(spec)):
        if is_stored and origin.text.startswith("{"):  # it was a dict
            top = Top.read(json.loads(origin.text))
        else:
            top = Top.read(parse(origin.text, lambda note: warn(f"{spec}: {note}")))
        code = dict.fromkeys([*stored_plugins, *top.plugins, *top.solvers])
        if is_stored and code and not trust:
            raise InvalidInput(
                f"this run would execute code that is stored with it ({', '.join(code)}); "
                "its report shows that code, and --trust runs it"
            )
        return _spec(top, origin, warn)


def _as_json(value: Any) -> object:
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _stored(store: Store, scratch: Path, whole: bool) -> Origin:
    """The latest start of a run. One that finished holds all its boards, so needs no file."""
    facts, latest = store.facts(), store.sessions()[-1]
    folder, packs = Path(facts["folder"]), {}
    sources = store.definitions("sources") if whole and latest["finished"] else {}
    for source, definition in sources.items():
        unread = "SELECT 1 FROM trials WHERE source = ? AND puzzle_id IS NULL"
        if "file" in definition and not store.rows(unread, source).fetchone():
            packs[definition["file"]] = pack = scratch / f"{source}.jsonl"
            query = "SELECT puzzle_json FROM boards WHERE source = ? ORDER BY number"
            with pack.open("w", encoding="utf-8") as file:
                file.writelines(f"{text}\n" for (text,) in store.rows(query, source))
    return Origin(
        text=latest["spec"],
        name=latest["name"],
        folder=folder,
        count=facts["count"],
        time_limit=facts["time_limit"] or inf,
        plugins={
            name: Plugin(str(_beside(folder, name).resolve()), code)
            for name, code in latest["plugins"].items()
        },
        packs=packs,
    )


def _spec(top: Top, origin: Origin, warn: Callable[[str], None]) -> Spec:
    if top.instances is None:
        raise InvalidInput("a spec needs an [instances] table, with a game and a count, or files")
    plugins = {name: plugin for name, plugin in origin.plugins.items() if name not in top.plugins}
    for name in top.plugins:
        plugins[name] = origin.plugins.get(name) or Plugin.read(_beside(origin.folder, name))
    for plugin in plugins.values():
        run_plugin(plugin)
    solvers = dict(_solvers(top.solvers, origin.folder))
    reader = VaryReader(task_named(top.task), solvers, top.solver_seeds)
    sources: dict[str, BoardSource] = {}
    for table in top.instances:
        _add_sources(sources, table, top.vary, reader, origin)
    wall = top.time_limit
    if (
        "time_limit" not in top.given()
    ):  # beside a limit on CPU time, it only ends a trial that waits
        wall = max(DEFAULT_SECONDS, _WALL_SECONDS_A_CPU_SECOND * (_finite(top.cpu_limit) or 0))
    spec = Spec(
        origin=origin,
        name=top.name or origin.name,
        description=top.description,
        repeats=top.repeats,
        meaning={
            "task": top.task,
            "seed": top.seed,
            "time_limit": _finite(origin.time_limit or wall),
            "cpu_limit": _finite(top.cpu_limit),
            "memory_limit": _finite(top.memory_limit),
        },
        plugins=plugins,
        solvers=[solver for solver, _ in solvers.values()],
        sources=list(sources.values()),
        labels=reader.labels,
    )
    for warning in dict.fromkeys((*reader.warnings, *_unused(spec))):
        warn(warning)
    return spec


def _unused(spec: Spec) -> Iterator[str]:
    """Warnings of what a spec sets, and none of its trials would use."""
    chosen = [json.loads(text) for text in {text for each in spec.sources for text in each.counts}]
    if spec.meaning["task"] == "solve":
        yield from idle_settings(chosen)
    for solver in spec.solvers:
        own = [each for each in chosen if solver.name in each["engine"].split("+")]
        if not own:
            yield f'no trial runs {solver.name}; add engine = "{solver.name}" under [vary]'
        elif "seed" not in solver.fields and any(each["solver_seed"] for each in own):
            yield f"the command of {solver.name} has no {{seed}}, so every seed gives one search"


def _solvers(
    tables: Mapping[str, object], folder: Path
) -> Iterator[tuple[str, tuple[OutsideSolver, list[dict[str, Any]]]]]:
    """The `[solvers.NAME]` tables."""
    if "command" in tables:
        raise InvalidInput("each outside solver has a table of its own, such as [solvers.kissat]")
    for name, table in tables.items():
        with _within(f"[solvers.{name}]"):
            if not name or "+" in name or name in BUILT_IN:
                raise InvalidInput("a solver needs a name of its own, with no + in it")
            given = Solver.read(table)
            place = str(_beside(folder, given.folder).resolve())
            solver = OutsideSolver(name, tuple(given.command), place)
            yield name, (solver, parameter_sets(given.parameters))


def _add_sources(
    sources: dict[str, BoardSource],
    table: object,
    vary: Sequence[object],
    reader: VaryReader,
    origin: Origin,
) -> None:
    """Add one `[instances]` table. Where tables overlap, a trial is still planned once."""
    with _within("[instances]"):
        instances = Instances.read(table, DrawOptions.__annotations__)
        given = {key: axis for key, axis in instances.given().items() if axis is not None}
        if "files" not in given and not given.keys() >= {"game", "count"}:
            raise InvalidInput("random boards need a game and a count; or name files instead")
        axes = {key: axis for key, axis in given.items() if key not in ("count", "vary")}
        found = list(_files(axes, origin) if "files" in axes else _shapes(axes))
    count = min(instances.count, origin.count or MOST_BOARDS)
    by_game: dict[str | None, list[Configuration]] = {}
    for source in found:
        game = source.definition.get("game")
        if game not in by_game:
            with _within("[vary]"):
                tables = instances.vary or vary
                by_game[game] = [each for table in tables for each in reader.read(table, game)]
        counts = sources.setdefault(canonical(source.definition), source).counts
        for configuration in by_game[game]:
            text = canonical(_only_changes(configuration, source))
            counts[text] = max(counts.get(text, 0), count)


def _only_changes(configuration: Configuration, source: BoardSource) -> Configuration:
    """A configuration less the variations that change no board of the source.

    So a spec that gains `emitters_block = [false, true]` has half of those trials stored already.
    """
    as_drawn: dict[str, object] = {"particle_order": "listed"}
    if game := source.definition.get("game"):
        as_drawn = VARIATIONS_OF[game] | source.definition["shape"]
    same = [key for key in VARIATIONS if configuration[key] == as_drawn.get(key)]
    return configuration | dict.fromkeys(same)


def _files(axes: Mapping[str, list[Any]], origin: Origin) -> Iterator[BoardSource]:
    for key in axes.keys() - {"files"}:
        raise InvalidInput(f"{key} is for random boards, and cannot stand beside files")
    for name in axes["files"]:
        written = Path(name).as_posix()
        path = origin.packs.get(written) or _beside(origin.folder, name)
        if not (path.is_file() or path.is_dir()):
            raise InvalidInput(f"there is no such file or folder: {quoted(str(path), 300)}")
        yield BoardSource({"file": written}, written, path=path)


def _shapes(axes: Mapping[str, list[Any]]) -> Iterator[BoardSource]:
    for chosen in combinations(axes):
        game, fit_only = game_named(chosen.pop("game")), chosen.pop("fit_only", False)
        if chosen.get("variant") == STANDARD:
            del chosen["variant"]
        options = {key: value for key, value in chosen.items() if value is not None}
        label = shape_of(game.name, options).summary + (", fit only" if fit_only else "")
        # A shape spelt out in full is the same source however a spec comes to name it.
        whole = shape_of(game.name, options | dict.fromkeys(NARROWING))
        shape = traits(game.shapes.random_puzzle(whole, Random(0)))
        definition = {"game": game.name, "shape": shape, "fit_only": fit_only}
        if asked := {k: v for k, v in options.items() if k not in (*shape, *VARIATIONS, "preset")}:
            definition["asked"] = asked
        yield BoardSource(definition, label, options.get("preset", "").lower() or None)


def _finite(limit: float | None) -> float | None:
    return None if limit is None or isinf(limit) else limit


def _beside(folder: Path, name: str) -> Path:
    return folder / Path(name).expanduser()


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise error.within(place) from None

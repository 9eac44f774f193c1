"""`run`: starting, resuming or repeating an experiment."""

import os
import shlex
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from boxsolve.core.errors import Disagreement, InputWarning, InvalidInput, not_one_of
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.options import FOR_RESEARCHERS, Flag, Jobs
from boxsolve.core.terminal import counted
from boxsolve.core.workers import job_count
from boxsolve.lab import disputes
from boxsolve.lab.configurations import canonical, names, solving_key
from boxsolve.lab.machine import mixed_versions, versions_in_use
from boxsolve.lab.rows import CRASHED, DISAGREEMENT, ERROR, STATUSES, TIMEOUT, Done
from boxsolve.lab.store import Store, reading, writing

if TYPE_CHECKING:
    from boxsolve.lab.plan import Plan
    from boxsolve.lab.pool import Pool

FilePath = str | os.PathLike[str]

_RETRIED = {None: (), "errors": (ERROR, CRASHED), "all": (ERROR, CRASHED, TIMEOUT)}
_MOST_MESSAGES = 10


class SourceSummary(NamedTuple):
    """What a spec asks of one shape or file."""

    label: str
    boards: int
    trials: int


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    """Where a run stands."""

    name: str
    planned: int
    """The trials that the spec asks for."""
    kept: int
    """Those of them that were stored already."""
    ran: int
    """Those that this call ran."""
    sources: tuple[SourceSummary, ...]
    """The label of each shape or file, with its numbers of boards and of trials."""
    statuses: dict[str, int]
    """How many stored trials ended in each way."""
    invalid: int
    """The errors that are puzzles which could not be read."""
    messages: dict[str, int]
    """The commonest causes of errors and crashes, with their counts."""
    disagreements: tuple[Path, ...] = ()
    """The saved puzzles on which answers differ."""
    unsound: tuple[str, ...] = ()
    """The configurations that a replayed answer proves wrong."""

    def to_json(self) -> dict[str, object]:
        """The summary as `--json` prints it."""
        return vars(self) | {
            "sources": [source._asdict() for source in self.sources],
            "disagreements": list(map(str, self.disagreements)),
        }


class RunDisagrees(Disagreement):
    """A finished run has answers that conflict. `summary` is what `run` would have returned."""

    def __init__(self, summary: RunSummary) -> None:
        super().__init__(summary)
        self.summary = summary

    def __str__(self) -> str:
        saved, unsound = self.summary.disagreements, self.summary.unsound
        if not saved:
            return "an answer failed its replay; the trial's message has the puzzle"
        out = saved[0].parents[1]
        blame = "no replay settles which is wrong"
        if unsound:
            blame = f"a replay proves {' and '.join(unsound)} unsound"
        again = shlex.join(["boxsolve", "run", str(out / disputes.SPEC), "-o", str(out / "again")])
        return (
            f"the answers disagree on {counted(len(saved), 'puzzle')}, and {blame}. "
            f"They are saved in {saved[0].parent}, and this repeats the fault: {again}"
        )


def run(
    spec: FilePath | Mapping[str, Any],
    out: Annotated[
        FilePath | None,
        Flag("The folder for the trials.", "DIR", ("--out", "-o"), Path | None),
    ] = None,
    *,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Flag("Send the trials to this Dask scheduler.", "ADDRESS")
    ] = None,
    retry: Literal["errors", "all"] | None = None,
    count: Annotated[int | None, Flag("Take at most N boards of each shape or file.", "N")] = None,
    time_limit: Annotated[float | None, Flag("Replace the spec's time_limit.", "SECONDS")] = None,
    dry_run: Annotated[bool, Flag("Count the trials, and run and write nothing.")] = False,
    plugins: Annotated[
        Sequence[FilePath] | None,
        Flag(
            "Add a Python file to the spec's plugins.",
            "FILE.py",
            ("--plugin",),
            list[Path] | None,
            FOR_RESEARCHERS,
        ),
    ] = None,
    trust: Annotated[
        bool, Flag("With a run's folder: run the plugins and solver commands that it stores.")
    ] = False,
    allow_plugin_changes: Annotated[
        bool, Flag("Keep the stored trials although a plugin or a command has changed.")
    ] = False,
    progress: Progress = no_progress,
) -> RunSummary:
    """Run those trials of a spec that the folder `out` lacks.

    `spec` is a TOML file, a dict, or a run's folder, which is resumed, or with `out` repeated.
    `retry` runs stored failures again: "errors" for errors and crashes, "all" for time-outs too.
    If answers disagree, the run is finished, the puzzles are saved, and `Disagreement` is raised.
    """
    # These load pydantic and both games, which `--help` does not need.
    from boxsolve.lab.plan import Plan
    from boxsolve.lab.pool import LocalPool
    from boxsolve.lab.spec import read_spec

    if retry not in _RETRIED:
        raise not_one_of("kind of retry", retry, filter(None, _RETRIED))
    if scheduler is not None and jobs is not None:
        raise InvalidInput("jobs are local processes; a scheduler's workers set their own number")
    stored = spec if not isinstance(spec, Mapping) and Path(spec).is_dir() else None
    out = out or stored
    if out is None and not dry_run:
        raise InvalidInput("say which folder the run goes in, with --out DIR")
    processes = job_count(jobs)
    with TemporaryDirectory(prefix="boxsolve-") if stored else nullcontext("") as scratch:
        read = read_spec(
            spec,
            count=count,
            time_limit=time_limit,
            plugins=[plugins] if isinstance(plugins, str | os.PathLike) else plugins or (),
            trust=trust,
            scratch=Path(scratch),
            warn=_warn,
        )
        with reading(out, or_empty=True) if dry_run or not out else writing(Path(out)) as store:
            plan = Plan(read, store, _RETRIED[retry], allow_plugin_changes)
            for warning in plan.warnings():
                _warn(warning)
            for solver in plan.experiment.solvers if scheduler is None else ():
                solver.program()
            if dry_run or not out:
                return _summary(plan, store, 0, None)
            pool: Pool
            if scheduler is None:
                pool = LocalPool(plan.experiment, processes)
            else:
                from boxsolve.lab.cluster import ClusterPool

                pool = ClusterPool(plan.experiment, scheduler, _warn)
            with closing(pool):
                ran = _run_trials(plan, store, pool, progress)
            summary = _summary(plan, store, ran, Path(out))
    if summary.statuses[DISAGREEMENT]:
        raise RunDisagrees(summary)
    return summary


def _warn(text: str) -> None:
    warnings.warn(text, InputWarning, stacklevel=3)


def _begin(plan: "Plan", store: Store, machines: list[dict[str, Any]]) -> int:
    """Record a session, with all that it takes to repeat it."""
    spec, facts = plan.spec, store.facts()
    chosen = set(map(solving_key, plan.experiment.configurations.values()))
    labels = {key: label for key, label in facts.get("labels", {}).items() if key not in chosen}
    return store.begin(
        {
            **spec.meaning,
            "solvers": facts.get("solvers", {}) | {one.name: one.command for one in spec.solvers},
            "labels": labels | spec.labels,
            "folder": str(spec.origin.folder.resolve()),
            "count": spec.origin.count,
            "caveats": facts.get("caveats", []),
        },
        [
            (number, canonical(source.definition), source.label, source.preset)
            for number, source, _ in plan.sources
        ],
        [(number, text) for text, number in plan.configurations.items()],
        {
            "name": spec.name,
            "description": spec.description,
            "spec": spec.origin.text,
            "plugins_json": {
                name: code if isinstance(code, str) else decode_source(code)
                for name, (_, code) in spec.plugins.items()
            },
            "planned": plan.planned,
            "kept": plan.kept,
            "versions_json": versions_in_use(machines),
            "hardware_json": machines,
        },
    )


def _run_trials(plan: "Plan", store: Store, pool: "Pool", progress: Progress) -> int:
    """Run and store the plan's trials, and return how many there were."""
    from boxsolve.lab.pool import WAIT_SECONDS, results

    session = _begin(plan, store, pool.hardware())
    ran, saved_at = 0, 0.0
    unsaved: list[Done] = []
    described: object = None
    try:
        for ended in results(pool, plan.assignments()):
            # A cluster's workers may come late.
            if ended and described != (machines := pool.hardware()):
                described, versions = machines, versions_in_use(machines)
                store.describe(session, machines, versions, finished=False)
                for warning in mixed_versions(store.versions_of_trials(), versions):
                    _warn(warning)
            unsaved += ended
            # Trials that end within a moment of each other share one write to the disk.
            if unsaved and monotonic() - saved_at >= WAIT_SECONDS:
                store.save(session, unsaved)
                unsaved, saved_at = [], monotonic()
            store.catch_up()
            for done in ended:
                for warning in done.warnings:
                    _warn(warning)
            ran += len(ended)
            progress(ran, plan.planned - plan.kept)
    finally:
        store.save(session, unsaved)
    store.describe(session, pool.hardware(), versions_in_use(pool.hardware()), finished=True)
    return ran


def _summary(plan: "Plan", store: Store, ran: int, out: Path | None) -> RunSummary:
    """Where the run stands. With `out`, any disagreements are saved there."""
    spec, found = plan.spec, disputes.find_disputes(store)
    plugins = [plugin.path for plugin in spec.plugins.values()]
    saved = disputes.save_disputes(store, found, out, plugins, spec.solvers) if out else ()
    claims = [claim for each in found.claims.values() for claim in each]
    statuses = store.statuses() - Counter(c.status for c in claims if c.key in found.faults)
    statuses[DISAGREEMENT] += len(found.faults)
    named = names(store.tried(), store.facts()["labels"]) if found.unsound else {}
    messages = store.rows(
        "SELECT message, count(*) FROM trials WHERE status IN (?, ?) AND message IS NOT NULL"
        " GROUP BY message ORDER BY count(*) DESC, min(source), min(number) LIMIT ?",
        *(ERROR, CRASHED, _MOST_MESSAGES),
    )
    return RunSummary(
        name=spec.name,
        planned=plan.planned,
        kept=plan.kept,
        ran=ran,
        sources=tuple(
            SourceSummary(each.source.label, each.boards, spec.repeats * sum(each.counts.values()))
            for each in plan.sources
        ),
        statuses={status: statuses[status] for status in STATUSES},
        invalid=store.rows("SELECT count(*) FROM trials WHERE verdict = 'invalid'").fetchone()[0],
        messages=dict(messages),
        disagreements=saved,
        unsound=tuple(dict.fromkeys(name for n, name in named.items() if n in found.unsound)),
    )

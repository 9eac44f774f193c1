"""`run`: starting or resuming an experiment."""

import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from time import monotonic
from typing import Any, Literal, NamedTuple

from boxsolve.core.errors import Disagreement, InputWarning, InvalidInput, not_one_of
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.terminal import counted
from boxsolve.core.workers import job_count
from boxsolve.lab.configurations import canonical, idle_settings
from boxsolve.lab.disputes import save_disputes
from boxsolve.lab.findings import false_timeouts
from boxsolve.lab.machine import versions_in_use
from boxsolve.lab.mixing import mixed_trials, mixed_versions, mixed_workers
from boxsolve.lab.plan import Plan
from boxsolve.lab.pool import WAIT_SECONDS, LocalPool, Pool, results
from boxsolve.lab.rows import CRASHED, DISAGREEMENT, ERROR, OK, STATUSES, TIMEOUT, Done
from boxsolve.lab.spec import Spec, read_spec
from boxsolve.lab.store import Store, reading, writing
from boxsolve.lab.trial_runner import Brief

SpecLike = str | os.PathLike[str] | Mapping[str, Any]
Retry = Literal["errors", "all"] | None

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

    def to_json(self) -> dict[str, object]:
        """The summary as `--json` prints it."""
        return vars(self) | {
            "sources": [source._asdict() for source in self.sources],
            "disagreements": list(map(str, self.disagreements)),
        }

    def require_agreement(self) -> None:
        """Raise `Disagreement` if any answers differ."""
        if self.disagreements:
            raise Disagreement(
                f"the answers disagree on {counted(len(self.disagreements), 'puzzle')}, saved in "
                f"{self.disagreements[0].parent} for `boxsolve verify`"
            )
        if self.statuses[DISAGREEMENT]:
            raise Disagreement("an answer failed its replay; the trial's message has the puzzle")


def run(
    spec: SpecLike,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    retry: Retry = None,
    count: int | None = None,
    time_limit: float | None = None,
    dry_run: bool = False,
    allow_plugin_changes: bool = False,
    progress: Progress = no_progress,
) -> RunSummary:
    """Run those trials of a spec that the folder `out` lacks. `spec` is a TOML file or a dict.

    `retry` runs stored failures again: "errors" for errors and crashes, "all" for time-outs too.
    `count` caps the boards of each shape or file, and `time_limit` replaces the spec's. If answers
    disagree, the run is finished, the puzzles are saved, and `Disagreement` is raised.
    """

    def warn(text: str) -> None:
        warnings.warn(text, InputWarning, stacklevel=2)

    summary = conduct(
        spec,
        Path(out),
        jobs=jobs,
        scheduler=scheduler,
        retry=retry,
        count=count,
        time_limit=time_limit,
        dry_run=dry_run,
        allow_plugin_changes=allow_plugin_changes,
        progress=progress,
        warn=warn,
    )
    if not dry_run:
        summary.require_agreement()
    return summary


def conduct(
    spec: SpecLike,
    out: Path | None,
    *,
    jobs: int | None,
    scheduler: str | None,
    retry: Retry,
    count: int | None,
    time_limit: float | None,
    dry_run: bool,
    allow_plugin_changes: bool,
    progress: Progress,
    warn: Callable[[str], None],
) -> RunSummary:
    """`run`, with warnings and disagreements left to the caller."""
    if retry not in _RETRIED:
        raise not_one_of("kind of retry", retry, filter(None, _RETRIED))
    if scheduler is not None and jobs is not None:
        raise InvalidInput("jobs are local processes; a scheduler's workers set their own number")
    processes = job_count(jobs)
    read = read_spec(spec, warn=warn, count=count, time_limit=time_limit)
    with reading(out, or_empty=True) if dry_run or not out else writing(out) as store:
        plan = Plan(read, store, _RETRIED[retry], allow_plugin_changes)
        for warning in (*mixed_trials(plan, store), *_idle_settings(read)):
            warn(warning)
        brief = _brief(plan)
        for solver in brief.solvers if scheduler is None else ():
            solver.program()
        if dry_run or not out:
            return _summary(plan, store, 0, ())
        pool: Pool
        if scheduler is None:
            pool = LocalPool(brief, processes)
        else:
            from boxsolve.lab.cluster import ClusterPool

            pool = ClusterPool(brief, scheduler, warn)
        with closing(pool):
            ran = _session(plan, store, pool, progress, warn)
        return _summary(plan, store, ran, save_disputes(store, out))


def _idle_settings(spec: Spec) -> Iterator[str]:
    """Warnings of what a spec sets, and none of its trials would use."""
    chosen = [json.loads(text) for text in {text for each in spec.sources for text in each.counts}]
    if spec.task == "solve":
        yield from idle_settings(chosen)
    for solver in spec.solvers:
        own = [each for each in chosen if solver.name in each["engine"].split("+")]
        if not own:
            yield f'no trial runs {solver.name}; add engine = "{solver.name}" under [vary]'
        elif "seed" not in solver.fields and any(each["solver_seed"] for each in own):
            yield f"the command of {solver.name} has no {{seed}}, so every seed gives one search"


def _brief(plan: Plan) -> Brief:
    used = {number for share in plan.shares for number in share.counts}
    chosen = {n: json.loads(text) for text, n in plan.configurations.items() if n in used}
    engines = {name for each in chosen.values() for name in each["engine"].split("+")}
    return Brief(
        **plan.spec.meaning,
        plugins=tuple(plan.spec.plugins.values()),
        sources={share.id: share.source.definition for share in plan.shares},
        configurations=chosen,
        solvers=tuple(solver for solver in plan.spec.solvers if solver.name in engines),
    )


def _session(
    plan: Plan, store: Store, pool: Pool, progress: Progress, warn: Callable[[str], None]
) -> int:
    """Run and store the plan's trials, and return how many there were."""
    spec, machines = plan.spec, pool.hardware()
    commands = store.meaning().get("solvers", {}) | {
        each.name: each.command for each in spec.solvers
    }
    session = store.begin(
        spec.meaning | ({"solvers": commands} if commands else {}),
        [
            (number, canonical(source.definition), source.label, source.preset)
            for number, source, _ in plan.shares
        ],
        [(number, text) for text, number in plan.configurations.items()],
        {
            "name": spec.name,
            "description": spec.description,
            "spec": spec.text,
            "plugins_json": {name: decode_source(code) for name, (_, code) in spec.plugins.items()},
            "planned": plan.planned,
            "kept": plan.kept,
            "versions_json": versions_in_use(machines),
            "hardware_json": machines,
        },
    )
    ran, saved_at = 0, 0.0
    unsaved: list[Done] = []
    described: object = None
    try:
        for ended in results(pool, plan.orders()):
            if ended and described != (
                machines := pool.hardware()
            ):  # a cluster's workers come late
                described, versions = machines, versions_in_use(machines)
                store.describe(session, machines, versions, finished=False)
                for warning in (*mixed_versions(store, versions), *mixed_workers(versions)):
                    warn(warning)
            unsaved += ended
            # Trials that end within a moment of each other share one write to the disk.
            if unsaved and monotonic() - saved_at >= WAIT_SECONDS:
                store.save(session, unsaved)
                unsaved, saved_at = [], monotonic()
            store.catch_up()
            for done in ended:
                for warning in done.warnings:
                    warn(warning)
            ran += len(ended)
            progress(ran, plan.planned - plan.kept)
    finally:
        store.save(session, unsaved)
    store.describe(session, pool.hardware(), versions_in_use(pool.hardware()), finished=True)
    return ran


def _summary(plan: Plan, store: Store, ran: int, disputed: tuple[Path, ...]) -> RunSummary:
    statuses, as_asked = store.statuses(), false_timeouts(store)
    statuses[OK] += as_asked
    statuses[TIMEOUT] -= as_asked
    messages = store.rows(
        "SELECT message, count(*) FROM trials WHERE status IN (?, ?) AND message IS NOT NULL"
        " GROUP BY message ORDER BY count(*) DESC, min(source), min(number) LIMIT ?",
        *(ERROR, CRASHED, _MOST_MESSAGES),
    )
    return RunSummary(
        name=plan.spec.name,
        planned=plan.planned,
        kept=plan.kept,
        ran=ran,
        sources=tuple(
            SourceSummary(
                share.source.label, share.boards, plan.spec.repeats * sum(share.counts.values())
            )
            for share in plan.shares
        ),
        statuses={status: statuses[status] for status in STATUSES},
        invalid=store.rows("SELECT count(*) FROM trials WHERE verdict = 'invalid'").fetchone()[0],
        messages=dict(messages),
        disagreements=disputed,
    )

"""Warnings for a run whose trials were not all made in the same way."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping

from boxsolve.core.terminal import counted
from boxsolve.games import game_named
from boxsolve.lab.findings import grading_model
from boxsolve.lab.plan import Plan
from boxsolve.lab.store import Store

_NO_PART_IN_A_TRIAL = ("sqlite", "distributed")
_GRADED = """
    SELECT json_extract(traits_json, '$.game'), findings_json, statistics_json != '{}'
    FROM trials JOIN boards USING (source, number) WHERE findings_json LIKE '{"grade":%'
"""


def mixed_trials(plan: Plan, store: Store) -> Iterator[str]:
    """How the stored trials differ from those that the spec asks for."""
    if plan.outside:
        yield f"the folder also keeps {counted(plan.outside, 'trial')} that this spec leaves out"
    if plan.kept == plan.planned:
        return
    models = Counter(
        (game, grading_model(plan.spec.task, json.loads(findings), has_statistics))
        for game, findings, has_statistics in store.rows(_GRADED)
    )
    for (game, model), trials in models.items():
        if model not in (None, now := game_named(game).grader.MODEL):
            yield (
                f"model {model} graded {counted(trials, f'stored {game} trial')}, and model {now} "
                "grades the rest; the column `model` and the report keep them apart"
            )
    # Only a configuration that release 0.1.0 stored has no seed.
    old = [
        each for each in store.definitions("configurations").values() if "solver_seed" not in each
    ]
    if any(each["encoding"] == "textbook" for each in old):
        yield (
            "the trials that boxsolve 0.1.0 stored had an earlier textbook encoding, with CP-SAT's "
            "default parameters; use a new folder to compare its times"
        )


def mixed_versions(store: Store, versions: Mapping[str, str]) -> Iterator[str]:
    """How the versions that are about to run trials differ from those of the stored ones."""
    used = {number for (number,) in store.rows("SELECT DISTINCT session FROM trials")}
    sessions = [each["versions"] for each in store.sessions() if each["id"] in used]
    for name, now in versions.items():
        earlier = {each.get(name, now) for each in sessions} - {now}
        if earlier and name not in _NO_PART_IN_A_TRIAL:
            yield f"the stored trials were run by {name} {min(earlier)}, and this is {now}"


def mixed_workers(versions: Mapping[str, str]) -> Iterator[str]:
    """How the workers of one session differ from each other."""
    for name, numbers in versions.items():
        if ", " in numbers and name not in _NO_PART_IN_A_TRIAL:
            yield f"the workers have different versions of {name}: {numbers}"

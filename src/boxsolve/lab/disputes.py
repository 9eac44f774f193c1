"""Holding the answers of a run against each other, and settling who is wrong.

Every plan and layout that a trial stores has been replayed on the simulator. So a shorter plan, or
a layout that a whole list lacks, proves the other trial wrong. A count of plans proves nothing.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from boxsolve.core.files import replacing
from boxsolve.core.terminal import counted
from boxsolve.lab.configurations import ENGINE_KEYS, solving_key
from boxsolve.lab.rows import BETWEEN_ANSWERS, DISAGREEMENT, NO_PAR, TrialKey
from boxsolve.lab.store import Store

if TYPE_CHECKING:
    from boxsolve.lab.outside import OutsideSolver

FOLDER, SPEC = "disagreements", "disagreements.toml"

_SUSPECTS = f"""
    SELECT source, number, configuration, repeat, puzzle_id, json_extract(traits_json, '$.game'),
        status, message, claim_least, claim_most, coalesce(claim_detail, '')
    FROM trials JOIN boards USING (source, number)
    WHERE puzzle_id IN (
        SELECT puzzle_id FROM trials GROUP BY puzzle_id
        HAVING max(status = '{DISAGREEMENT}') OR max(claim_least) > min(claim_most)
            OR min(claim_detail) < max(claim_detail)
    )
    ORDER BY puzzle_id, source, number, configuration, repeat
"""
_STORED = """
    SELECT coalesce(trials.puzzle_json, boards.puzzle_json), verdict, findings_json
    FROM trials JOIN boards USING (source, number)
    WHERE source = ? AND number = ? AND configuration = ? AND repeat = ?
"""


class Claim(NamedTuple):
    """What one trial says of a puzzle. The bounds are on par, or on the number of solutions."""

    key: TrialKey
    id: str
    game: str
    status: str
    message: str | None
    least: int | None
    most: int | None
    summary: str
    answers: list[str]


class Disputes(NamedTuple):
    """The puzzles whose answers cannot all be right."""

    claims: dict[str, list[Claim]]
    """Every trial of each, by its id. A puzzle that several sources hold is one puzzle."""
    faults: dict[TrialKey, str]
    """The trials that are wrong or may be, each with the reason. The others stand."""
    unsound: set[int]
    """The configurations that are proved wrong somewhere, under any seed or rules."""


def find_disputes(store: Store) -> Disputes:
    """Compare all the answers to each puzzle, with what engines had when they gave up."""
    suspects = (
        Claim(row[:4], *row[4:10], *_split(row[10]))  # type: ignore[call-arg]
        for row in store.rows(_SUSPECTS)
    )
    puzzles: dict[str, list[Claim]] = {}
    faults: dict[TrialKey, str] = {}
    for puzzle, trials in groupby(suspects, attrgetter("id")):
        claims = list(trials)
        refuted = dict(_refuted(claims))
        if refuted or _summaries_differ(claims):
            puzzles[puzzle] = claims
            faults |= refuted
    keys = {n: solving_key(each) for n, each in store.definitions("configurations").items()}
    convicted = {keys[key[2]] for key in faults}
    unsound = {number for number, key in keys.items() if key in convicted}
    for claims in puzzles.values():
        counts = [claim for claim in claims if claim.summary and claim.key not in faults]
        # The word of a configuration that is known to lose answers casts no doubt on another's.
        believed = {claim.summary for claim in counts if claim.key[2] not in unsound}
        for claim in counts if _summaries_differ(counts) else ():
            if believed != {claim.summary}:
                faults[claim.key] = "another trial counts the answers differently"
    return Disputes(puzzles, faults, unsound)


def _split(detail: str) -> tuple[str, list[str]]:
    summary, *answers = detail.split(BETWEEN_ANSWERS)
    return summary, answers


def _summaries_differ(claims: Sequence[Claim]) -> bool:
    return len({claim.summary for claim in claims} - {""}) > 1


def _refuted(claims: Sequence[Claim]) -> Iterator[tuple[TrialKey, str]]:
    layouts = {answer for claim in claims for answer in claim.answers}
    most_layouts = max(len(layouts), *(claim.least or 0 for claim in claims))
    fewest_pulses = min((claim.most for claim in claims if claim.most is not None), default=NO_PAR)
    for claim in claims:
        if claim.status == DISAGREEMENT:
            yield claim.key, claim.message or "its answer failed its replay"
        elif claim.game == "blackbox" and claim.most is not None and claim.most < most_layouts:
            listed = counted(claim.most, "solution")
            yield claim.key, f"it lists {listed} as all, but others have shown {most_layouts:,}"
        elif claim.game == "nucleus" and (claim.least or 0) > fewest_pulses:
            said = "no plan wins" if claim.least == NO_PAR else f"par is at least {claim.least}"
            yield claim.key, f"it says that {said}, but another trial wins in {fewest_pulses}"


def save_disputes(
    store: Store,
    disputes: Disputes,
    out: Path,
    plugins: Sequence[str],
    solvers: Sequence["OutsideSolver"],
) -> tuple[Path, ...]:
    """Write each puzzle with every answer beside it, and a spec that asks for them again."""
    if not disputes.claims:
        return ()
    (out / FOLDER).mkdir(exist_ok=True)
    configurations, saved, instances = store.definitions("configurations"), [], []
    for puzzle_id, claims in disputes.claims.items():
        stored = {claim.key: store.rows(_STORED, *claim.key).fetchone() for claim in claims}
        trials = [
            configurations[claim.key[2]]
            | {"verdict": stored[claim.key][1], **json.loads(stored[claim.key][2])}
            | {"found": claim.answers, "message": claim.message}
            | {"fault": disputes.faults.get(claim.key)}
            for claim in claims
        ]
        # Copies of a puzzle may have different keys, and a key may be what an engine missed.
        puzzle = stored[max(claims, key=lambda claim: claim.status == DISAGREEMENT).key][0]
        saved.append(out / FOLDER / f"{puzzle_id}.json")
        with replacing(saved[-1]) as scratch:
            scratch.write_text(json.dumps(json.loads(puzzle) | {"trials": trials}) + "\n", "utf-8")
        vary = [_vary(configurations[n]) for n in dict.fromkeys(claim.key[2] for claim in claims)]
        instances.append({"files": f"{FOLDER}/{puzzle_id}.json", "vary": vary})
    facts, limits = store.facts(), ("time_limit", "cpu_limit", "memory_limit")
    top = {
        "task": facts["task"] if facts["task"] in ("verify", "grade") else "solve",
        **{key: facts[key] or float("inf") for key in limits},
        "plugins": plugins,
        "solvers": {one.name: {"command": one.command, "folder": one.folder} for one in solvers},
    }
    lines = [_HEADING, *_assignments(top)]
    for table in instances:
        lines += ["", "[[instances]]", *_assignments(table)]
    with replacing(out / SPEC, ours=_HEADING) as scratch:
        scratch.write_text("\n".join([*lines, ""]), "utf-8")
    return tuple(saved)


_HEADING = "# The puzzles on which the answers of this run disagree, and how each was tried"


def _vary(configuration: Mapping[str, Any]) -> dict[str, Any]:
    """A `[vary]` table for one configuration. The saved puzzle already has its rules."""
    seed = configuration["solver_seed"]
    return {key: configuration[key] for key in ENGINE_KEYS} | {
        "limit": configuration["limit"] or "all",
        "parameters": {name: [value] for name, value in configuration["parameters"].items()},
        **({} if seed is None else {"solver_seeds": [seed]}),
    }


def _assignments(table: Mapping[str, Any]) -> list[str]:
    return [f"{key if key.isidentifier() else _toml(key)} = {_toml(v)}" for key, v in table.items()]


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_assignments(value))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)

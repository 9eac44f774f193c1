"""A spec compared with a store: which trials are done, and which are still to run."""

import ast
import json
from collections import Counter
from collections.abc import Collection, Iterator
from heapq import merge
from itertools import chain, islice, repeat
from operator import itemgetter
from random import Random
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import counted
from boxsolve.jobs.grade import model_of
from boxsolve.jobs.load import RawPuzzle, records
from boxsolve.lab.boards import stored_puzzle
from boxsolve.lab.configurations import canonical, defaults
from boxsolve.lab.rows import OK, TIMEOUT, Assignment
from boxsolve.lab.spec import BoardSource, Spec
from boxsolve.lab.store import Store
from boxsolve.lab.tasks import is_grading, task_named
from boxsolve.lab.trial_runner import Experiment

_LOOKED_UP_AT_ONCE = 256
_NEW_FOLDER = "use a new folder"
_GRADED = """
    SELECT json_extract(traits_json, '$.game'), findings_json, statistics_json != '{}'
    FROM trials JOIN boards USING (source, number) WHERE findings_json LIKE '{"grade":%'
"""


class PlannedSource(NamedTuple):
    """One source's trials."""

    id: int
    source: BoardSource
    counts: dict[int, int]
    """How many boards each configuration gets, by the configuration's id."""

    @property
    def boards(self) -> int:
        """The boards that any configuration gets."""
        return max(self.counts.values())


class Plan:
    """The trials of a spec. Making one refuses a spec that would change what stored rows mean.

    Trials whose status is among `retried` count as not done.
    """

    def __init__(
        self, spec: Spec, store: Store, retried: Collection[str], allow_plugin_changes: bool
    ) -> None:
        self.spec, self._store, self._retried = spec, store, retried
        statuses = store.statuses()
        if statuses:
            self._require_same_meaning()
        if statuses[OK] + statuses[TIMEOUT] and not allow_plugin_changes:
            self._require_same_plugins()
            self._require_same_commands()
        # A configuration stored before its task gained an option had that option's default.
        usual = defaults(task_named(spec.meaning["task"]).options)
        stored = store.definitions("configurations").items()
        self.configurations = {canonical(usual | each): number for number, each in stored}
        sources = {canonical(each): number for number, each in store.definitions("sources").items()}
        self.sources = []
        for source in spec.sources:
            number = _id_of(canonical(source.definition), sources)
            length = max(source.counts.values())
            if source.path:
                length = self._checked_length(number, source, length)
            counts = {
                _id_of(text, self.configurations): min(count, length)
                for text, count in source.counts.items()
            }
            self.sources.append(PlannedSource(number, source, counts))
        self.planned = spec.repeats * sum(sum(planned.counts.values()) for planned in self.sources)
        found = [pair for planned in self.sources for pair in self._stored(planned)]
        self.kept = sum(count for status, count in found if status not in retried)
        self.outside = statuses.total() - sum(count for _, count in found)
        """Stored trials that this spec does not ask for."""
        used = {number for planned in self.sources for number in planned.counts}
        chosen = {n: json.loads(text) for text, n in self.configurations.items() if n in used}
        engines = {name for each in chosen.values() for name in each["engine"].split("+")}
        self.experiment = Experiment(
            **spec.meaning,
            plugins=tuple(spec.plugins.values()),
            sources={planned.id: planned.source.definition for planned in self.sources},
            configurations=chosen,
            solvers=tuple(solver for solver in spec.solvers if solver.name in engines),
        )

    def warnings(self) -> Iterator[str]:
        """How the stored trials differ from those that the spec asks for."""
        if self.outside:
            trials = counted(self.outside, "trial")
            yield f"the folder also keeps {trials} that this spec leaves out"
        if self.kept == self.planned:
            return
        yield from self._store.facts().get("caveats", ())
        graded = ((game, json.loads(text), has) for game, text, has in self._store.rows(_GRADED))
        models = Counter(
            (game, findings["model"])
            for game, findings, has_statistics in graded
            if is_grading(self.experiment.task, findings, has_statistics)
        )
        for (game, model), count in models.items():
            if model != (now := model_of(game)):
                yield (
                    f"model {model} graded {counted(count, f'stored {game} trial')}, and model "
                    f"{now} grades the rest; the column `model` and the report keep them apart"
                )

    def assignments(self) -> Iterator[Assignment]:
        """The trials still to run, as a stream.

        Shapes take turns, so that the time left can be judged early, and an unfinished run covers
        the whole sweep. Each board meets its configurations in a random order, as the first pays
        for cold caches, which a paired comparison would take for a real difference.
        """
        shapes = [self._assignments(planned) for planned in self.sources if not planned.source.path]
        files = [self._assignments(planned) for planned in self.sources if planned.source.path]
        return map(itemgetter(1), chain(merge(*shapes, key=itemgetter(0)), *files))

    def _assignments(self, planned: PlannedSource) -> Iterator[tuple[float, Assignment]]:
        """A source's trials, each with how far through the source it is."""
        path, total = planned.source.path, planned.boards
        found: Iterator[RawPuzzle | None] = records([path]) if path else repeat(None)
        repeats = range(1, self.spec.repeats + 1)
        counts, shuffle = (
            list(planned.counts.items()),
            Random(f"{self.spec.meaning['seed']} {planned.id}").shuffle,
        )
        for numbers in _stretches(total):
            settled = self._store.settled(planned.id, numbers, self._retried)
            boards = self._store.boards(planned.id, numbers)
            for number, record in zip(numbers, found, strict=False):
                board = boards.get(number, record)
                for again in repeats:
                    shuffle(counts)
                    for configuration, count in counts:
                        key = (planned.id, number, configuration, again)
                        if number <= count and key not in settled:
                            yield number / total, (key, board, None)

    def _stored(self, planned: PlannedSource) -> Iterator[tuple[str, int]]:
        """How many of a source's planned trials are stored with each status."""
        for count in set(planned.counts.values()):
            ids = ", ".join(str(each) for each, boards in planned.counts.items() if boards == count)
            yield from self._store.rows(
                "SELECT status, count(*) FROM trials WHERE source = ? AND number <= ?"
                f" AND repeat <= ? AND configuration IN ({ids}) GROUP BY status",
                *(planned.id, count, self.spec.repeats),
            )

    def _checked_length(self, number: int, source: BoardSource, most: int) -> int:
        """The number of a file's puzzles. Those that have been run must not have changed."""
        assert source.path
        found, length = records([source.path]), 0
        for numbers in _stretches(most):
            boards = self._store.boards(number, numbers)
            for record in islice(found, len(numbers)):
                length += 1
                if length in boards and not _is_same(record, boards[length]):
                    cause = (
                        "this is not the puzzle that was run from this place in the file; "
                        f"add new puzzles at the end, or {_NEW_FOLDER}"
                    )
                    raise InvalidInput(cause, record.place)
            if length < numbers[-1]:
                break
        return length

    def _require_same_meaning(self) -> None:
        meaning = self._store.facts()
        for key, given in self.spec.meaning.items():
            if given != (stored := meaning[key]):
                old, new = (_shown(value) for value in (stored, given))
                raise InvalidInput(
                    f"the stored trials were run with {key} = {old}, and the spec says {new}; "
                    f"change it back, or {_NEW_FOLDER}"
                )

    def _require_same_commands(self) -> None:
        stored = self._store.facts()["solvers"]
        for solver in self.spec.solvers:
            if tuple(stored.get(solver.name, solver.command)) != solver.command:
                raise InvalidInput(
                    f"the stored trials ran {solver.name} as {json.dumps(stored[solver.name])}; "
                    "give the new command another name, or pass --allow-plugin-changes if their "
                    "results still hold"
                )

    def _require_same_plugins(self) -> None:
        sessions = self._store.sessions()
        stored = {name: _tree(code) for each in sessions for name, code in each["plugins"].items()}
        given = {name: _tree(code) for name, (_, code) in self.spec.plugins.items()}
        # A new file in an old one's place is that plugin under another name, until told otherwise.
        gone = [name for name in sessions[-1]["plugins"] if stored[name] not in given.values()]
        for name, code in given.items():
            if name in stored and code != stored[name]:
                change = f"the code of {name} has changed"
            elif gone and gone[0] not in given and code not in stored.values():
                change = f"{name} has taken the place of {gone[0]}"
            else:
                continue
            raise InvalidInput(
                f"{change} since the stored trials were run; "
                f"{_NEW_FOLDER}, or pass --allow-plugin-changes if their results still hold"
            )


def _tree(code: str | bytes) -> str:
    """A plugin's code, less its comments and layout."""
    return ast.dump(ast.parse(code))


def _id_of(text: str, ids: dict[str, int]) -> int:
    """A definition's id, which is the next free one if it is new."""
    if text not in ids:
        ids[text] = max(ids.values(), default=0) + 1
    return ids[text]


def _stretches(count: int) -> Iterator[range]:
    for start in range(1, count + 1, _LOOKED_UP_AT_ONCE):
        yield range(start, min(start + _LOOKED_UP_AT_ONCE, count + 1))


def _is_same(record: RawPuzzle, stored: str) -> bool:
    try:
        return record.text.strip() == stored or record.read().puzzle == stored_puzzle(stored)
    except InvalidInput:
        return False


def _shown(value: object) -> str:
    return "inf" if value is None else json.dumps(value).removesuffix(".0")

"""Doing one job on every puzzle of the input, where one bad puzzle does not stop the rest."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from boxsolve.cli.console import complain, emit, progress_bar, say, warn
from boxsolve.core.errors import BoxsolveError, Disagreement, InvalidInput, LimitReached
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.verdict import Verdict
from boxsolve.core.workers import parallel_map
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line
from boxsolve.reading.sources import RawPuzzle, count_records, records

R = TypeVar("R")
S = TypeVar("S")

_LONG_PACK = 2000
_GROUP = 64


class _Fault(NamedTuple):
    verdict: Verdict
    message: str
    identity: dict[str, object]


class Batch:
    """The puzzles of a command's input, and the exit status that they have earned so far."""

    def __init__(
        self, inputs: list[str], assumed: Assumed = NOTHING_ASSUMED, as_json: bool = False
    ) -> None:
        self._inputs, self._assumed, self._as_json = inputs, assumed, as_json
        found = records(inputs)
        first = list(islice(found, 2))
        self._records = chain(first, found)
        self.single = len(first) < 2
        """Whether there is only one puzzle, which earns a fuller report."""
        self.status = 0
        self.tally: Counter[str] = Counter()

    def map(self, work: Callable[[Puzzle], R], label: str, jobs: int | None = 1) -> Iterator[R]:
        """The results of `work`, in input order, under a progress bar.

        A puzzle that cannot be read, or on which `work` raises one of our errors, is reported and
        counted here and yields nothing. With several jobs, `work` and its results must pickle.
        """
        return self.map_with_place(partial(_without_place, work), label, jobs)

    def map_with_place(
        self, work: Callable[[Puzzle, str], R], label: str, jobs: int | None = 1
    ) -> Iterator[R]:
        """As `map`, where `work` is also told the puzzle's file and line."""
        return self.map_in_stages(work, itemgetter(0), label, jobs, quick=False)

    def map_in_stages(
        self,
        work: Callable[[Puzzle, str], R],
        finish: Callable[[list[R]], S],
        label: str,
        jobs: int | None,
        *,
        quick: bool,
    ) -> Iterator[S]:
        """As `map_with_place`, with `finish` applied in the worker to a run of results.

        A run is one result, unless the work is `quick` and the pack long. Then a group of puzzles
        is read, then worked on, then finished, which keeps each stage in the processor's caches.
        """
        total = 1 if self.single else count_records(self._inputs)
        size = _GROUP if quick and total and total >= _LONG_PACK else 1
        groups = iter(lambda: list(islice(self._records, size)), [])
        outcomes = parallel_map(partial(_do_group, work, finish, self._assumed), groups, jobs)
        with closing(outcomes), progress_bar(label) as progress:
            done = 0
            for count, warnings, group in outcomes:
                for warning in warnings:
                    warn(warning)
                for outcome in group:
                    if isinstance(outcome, _Fault):
                        self._report(outcome)
                    else:
                        yield outcome
                sys.stdout.flush()
                done += count
                progress(done, total)

    def count(self, outcome: str, status: int = 0, puzzles: int = 1) -> None:
        """Note how some puzzles ended. The highest status counts."""
        self.tally[outcome] += puzzles
        self.status = max(self.status, status)

    def summarise(self) -> None:
        """Print the closing count, if there was more than one puzzle."""
        if not self.single:
            counts = ", ".join(f"{n:,} {outcome}" for outcome, n in self.tally.most_common())
            say(f"{self.tally.total():,} puzzles: {counts}")

    def _report(self, fault: _Fault) -> None:
        self.count(fault.verdict, fault.verdict.exit_status)
        complain(fault.message)
        if self._as_json:
            emit(json_line({**fault.identity, "verdict": fault.verdict, "error": fault.message}))


def one_puzzle(source: str, assumed: Assumed = NOTHING_ASSUMED) -> Puzzle:
    """The puzzle of a command that takes exactly one."""
    found = list(islice(records([source]), 2))
    puzzle, warnings = found[0].read(assumed)
    if len(found) > 1:
        raise InvalidInput("this command takes one puzzle, and there are more", source)
    for warning in warnings:
        warn(warning)
    return puzzle


def verdict_of(error: BoxsolveError) -> Verdict:
    """The verdict, and so the exit status, that an error stands for."""
    if isinstance(error, LimitReached):
        return Verdict.UNKNOWN
    return Verdict.DISAGREEMENT if isinstance(error, Disagreement) else Verdict.INVALID


def _without_place(work: Callable[[Puzzle], R], puzzle: Puzzle, place: str) -> R:
    return work(puzzle)


def _do_group(
    work: Callable[[Puzzle, str], R],
    finish: Callable[[list[R]], S],
    assumed: Assumed,
    group: list[RawPuzzle],
) -> tuple[int, list[str], list[S | _Fault]]:
    """The number of puzzles, their warnings, and in order the faults and the runs between them."""
    readings = [_read(record, assumed) for record in group]
    results = [
        puzzle if isinstance(puzzle, _Fault) else _worked(work, puzzle, record.place)
        for (puzzle, _), record in zip(readings, group, strict=True)
    ]
    outcomes: list[S | _Fault] = []
    for failed, run in groupby(results, lambda result: isinstance(result, _Fault)):
        some: list[Any] = list(run)
        outcomes += some if failed else [finish(some)]
    return len(group), [warning for _, warnings in readings for warning in warnings], outcomes


def _read(record: RawPuzzle, assumed: Assumed) -> tuple[Puzzle | _Fault, tuple[str, ...]]:
    try:
        return record.read(assumed)
    except InvalidInput as error:
        return _Fault(Verdict.INVALID, str(error), dict.fromkeys(("game", "name", "id"))), ()


def _worked(work: Callable[[Puzzle, str], R], puzzle: Puzzle, place: str) -> R | _Fault:
    try:
        return work(puzzle, place)
    except BoxsolveError as error:
        return _Fault(verdict_of(error), f"{place}: {error}", identity(puzzle))

"""Doing one job on every puzzle of the input, where one bad puzzle does not stop the rest."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple, TypeVar

from boxsolve.cli.console import complain, emit, progress_bar, say, warn
from boxsolve.core.errors import BoxsolveError, InvalidInput
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.verdict import Verdict, verdict_of
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.load import RawPuzzle, count_records, records
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line

R = TypeVar("R")
GroupWork = Callable[[list[Puzzle], list[str]], R]

_LONG_PACK = 2000
_GROUP = 64


class _Fault(NamedTuple):
    verdict: Verdict
    message: str
    identity: dict[str, object]


class Stream:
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
        return self.map_groups(partial(_alone, work), label, jobs, quick=False)

    def map_groups(
        self, work: GroupWork[R], label: str, jobs: int | None, *, quick: bool
    ) -> Iterator[R]:
        """As `map_with_place`, where `work` takes a list of puzzles and a list of their places.

        A group is one puzzle, unless the work is `quick` and the pack long. Reading many, then
        solving them, and then writing them keeps each stage in the processor's caches.
        """
        total = 1 if self.single else count_records(self._inputs)
        size = _GROUP if quick and total and total >= _LONG_PACK else 1
        groups = iter(lambda: list(islice(self._records, size)), [])
        outcomes = parallel_map(partial(_do_group, work, self._assumed), groups, jobs)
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


def _without_place(work: Callable[[Puzzle], R], puzzle: Puzzle, place: str) -> R:
    return work(puzzle)


def _alone(work: Callable[[Puzzle, str], R], puzzles: list[Puzzle], places: list[str]) -> R:
    return work(puzzles[0], places[0])


def _do_group(
    work: GroupWork[R], assumed: Assumed, group: list[RawPuzzle]
) -> tuple[int, list[str], list[R | _Fault]]:
    """The number of puzzles, their warnings, and in order the faults and the work between them."""
    readings = [_read(record, assumed) for record in group]
    places = (record.place for record in group)
    outcomes: list[R | _Fault] = []
    for kind, run in groupby([puzzle for puzzle, _ in readings], type):
        some: list[Any] = list(run)
        their_places = list(islice(places, len(some)))
        outcomes += some if kind is _Fault else _worked(work, some, their_places)
    return len(group), [warning for _, warnings in readings for warning in warnings], outcomes


def _read(record: RawPuzzle, assumed: Assumed) -> tuple[Puzzle | _Fault, tuple[str, ...]]:
    try:
        return record.read(assumed)
    except InvalidInput as error:
        return _Fault(Verdict.INVALID, str(error), dict.fromkeys(("game", "name", "id"))), ()


def _worked(work: GroupWork[R], puzzles: list[Puzzle], places: list[str]) -> list[R | _Fault]:
    """An error is one puzzle's, so a group that raises one is done again a puzzle at a time."""
    try:
        return [work(puzzles, places)]
    except BoxsolveError as error:
        if len(puzzles) == 1:
            return [_Fault(verdict_of(error), f"{places[0]}: {error}", identity(puzzles[0]))]
    pairs = zip(puzzles, places, strict=True)
    return [outcome for puzzle, place in pairs for outcome in _worked(work, [puzzle], [place])]

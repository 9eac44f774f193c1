"""`fix`: the search for the fewest edits that make a draft fit.

A game proposes candidates, by number of edits. Here each is solved, narrowed by what was asked for,
and verified on two engines. So a wrong proposal costs time, and never gives a wrong fix.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

from boxsolve.blackbox.fix.mender import box_mender, marked_box
from boxsolve.blackbox.puzzle import Box, UnpairedDetour
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.edits import Candidate, Edit, Mender
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached
from boxsolve.core.grading import Rating, grade_named
from boxsolve.core.judging import undisputed
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS, Allowance
from boxsolve.core.options import Flag, MemoryLimit, TimeLimit
from boxsolve.core.puzzle import Puzzle, identity, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.shapes import Span, read_span
from boxsolve.core.validation import whole_number
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.grade import rate
from boxsolve.jobs.load import load, to_json
from boxsolve.jobs.solve import solve_or_raise
from boxsolve.jobs.verify import verify_with
from boxsolve.nucleus.fix.mender import ChamberMender, marked_chamber
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.reading.sources import Source

# Of the time left: for the draft's own verdict, for the search by size, and for one candidate.
_VERDICT_SHARE, _SEARCH_SHARE, _CANDIDATE_SHARE = 1 / 2, 1 / 2, 1 / 3
_CANDIDATES_AFTER_A_FIX = 20_000


@dataclass(frozen=True, kw_only=True)
class Fix:
    """Some edits, and the puzzle that they give: verified fit, and holding its key."""

    edits: tuple[Edit, ...]
    puzzle: Puzzle
    grade: str | None
    """None only where a limit stopped the grading."""
    score: float | None
    facts: dict[str, Any]
    """What else was learnt of it, such as `par`."""

    def marked(self) -> str:
        """The puzzle drawn for a terminal, with the places of the edits marked."""
        if isinstance(self.puzzle, Chamber):
            return marked_chamber(self.puzzle, self.edits)
        assert isinstance(self.puzzle, Box)
        return marked_box(self.puzzle, self.edits)

    def to_json(self) -> dict[str, object]:
        """The fix as `--json` prints it."""
        return {
            "edits": [asdict(edit) for edit in self.edits],
            "puzzle": to_json(self.puzzle),
            "grade": self.grade,
            "score": self.score,
            **self.facts,
        }


@dataclass(kw_only=True)
class FixResult:
    """What `fix` found for one draft."""

    game: str
    puzzle: Puzzle | None
    """The draft, or None where it could not be read as a puzzle."""
    name: str | None
    verdict: Verdict
    """The draft's own."""
    needed: bool = True
    """False where the draft is fit, and already all that was asked for."""
    fixes: list[Fix] = field(default_factory=list)
    """Fewest edits first, and then the slightest."""
    edits_at_least: int = 1
    """It is proved that no fix has fewer edits."""
    stopped: str | None = None
    """The limit that cut the search short, if one did."""
    notes: tuple[str, ...] = ()

    @property
    def proved_smallest(self) -> bool:
        """Whether no fix can have fewer edits than the first, or none is needed."""
        if not self.fixes:
            return not self.needed
        return len(self.fixes[0].edits) <= self.edits_at_least

    def to_json(self) -> dict[str, object]:
        """The findings as `--json` prints them."""
        unread = {"game": self.game, "name": self.name, "id": None}
        return {
            **(identity(self.puzzle) if self.puzzle else unread),
            "verdict": str(self.verdict),
            "needed": self.needed,
            "fixes": [fix.to_json() for fix in self.fixes],
            "proved_smallest": self.proved_smallest,
            "edits_at_least": self.edits_at_least,
            "stopped": self.stopped,
            "notes": list(self.notes),
        }


def fix(
    draft: Puzzle | Source | InvalidInput,
    *,
    grade: Annotated[
        str | None, Flag("Only fixes that are easy, medium, hard or expert.", "NAME")
    ] = None,
    par: Annotated[
        Span | None,
        Flag("Nucleus: only fixes of this par, such as 12 or 8-15.", "P", kind=str | None),
    ] = None,
    count: Annotated[int, Flag("The most fixes to list for a draft.", "N", ("--count", "-n"))] = 10,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
) -> FixResult:
    """List at most `count` ways to make a draft fit with the fewest edits, each one verified.

    A table with an unpaired detour cannot be loaded, so give its file, or the error that loading
    raised.

    >>> near = Chamber(rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 3)], particles=[((1, 1), "-")])
    >>> print(*fix(near).fixes[0].edits)
    move the ring at r1c3 to r1c4
    """
    options = FixOptions(grade, par, count, time_limit, memory_limit)
    if isinstance(draft, str | os.PathLike):
        try:
            draft = load(draft)
        except InvalidInput as error:
            draft = error
    if isinstance(draft, InvalidInput) and not isinstance(draft, UnpairedDetour):
        raise draft
    draft = draft if isinstance(draft, UnpairedDetour) else require_puzzle(draft)
    if options.par and not isinstance(draft, Chamber):
        raise InvalidInput("the option 'par' does not apply to blackbox")
    return _Search(options).run(draft)


class FixOptions:
    """The keywords of `fix`, checked."""

    def __init__(
        self,
        grade: str | None,
        par: Span | None,
        count: int,
        time_limit: float | None,
        memory_limit: float | None,
    ) -> None:
        self.settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
        self.grade = None if grade is None else grade_named(grade)
        self.par = None if par is None else read_span(par, "par")
        self.count = whole_number(count, "the number of fixes", 1)


class _Search:
    """The work on one draft."""

    def __init__(self, asked: FixOptions) -> None:
        self.asked = asked
        self.allowance = asked.settings.allowance()
        self.undecided = 0

    def run(self, draft: Puzzle | UnpairedDetour) -> FixResult:
        judged = self.verified(draft, _VERDICT_SHARE) if isinstance(draft, Puzzle) else draft
        found = _unmended(judged)
        try:
            if found.verdict is Verdict.UNKNOWN:
                raise LimitReached("the draft's own verdict was not reached within the limits")
            if isinstance(judged, Result) and judged.verdict.fit and self.is_as_asked(judged):
                found.needed, found.edits_at_least = False, 0
                return found
            mender = _mender(judged, self.share(_CANDIDATE_SHARE))
            try:
                self.by_size(mender, found)
            except LimitReached as limit:
                found.stopped = str(limit)
            if not found.fixes:
                self.take(mender.roughly(self.allowance), found, self.allowance)
        except LimitReached as limit:
            found.stopped = str(limit)
        if self.undecided and not found.stopped:
            found.stopped = f"{self.undecided:,} of the candidates could not be judged in time"
        found.fixes.sort(key=lambda fix: len(fix.edits))
        return found

    def by_size(self, mender: Mender, found: FixResult) -> None:
        allowance = self.share(_SEARCH_SHARE).allowance()
        for size in range(1, mender.most + 1):
            self.take(mender.of_size(size, allowance), found, allowance)
            if found.fixes:
                return
            if size <= mender.proves and not self.undecided:
                found.edits_at_least = size + 1

    def take(self, candidates: Iterator[Candidate], found: FixResult, allowance: Allowance) -> None:
        """Judge candidates until there are fixes enough, or until more have become rare."""
        kept: set[str] = set()
        left = _CANDIDATES_AFTER_A_FIX
        for candidate in candidates:
            allowance.check()
            if kept and candidate.puzzle.id in kept:
                continue
            if fix := self.judged(candidate):
                kept.add(fix.puzzle.id)
                found.fixes.append(fix)
            left -= bool(kept)
            if len(kept) == self.asked.count or not left:
                return

    def judged(self, candidate: Candidate) -> Fix | None:
        try:
            result = solve_or_raise(candidate.puzzle, self.share(_CANDIDATE_SHARE))
            if result.verdict.fit and self.is_as_asked(result):
                result = self.verified(candidate.puzzle, 2 * _CANDIDATE_SHARE)
                if result.verdict.fit:
                    return self.fix(candidate.edits, result)
                if result.verdict is not Verdict.UNKNOWN:
                    raise Disagreement(f"a fix that was solved as fit is verified {result.verdict}")
            self.undecided += result.verdict is Verdict.UNKNOWN
        except LimitReached:
            self.undecided += 1
        return None

    def fix(self, edits: tuple[Edit, ...], result: Result) -> Fix:
        puzzle, facts = result.puzzle, {}  # a box's candidate holds its key already
        if isinstance(result, ChamberResult):
            puzzle = replace(result.puzzle, par=result.par)
            facts = {"par": result.par, "plan": result.plan, "budget": result.budget}
        grade, score = self.asked.grade, None
        with suppress(LimitReached):  # a fix without its grade is still a fix
            grade, score = self.graded(puzzle)
        return Fix(edits=edits, puzzle=puzzle, grade=grade, score=score, facts=facts)

    def is_as_asked(self, result: Result) -> bool:
        if self.asked.par and isinstance(result, ChamberResult) and result.par is not None:
            least, most = self.asked.par
            if result.par < least or (most is not None and result.par > most):
                return False
        return not self.asked.grade or self.graded(result.puzzle).grade == self.asked.grade

    def graded(self, puzzle: Puzzle) -> Rating:
        return rate(puzzle, self.share(_CANDIDATE_SHARE).allowance())

    def verified(self, puzzle: Puzzle, share: float) -> Result:
        return undisputed(verify_with(puzzle, (), self.share(share)))

    def share(self, share: float) -> Settings:
        seconds = max(self.allowance.seconds_left * share, 1e-9)
        return Settings(time_limit=seconds, memory_limit=self.asked.settings.memory_limit)


def _unmended(draft: Result | UnpairedDetour) -> FixResult:
    if isinstance(draft, UnpairedDetour):
        name, notes = draft.typed["name"], (draft.cause,)
        return FixResult(
            game=Box.game, puzzle=None, name=name, verdict=Verdict.INVALID, notes=notes
        )
    puzzle = draft.puzzle
    return FixResult(
        game=puzzle.game, puzzle=puzzle, name=puzzle.name, verdict=draft.verdict, notes=draft.notes
    )


def _mender(draft: Result | UnpairedDetour, settings: Settings) -> Mender:
    if isinstance(draft, ChamberResult):
        return ChamberMender(draft)
    assert isinstance(draft, BoxResult | UnpairedDetour)
    return box_mender(draft, settings)

"""The search for the fewest edits that make a draft fit.

A game proposes candidates, by number of edits. Here each is solved, narrowed by what was asked for,
and verified on two engines. So a wrong proposal costs time, and never gives a wrong fix.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from boxsolve.core.edits import Candidate, Edit, Mender
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached
from boxsolve.core.grading import Grading, grade_named
from boxsolve.core.judging import solve_or_raise, verify_with
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.results import Result
from boxsolve.core.shapes import Span, not_for_game, read_span
from boxsolve.core.validation import whole_number
from boxsolve.core.verdict import Verdict
from boxsolve.games import all_games, game_named

DEFAULT_FIXES = 10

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

    def to_json(self) -> dict[str, object]:
        """The fix as `--json` prints it."""
        return {
            "edits": [asdict(edit) for edit in self.edits],
            "puzzle": game_named(self.puzzle.game).json_form.to_json(self.puzzle),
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


class Fixer(Protocol):
    """A game's `fix/fixer` module."""

    @property
    def MENDABLE(self) -> tuple[type[InvalidInput], ...]:
        """The readers' errors that hold a draft, as `typed`, for `mender` to start from."""

    def mender(self, draft: Any, settings: Settings) -> Mender:
        """The kind of edit that suits a draft, given as `verify`'s result or a `MENDABLE` error."""

    def published(self, result: Any) -> tuple[Puzzle, dict[str, Any]]:
        """A fit puzzle with its key, and its facts."""

    def marked(self, puzzle: Any, edits: tuple[Edit, ...]) -> str:
        """A fixed puzzle drawn for a terminal, with the places of its edits marked."""


class Fixing:
    """What is asked of `fix`, checked. Call it with each draft."""

    def __init__(self, grade: str | None, par: Span | None, count: int, settings: Settings) -> None:
        self.grade = None if grade is None else grade_named(grade)
        self.par = None if par is None else read_span(par, "par")
        self.count, self.settings = whole_number(count, "the number of fixes", 1), settings

    def __call__(self, draft: Puzzle | InvalidInput) -> FixResult:
        """The fixes of a puzzle, or of the table in a reader's error. Other errors are raised."""
        game = draft.game if isinstance(draft, Puzzle) else _game_that_mends(draft)
        if self.par and "par" not in game_named(game).shapes.OPTIONS:
            raise not_for_game("par", game)
        return _Search(self, game).run(draft)


def _game_that_mends(error: InvalidInput) -> str:
    for game in all_games():
        if isinstance(error, game.fixer.MENDABLE):
            return game.name
    raise error


class _Search:
    """The work on one draft."""

    def __init__(self, asked: Fixing, game: str) -> None:
        self.asked, self.game = asked, game_named(game)
        self.allowance = asked.settings.allowance()
        self.undecided = 0

    def run(self, draft: Any) -> FixResult:
        if isinstance(draft, Puzzle):
            draft = self.verified(draft, _VERDICT_SHARE)
            puzzle, name = draft.puzzle, draft.puzzle.name
            verdict, notes = draft.verdict, draft.notes
        else:
            puzzle, name = None, draft.typed["name"]
            verdict, notes = Verdict.INVALID, (draft.cause,)
        found = FixResult(
            game=self.game.name, puzzle=puzzle, name=name, verdict=verdict, notes=notes
        )
        try:
            if verdict is Verdict.UNKNOWN:
                raise LimitReached("the draft's own verdict was not reached within the limits")
            if verdict.fit and self.is_as_asked(draft):
                found.needed, found.edits_at_least = False, 0
                return found
            mender = self.game.fixer.mender(draft, self.share(_CANDIDATE_SHARE))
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
        puzzle, facts = self.game.fixer.published(result)
        grade, score = self.asked.grade, None
        with suppress(LimitReached):  # a fix without its grade is still a fix
            grading = self.graded(puzzle)
            grade, score = grading.grade, grading.score
        return Fix(edits=edits, puzzle=puzzle, grade=grade, score=score, facts=facts)

    def is_as_asked(self, result: Result) -> bool:
        if self.asked.par:
            least, most = self.asked.par
            par = self.game.fixer.published(result)[1]["par"]
            if par < least or (most is not None and par > most):
                return False
        return not self.asked.grade or self.graded(result.puzzle).grade == self.asked.grade

    def graded(self, puzzle: Puzzle) -> Grading:
        grading = self.game.grader.grade(puzzle, self.share(_CANDIDATE_SHARE))
        if grading.grade is None:
            raise LimitReached("a grade was not reached within the limits")
        return grading

    def verified(self, puzzle: Puzzle, share: float) -> Result:
        result = verify_with(puzzle, (), self.share(share))
        if result.verdict is Verdict.DISAGREEMENT:
            raise Disagreement("; ".join(result.notes))
        return result

    def share(self, share: float) -> Settings:
        seconds = max(self.allowance.seconds_left * share, 1e-9)
        return Settings(time_limit=seconds, memory_limit=self.asked.settings.memory_limit)

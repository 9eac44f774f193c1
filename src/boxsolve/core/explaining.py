"""What `explain` and `hint` return, and the joining of words into sentences."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

from boxsolve.core.errors import quoted
from boxsolve.core.notebook import Drawn
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a walkthrough. Each game adds its own fields."""

    text: str

    def to_json(self) -> dict[str, object]:
        """The step as `--json` prints it."""
        plain: dict[str, object] = json.loads(json.dumps(asdict(self)))  # tuples become lists
        return plain


@dataclass(frozen=True, kw_only=True)
class Explanation(Drawn):
    """A way through a puzzle that a person can follow."""

    puzzle: Puzzle
    verdict: Verdict
    """What explaining found on its way: "unknown" where a limit cut the steps short."""
    steps: tuple[Step, ...]
    complete: bool
    """Whether the steps reach the answer."""
    summary: str
    """Where the steps end, in a sentence or two."""
    idea: str = ""
    """What to know before the first step, if anything."""
    findings: dict[str, object] = field(default_factory=dict)
    """The game's own JSON fields."""

    def _gist(self) -> str:
        return f"{self.verdict}, {counted(len(self.steps), 'step')}, {self.puzzle._gist()}"

    def to_json(self) -> dict[str, object]:
        """The explanation as `--json` prints it."""
        return {
            **identity(self.puzzle),
            "verdict": self.verdict.value,
            "complete": self.complete,
            "idea": self.idea,
            "summary": self.summary,
            **self.findings,
            "steps": [step.to_json() for step in self.steps],
        }


@dataclass(frozen=True, kw_only=True)
class Hint(Drawn):
    """The answer to "what now?" from a player who is part of the way through."""

    puzzle: Puzzle
    kind: Literal["step", "mistake", "solved", "stuck"]
    """There is a next step; the player went wrong; nothing is left; or the puzzle is at fault."""
    text: str
    """All that the player is told."""
    nudges: tuple[str, ...] = ()
    """Three texts of rising strength: where to look, what that shows, and the move."""
    step: Step | None = None
    """The next step, where there is one."""
    findings: dict[str, object] = field(default_factory=dict)
    """The game's own JSON fields."""

    def __post_init__(self) -> None:
        # Where there is nothing to give away by degrees, each nudge says it all.
        if not self.nudges:
            object.__setattr__(self, "nudges", (self.text,) * 3)

    def _gist(self) -> str:
        return f"{self.kind}, {quoted(self.text, 100)}"

    def to_json(self) -> dict[str, object]:
        """The hint as `--json` prints it."""
        return {
            **identity(self.puzzle),
            "kind": self.kind,
            "text": self.text,
            "nudges": list(self.nudges),
            **self.findings,
            "steps": [] if self.step is None else [self.step.to_json()],
        }


def joined(items: Sequence[str], word: str = "and") -> str:
    """Items with commas between them, and `word` before the last.

    >>> joined(["a", "b", "c"], "or")
    'a, b or c'
    """
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def sentence(text: str) -> str:
    """Text with a capital and a full stop. A cell keeps its small r."""
    return f"{text if text[1].isdigit() else text[0].upper() + text[1:]}."

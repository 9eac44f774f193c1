"""What `solve`, `verify` and `check` return. Each game adds its own fields."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from boxsolve.core.engine import DEFAULT_ENCODING
from boxsolve.core.notebook import Drawn
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.verdict import Verdict


def _to_microseconds(seconds: float) -> float:
    """Several times as quick as `round(seconds, 6)`, which goes by way of the decimal digits."""
    return round(seconds * 1e6) / 1e6


@dataclass(slots=True)
class EngineRun:
    """One engine's work on one puzzle."""

    name: str
    seconds: float
    statistics: dict[str, float]
    """The engine's own counts. Constraint models give `build_seconds` and `solve_seconds`."""
    stopped: str | None = None
    """Why it reached no verdict, if it did not."""
    log: str = ""
    implementation: str | None = None
    """Whose code for the rules it ran, where that is known."""
    proved: str | None = None
    """Where it checked an answer and did not find one: what it proved, and how."""
    word_of: str | None = None
    """The user's engine, encoding or outside solver on which it relied, if any."""

    @property
    def title(self) -> str:
        """Its name, with its encoding where that is not the usual one."""
        usual = self.implementation in (None, self.name, "simulator", "kernel", DEFAULT_ENCODING)
        encoding = str(self.implementation).removeprefix("encoding ")
        return self.name if usual else f"{self.name} on the {encoding} encoding"

    def to_json(self) -> dict[str, object]:
        """The run as `--json` prints it."""
        seconds = _to_microseconds(self.seconds)
        data = {"name": self.name, "seconds": seconds, "statistics": self.statistics}
        if self.stopped:
            data["stopped"] = self.stopped
        if self.log:
            data["log"] = self.log
        if self.implementation:
            data["implementation"] = self.implementation
        if self.proved:
            data["proved"] = self.proved
        return data


@dataclass(kw_only=True, slots=True)
class Result(Drawn, ABC):
    """A verdict with its evidence. Every answer in it has been replayed on the simulator."""

    puzzle: Puzzle
    verdict: Verdict
    engines: tuple[EngineRun, ...] = ()
    """The engines that finished."""
    unfinished: tuple[EngineRun, ...] = ()
    """The engines that gave up."""
    notes: tuple[str, ...] = ()
    independent: bool = False
    """Whether two implementations of the rules, which share no code for them, back the verdict."""
    certificate: str | None = None
    """Where `verify` was asked for a certificate and wrote one: the path of its formula."""

    @property
    def seconds(self) -> float:
        """The time spent in engines, without loading or compiling them."""
        return sum([run.seconds for run in self.engines + self.unfinished])

    @property
    @abstractmethod
    def answered(self) -> bool:
        """Whether a solution or a plan was found."""

    @property
    @abstractmethod
    def needs_refutation(self) -> bool:
        """Whether the verdict says that some answer does not exist. A replay proves any other."""

    @abstractmethod
    def _findings(self) -> dict[str, object]:
        """The game's own JSON keys."""

    def _gist(self) -> str:
        par = getattr(self, "par", None)
        return f"{self.verdict}{f', par {par}' * (par is not None)}, {self.puzzle._gist()}"

    def to_json(self) -> dict[str, object]:
        """The result as `--json` prints it."""
        data = identity(self.puzzle)
        data["verdict"] = str(self.verdict)
        data |= self._findings()
        data["independent"] = self.independent
        data["seconds"] = _to_microseconds(self.seconds)
        data["engines"] = list(map(EngineRun.to_json, self.engines))
        data["unfinished"] = list(map(EngineRun.to_json, self.unfinished))
        data["notes"] = list(self.notes)
        if self.certificate:
            data["certificate"] = self.certificate
        return data


@dataclass(kw_only=True, slots=True)
class Check(ABC):
    """The judgement of a player's answer."""

    puzzle: Puzzle
    solved: bool | None
    """None where a limit was reached before the answer could be judged."""

    @abstractmethod
    def _findings(self) -> dict[str, object]:
        """The game's own JSON keys."""

    def to_json(self) -> dict[str, object]:
        """The judgement as `--json` prints it."""
        return {**identity(self.puzzle), "solved": self.solved, **self._findings()}

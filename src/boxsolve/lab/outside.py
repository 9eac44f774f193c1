"""A program that speaks the SAT competitions' formats, as a solver in our solving loop."""

import os
import re
import shutil
import signal
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import file_digest, sha256
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Answer, Engine, Settings
from boxsolve.core.errors import BoxsolveError, Disagreement, InvalidInput, LimitReached, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import harmless
from boxsolve.lab.programs import cpu_of_ended, descendants, kill_descendants
from boxsolve.lab.rows import Crash
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.watch import watched

OUR_FIELDS = ("cnf", "result", "seed", "seconds")

_FIELD = re.compile(r"\{\{|\}\}|\{([A-Za-z_][\w-]*)\}")
# MiniSat and its heirs write no `s`, `v` or `c` before a line, and shorter words in a result file.
_STATUS_LINE = re.compile(r"^(?:s +(\w+)|((?:UN)?SAT(?:ISFIABLE)?|INDET(?:ERMINATE)?))\s*$", re.M)
_VALUE_LINE = re.compile(r"^v\s(.*)$", re.M)
_BARE_VALUE_LINE = re.compile(r"^-?\d.*$", re.M)
# An indented count is one technique's part of the whole.
_COUNT_LINE = re.compile(r"^(?:c )?(conflicts|decisions) *: *(\d{1,18})\b", re.M)
_STATISTICS_HEADING = re.compile(r"^c +-+ *\[ statistics \]", re.M)
_GAVE_UP = re.compile(r"^c +UNKNOWN\s*$", re.M)
_SAME_AS = {
    "SAT": "SATISFIABLE",
    "UNSAT": "UNSATISFIABLE",
    "INDET": "UNKNOWN",
    "INDETERMINATE": "UNKNOWN",
}
_EXIT_STATUS = {"SATISFIABLE": 10, "UNSATISFIABLE": 20, "UNKNOWN": 15}
"""Besides 0, which may go with any answer."""
_SHELLS_SIGNAL_BASE = 128
_LONGEST_SECONDS = 10**9
_DEFAULT_SEED = 1  # Glucose refuses 0


@dataclass(frozen=True)
class OutsideSolver:
    """A spec's `[solvers.NAME]`. It is plain data, so that it can travel."""

    name: str
    command: tuple[str, ...]
    folder: str
    """Where the program runs, on a machine that has this folder."""

    @property
    def fields(self) -> set[str]:
        """The names in braces in its command."""
        return {name for word in self.command for name in _FIELD.findall(word) if name}

    def program(self) -> str:
        """The path of the program on this machine."""
        given = self.command[0]
        beside = Path(self.folder, Path(given).expanduser())
        if found := shutil.which(given if Path(given).name == given else beside):
            return os.path.abspath(found)  # noqa: PTH100  (a link may be what names the program)
        cause = f"there is no program {quoted(given)} that can be run"
        if beside.is_file():
            cause += "; a file beside the spec needs ./ before it, and permission to execute"
        elif " " in given:
            cause += "; give each argument an item of its own in the list"
        raise InvalidInput(cause, f"[solvers.{self.name}]")

    def fingerprint(self) -> str:
        """A digest of the program and the files that its command names, in place of a version."""
        digest = sha256()
        for word in (self.program(), *self.command[1:]):
            if os.path.isfile(path := Path(self.folder, word)):  # noqa: PTH113  (a long word raises)
                with path.open("rb") as file:
                    digest.update(file_digest(file, "sha256").digest())
        return digest.hexdigest()[:12]

    def arguments(self, ours: Mapping[str, object], parameters: Mapping[str, object]) -> list[str]:
        """The command's arguments. A parameter that has no field in it becomes `--name=value`.

        >>> kissat = OutsideSolver("kissat", ("kissat", "--seed={seed}", "{cnf}"), ".")
        >>> kissat.arguments({"seed": 3, "cnf": "a.cnf"}, {"chrono": False})
        ['--seed=3', '--chrono=false', 'a.cnf']
        """
        values = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in {**parameters, **ours}.items()
        }
        words = [
            _FIELD.sub(lambda field: values[field[1]] if field[1] else field[0][0], word)
            for word in self.command[1:]
        ]
        place = self.command.index("{cnf}") - 1 if "{cnf}" in self.command else len(words)
        words[place:place] = [f"--{n}={values[n]}" for n in parameters if n not in self.fields]
        return words

    def load(self, scratch: str) -> Engine:
        """The engine, with all that it imports loaded. Its files go in the folder `scratch`."""
        import pysat.card  # noqa: F401  (`as_cnf` needs it, and loading stays out of timings)

        from boxsolve.blackbox.engines.constraints import solve_on as solve_box
        from boxsolve.nucleus.engines.constraints import solve_on as solve_chamber

        def engine(puzzle: Box | Chamber, settings: Settings) -> Answer:
            with TemporaryDirectory(dir=scratch) as folder:
                solver = _Calls(self, settings, Path(folder))
                if isinstance(puzzle, Box):
                    return solve_box(solver, puzzle, settings)
                return solve_chamber(solver, puzzle, settings)

        self.program()
        return engine


class _Calls:
    """The `Solver` protocol, by one call of the program for each question."""

    def __init__(self, solver: OutsideSolver, settings: Settings, folder: Path) -> None:
        self.statistics: dict[str, float] = defaultdict(int)
        self.log = ""
        self._solver, self._settings, self._folder = solver, settings, folder
        self._true: set[int] = set()

    def load(self, formula: Formula, allowance: Allowance) -> None:
        self._variables, self._clauses = formula.as_cnf()
        allowance.check()
        self._lines = list(map(_line, self._clauses))

    def add(self, clause: Sequence[int]) -> None:
        self._clauses.append(tuple(clause))
        self._lines.append(_line(clause))

    def solve(self, allowance: Allowance) -> bool:
        allowance.check()
        cnf = self._folder / "formula.cnf"
        cnf.write_text(f"p cnf {self._variables} {len(self._lines)}\n{''.join(self._lines)}")
        status, output, result, complaints = self._call(cnf, allowance)
        # CaDiCaL leaves a count of 0 out of its statistics.
        zeros = {"conflicts": 0, "decisions": 0} if _STATISTICS_HEADING.search(output) else {}
        for name, count in (zeros | dict(_COUNT_LINE.findall(output))).items():
            self.statistics[name.replace("decisions", "branches")] += int(count)
        words = map("".join, _STATUS_LINE.findall(f"{output}\n{result}"))
        said = list({_SAME_AS.get(word, word) for word in words})
        if not said and _GAVE_UP.search(output):
            said = ["UNKNOWN"]
        # "No" cannot be replayed, so it is taken only from a program that ended cleanly on it.
        is_one_answer = len(said) == 1 and said[0] in _EXIT_STATUS
        if not is_one_answer or status not in (0, _EXIT_STATUS[said[0]]):
            raise self._failure(status, said, complaints or output)
        if said == ["UNKNOWN"]:
            raise LimitReached(f"a limit of {self._solver.name}'s own was reached")
        if said == ["SATISFIABLE"]:
            lines = _VALUE_LINE.findall(output) or _VALUE_LINE.findall(result)
            self._true = self._assignment(lines or _BARE_VALUE_LINE.findall(result))
        return said == ["SATISFIABLE"]

    def holds(self, literal: int) -> bool:
        return literal in self._true

    def count(self, deciding: Sequence[int], allowance: Allowance) -> int:
        solutions = 0
        while self.solve(allowance):
            solutions += 1
            self.add([-variable if self.holds(variable) else variable for variable in deciding])
        return solutions

    def _call(self, cnf: Path, allowance: Allowance) -> tuple[int, str, str, str]:
        """The program's exit status, its output, its result file and its complaints."""
        solver, seed = self._solver, self._settings.seed
        streams, others = [self._folder / name for name in ("out", "result", "err")], descendants()
        streams[1].write_bytes(b"")
        seconds = ceil(min(allowance.seconds_left, _LONGEST_SECONDS))
        ours = {"cnf": cnf, "result": streams[1], "seconds": max(seconds, 1)}
        ours["seed"] = _DEFAULT_SEED if seed is None else seed
        words = solver.arguments(ours, self._settings.parameters)
        # A program that opens its standard output as a file would write over what it prints.
        command = [solver.program(), *(str(streams[1]) if w == "/dev/stdout" else w for w in words)]
        place = solver.folder if Path(solver.folder).is_dir() else self._folder
        with cnf.open("rb") as formula, streams[0].open("wb") as out, streams[2].open("wb") as err:
            began, cpu_before = perf_counter(), cpu_of_ended()
            try:
                program = subprocess.Popen(
                    command, stdin=formula, stdout=out, stderr=err, cwd=place
                )
                status = watched(program.wait, lambda: kill_descendants(spared=others), allowance)
            except OSError as error:
                raise InvalidInput(f"{solver.name} cannot be started: {error}") from None
            finally:
                self.statistics["solve_seconds"] += perf_counter() - began
                self.statistics["solve_cpu_seconds"] += cpu_of_ended() - cpu_before
                kill_descendants(spared=others)
        self.statistics["solves"] += 1
        output, result, complaints = (stream.read_text("utf-8", "replace") for stream in streams)
        return status, output, result, complaints

    def _assignment(self, lines: list[str]) -> set[int]:
        """The literals that the program says are true. A variable that it leaves out is false."""
        name, words = self._solver.name, " ".join(lines).split()
        if not words or not all(re.fullmatch(r"-?[0-9]{1,18}", word) for word in set(words)):
            raise InvalidInput(
                f"{name} said SATISFIABLE, with no `v` lines of literals; "
                "if it writes them to a file, name that in its command as {result}"
            )
        given = set(map(int, words))
        true = {each if each in given else -each for each in range(1, self._variables + 1)}
        if any(map(true.isdisjoint, self._clauses)):
            raise Disagreement(f"{name}'s assignment does not satisfy the formula")
        return true

    def _failure(self, status: int, said: list[str], text: str) -> BoxsolveError:
        # A script that wraps the solver passes its signal on as an exit status.
        number = -status if status < 0 else status - _SHELLS_SIGNAL_BASE
        died = number in signal.valid_signals()
        ending = f"exited with status {status}"
        if died:
            ending = f"was ended by signal {number} ({signal.strsignal(number)})"
        answer = f"saying {' and '.join(sorted(said))}" if said else "with no `s` line"
        last = "".join(f": {harmless(line)[:300]}" for line in text.strip().splitlines()[-1:])
        return (Crash if died else InvalidInput)(f"{self._solver.name} {ending}, {answer}{last}")


def _line(clause: Sequence[int]) -> str:
    return " ".join(map(str, (*clause, "0\n")))

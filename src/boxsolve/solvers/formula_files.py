"""A question about a puzzle as the text that another solver reads: DIMACS, CP-SAT or MiniZinc."""

import re
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from boxsolve import __version__
from boxsolve.core.encodings import Encoding
from boxsolve.core.exporting import File
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import harmless
from boxsolve.solvers.formula import FALSE, Formula

_CLAUSES_AT_ONCE = 20_000


class Question(NamedTuple):
    """A formula, what it means for it to be satisfiable, and the variables that give the answer."""

    formula: Formula
    comments: list[str]
    names: dict[int, str]
    beside: tuple[File, ...] = ()
    """Whatever else is needed to check the formula."""
    shown: Sequence[int] = ()
    """The variables that tell one answer from another, on which a model counter projects."""


def made_with(encoding: str) -> str:
    """The comment that says where a formula came from."""
    return f"encoding: {harmless(encoding)}, boxsolve {__version__}"


def vouched(encoding: Encoding[Any], meaning: list[str]) -> list[str]:
    """The comments on an encoding's formula. We say what it means only where it is all ours."""
    doubt = "It has a user's constraints, so boxsolve does not vouch for what this formula means."
    return [made_with(encoding.name), *([doubt] if encoding.by_user else meaning)]


def dimacs(puzzle: Puzzle, question: Question, allowance: Allowance) -> list[File]:
    """The formula as CNF, and whatever goes beside it."""
    formula, comments, names, beside, shown = question
    variables, clauses = formula.as_cnf(allowance)
    pieces = [f"c {comment}\n" for comment in _heading(puzzle) + comments]
    pieces += [f"c var {variable} {name}\n" for variable, name in sorted(names.items())]
    pieces.append(f"p cnf {variables} {len(clauses)}\n")
    if shown:
        pieces.append(f"c p show {' '.join(map(str, sorted(shown)))} 0\n")
    for start in range(0, len(clauses), _CLAUSES_AT_ONCE):
        allowance.check()
        some = clauses[start : start + _CLAUSES_AT_ONCE]
        # Some readers stumble on an empty clause, so it is written as the constant false.
        pieces.append("".join(f"{' '.join(map(str, clause or [FALSE]))} 0\n" for clause in some))
    del question, formula, clauses  # to make room for the text's second copy
    return [File("".join(pieces)), *beside]


def cpsat(puzzle: Puzzle, question: Question, allowance: Allowance, binary: bool) -> list[File]:
    """The formula as a `CpModelProto`, and whatever goes beside it."""
    from boxsolve.solvers.cpsat_files import as_binary, as_text

    formula, comments, names, beside, _ = question
    pieces = as_text(formula, names, allowance)
    del question, formula  # so that it goes with the last piece, and makes room for the second copy
    if binary:
        return [File(b"".join(as_binary(pieces))), *beside]
    opening = [f"# {comment}\n" for comment in _heading(puzzle) + comments]
    return [File("".join(chain(opening, pieces))), *beside]


def minizinc(puzzle: Puzzle, comments: list[str], data: dict[str, object]) -> list[File]:
    """The game's `minizinc.mzn`, and a file of its parameters."""
    model = files(f"boxsolve.{puzzle.game}.formats").joinpath("minizinc.mzn").read_text("utf-8")
    lines = [f"% {comment}\n" for comment in _heading(puzzle) + comments]
    lines += [f"{name} = {_minizinc_value(value)};\n" for name, value in data.items()]
    return [
        File(model, ours=re.escape(model.partition("\n")[0])),
        File("".join(lines), partial(Path.with_suffix, suffix=".dzn")),
    ]


def _heading(puzzle: Puzzle) -> list[str]:
    """The comments that say which puzzle a file holds."""
    name = [f"name: {harmless(puzzle.name)}"] if puzzle.name else []
    return [f"{puzzle.summary}, {puzzle.id}", *name]


def _minizinc_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_minizinc_value, value))}]"
    if isinstance(value, set):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    return str(value).lower() if isinstance(value, bool) else str(value)

"""The export formats that any game can have, given its answers and its formulas."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from boxsolve.core.public_fields import for_players
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import harmless
from boxsolve.games import game_named
from boxsolve.reading.json_text import json_line
from boxsolve.solvers.formula import FALSE, Formula
from boxsolve.workflows.export_writing import names_a_folder
from boxsolve.workflows.exporting import Conversion, File, Format
from boxsolve.workflows.site import SITE

_CLAUSES_AT_ONCE = 20_000


class Question(NamedTuple):
    """A formula, what it means for it to be satisfiable, and the variables that give the answer."""

    formula: Formula
    comments: list[str]
    names: dict[int, str]
    beside: tuple[File, ...] = ()
    """Whatever else is needed to check the formula."""


Answered = Callable[[Any, Conversion], Puzzle]
"""Gives the puzzle with its answer."""

Ask = Callable[[Any, Conversion], Question]

Data = Callable[[Any, Conversion], tuple[list[str], dict[str, object]]]
"""Gives comments, and the parameters of the game's `minizinc.mzn`."""


def common_formats(answered: Answered, question: Ask, data: Data) -> dict[str, Format]:
    """The entries with which a game's table begins."""
    pack = partial(Format, options=("solution",), keeps=("names", "extra fields"))
    formula = partial(Format, options=("rival", "horizon", "encoding"))
    return {
        "json": pack(partial(_json, answered), (".jsonl", ".json", ".ndjson"), separator=""),
        "text": pack(partial(_text, answered), (".txt",), separator="\n"),
        "dimacs": formula(partial(_dimacs, question), (".cnf", ".dimacs")),
        "cpsat": formula(partial(_cpsat, question), (".pbtxt", ".textproto", ".pb", ".bin")),
        "minizinc": Format(
            partial(_minizinc, data), (".mzn",), ("rival", "horizon"), alone_in_folder="model"
        ),
        "site": SITE,
    }


def _heading(puzzle: Puzzle) -> list[str]:
    """The comments that say which puzzle a file holds."""
    name = [f"name: {harmless(puzzle.name)}"] if puzzle.name else []
    return [f"{puzzle.summary}, {puzzle.id}", *name]


def _json(answered: Answered, puzzle: Puzzle, job: Conversion) -> list[File]:
    shown = answered(puzzle, job) if job.options.solution else for_players(puzzle)
    return [File(json_line(game_named(puzzle.game).json_form.to_json(shown), legible=True) + "\n")]


def _text(answered: Answered, puzzle: Puzzle, job: Conversion) -> list[File]:
    shown = answered(puzzle, job) if job.options.solution else for_players(puzzle)
    return [File(game_named(puzzle.game).text_form.to_text(shown) + "\n")]


def _dimacs(ask: Ask, puzzle: Puzzle, job: Conversion) -> list[File]:
    formula, comments, names, beside = ask(puzzle, job)
    variables, clauses = formula.as_cnf(job.allowance)
    pieces = [f"c {comment}\n" for comment in _heading(puzzle) + comments]
    pieces += [f"c var {variable} {name}\n" for variable, name in sorted(names.items())]
    pieces.append(f"p cnf {variables} {len(clauses)}\n")
    for start in range(0, len(clauses), _CLAUSES_AT_ONCE):
        job.allowance.check()
        some = clauses[start : start + _CLAUSES_AT_ONCE]
        # Some readers stumble on an empty clause, so it is written as the constant false.
        pieces.append("".join(f"{' '.join(map(str, clause or [FALSE]))} 0\n" for clause in some))
    del formula, clauses  # to make room for the text's second copy
    return [File("".join(pieces)), *beside]


def _cpsat(ask: Ask, puzzle: Puzzle, job: Conversion) -> list[File]:
    from boxsolve.solvers.cpsat_files import as_binary, as_text

    formula, comments, names, beside = ask(puzzle, job)
    pieces, path = as_text(formula, names, job.allowance), job.options.path
    del formula  # so that it goes with the last piece, and makes room for the text's second copy
    # OR-Tools takes a file for text by its ending, and any other for binary.
    suffix = "" if path is None or names_a_folder(path) else Path(path).suffix
    if suffix and not suffix.endswith(("txt", "textproto")):
        return [File(b"".join(as_binary(pieces))), *beside]
    opening = [f"# {comment}\n" for comment in _heading(puzzle) + comments]
    return [File("".join(chain(opening, pieces))), *beside]


def _minizinc(data_of: Data, puzzle: Puzzle, job: Conversion) -> list[File]:
    comments, data = data_of(puzzle, job)
    model = files(f"boxsolve.{puzzle.game}.formats").joinpath("minizinc.mzn").read_text("utf-8")
    lines = [f"% {comment}\n" for comment in _heading(puzzle) + comments]
    lines += [f"{name} = {_minizinc_value(value)};\n" for name, value in data.items()]
    return [File(model), File("".join(lines), partial(Path.with_suffix, suffix=".dzn"))]


def _minizinc_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_minizinc_value, value))}]"
    if isinstance(value, set):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    return str(value).lower() if isinstance(value, bool) else str(value)

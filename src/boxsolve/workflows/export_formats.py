"""The export formats that any game can have, given its answers and its formulas."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import harmless
from boxsolve.formats.json_text import json_line
from boxsolve.games import game_named
from boxsolve.solvers.formula import FALSE, Formula
from boxsolve.workflows.export_writing import names_a_folder
from boxsolve.workflows.exporting import Conversion, File, Format


class Question(NamedTuple):
    """A formula, what it means for it to be satisfiable, and the variables that give the answer."""

    formula: Formula
    comments: list[str]
    names: dict[int, str]
    beside: tuple[File, ...] = ()
    """Whatever else is needed to check the formula."""


Answered = Callable[[Any, Conversion], tuple[Puzzle, dict[str, str]]]
"""Gives the puzzle with its key, and any more of its answer that a puzzle has no place for."""

Ask = Callable[[Any, Conversion], Question]


def common_formats(answered: Answered, question: Ask) -> dict[str, Format]:
    """The entries with which a game's table begins."""
    lists, formulas = ("solution",), ("rival", "horizon")
    return {
        "json": Format(partial(_json, answered), (".jsonl", ".json", ".ndjson"), lists, ""),
        "text": Format(partial(_text, answered), (".txt",), lists, "\n"),
        "dimacs": Format(partial(_dimacs, question), (".cnf", ".dimacs"), formulas),
        "cpsat": Format(
            partial(_cpsat, question), (".pbtxt", ".textproto", ".pb", ".bin"), formulas
        ),
    }


def heading(puzzle: Puzzle) -> list[str]:
    """The comments that say which puzzle a file holds."""
    name = [f"name: {harmless(puzzle.name)}"] if puzzle.name else []
    return [f"{puzzle.summary}, {puzzle.id}", *name]


def _shown(answered: Answered, puzzle: Puzzle, job: Conversion) -> tuple[Puzzle, dict[str, str]]:
    return answered(puzzle, job) if job.options.solution else (puzzle.without_key(), {})


def _json(answered: Answered, puzzle: Puzzle, job: Conversion) -> list[File]:
    shown, more = _shown(answered, puzzle, job)
    fields = {**game_named(puzzle.game).json_form.to_json(shown), **more}
    return [File(json_line(fields, legible=True) + "\n")]


def _text(answered: Answered, puzzle: Puzzle, job: Conversion) -> list[File]:
    shown, more = _shown(answered, puzzle, job)
    notes = "".join(f"{field}: {value}\n" for field, value in more.items())
    return [File(f"{game_named(puzzle.game).text_form.to_text(shown)}\n{notes}")]


def _dimacs(ask: Ask, puzzle: Puzzle, job: Conversion) -> list[File]:
    question = ask(puzzle, job)
    variables, clauses = question.formula.as_cnf()
    lines = [f"c {comment}" for comment in heading(puzzle) + question.comments]
    lines += [f"c var {variable} {name}" for variable, name in sorted(question.names.items())]
    lines.append(f"p cnf {variables} {len(clauses)}")
    # Some readers stumble on an empty clause, so it is written as the constant false.
    lines += [f"{' '.join(map(str, clause or [FALSE]))} 0" for clause in clauses]
    return [File("\n".join(lines) + "\n"), *question.beside]


def _cpsat(ask: Ask, puzzle: Puzzle, job: Conversion) -> list[File]:
    from boxsolve.solvers.cpsat import named_variable, to_model

    question, path = ask(puzzle, job), job.options.path
    model = to_model(question.formula)
    for variable, name in question.names.items():
        named_variable(model, variable, name)
    # OR-Tools takes a file for text by its ending, and any other for binary.
    suffix = "" if path is None or names_a_folder(path) else Path(path).suffix
    if suffix and not suffix.endswith(("txt", "textproto")):
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            model.export_to_file(str(file := Path(folder, "model.pb")))
            return [File(file.read_bytes()), *question.beside]
    comments = "".join(f"# {comment}\n" for comment in heading(puzzle) + question.comments)
    return [File(comments + str(model.proto)), *question.beside]

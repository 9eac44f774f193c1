"""The formats, and one puzzle's files in each. The site, which is one whole, has its own module."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.exporting import Conversion, File
from boxsolve.core.files import Destination
from boxsolve.core.public_fields import for_players
from boxsolve.core.puzzle import Puzzle
from boxsolve.jobs.load import to_text
from boxsolve.jobs.save import dumps
from boxsolve.nucleus.puzzle import Chamber

if TYPE_CHECKING:
    from boxsolve.solvers.formula_files import Question


class Format(NamedTuple):
    """How a format is asked for and filed."""

    suffixes: tuple[str, ...] = ()
    """The file endings that stand for it. The first is the one that we give."""
    options: tuple[str, ...] = ()
    """The options of `export` that it takes."""
    separator: str | None = None
    """Where one file holds any number of puzzles, what stands between two."""
    alone_in_folder: str | None = None
    """Where a puzzle is always several files, its name in a folder of its own."""


FORMATS = {
    "json": Format((".jsonl", ".json", ".ndjson"), ("solution", "fields"), separator=""),
    "text": Format((".txt",), ("solution", "fields"), separator="\n"),
    "tatham": Format((), ("solution",), separator=""),
    "dimacs": Format((".cnf", ".dimacs"), ("rival", "horizon", "encoding")),
    "cpsat": Format((".pbtxt", ".textproto", ".pb", ".bin"), ("rival", "horizon", "encoding")),
    "minizinc": Format((".mzn",), ("rival", "horizon"), alone_in_folder="model"),
    "pddl": Format((".pddl",), alone_in_folder="problem"),
    "site": Format((), ("fields", "until", "prune")),
}


def format_for(to: object, path: Destination | None) -> str:
    """The format asked for, or else the one that the file's ending stands for, or else JSON."""
    if to is not None:
        if not isinstance(to, str) or to.lower() not in FORMATS:
            raise not_one_of("format", to, FORMATS)
        return to.lower()
    if path is None:
        return "json"
    for name, each in FORMATS.items():
        if Path(path).suffix.lower() in each.suffixes:
            return name
    raise InvalidInput(f"the name shows no format; give --to {', '.join(FORMATS)}", str(path))


def as_pack(
    puzzle: Puzzle, to: str, job: Conversion, solution: bool, fields: Collection[str]
) -> list[File]:
    """A puzzle as JSON or text: whole and with its answer, or as players are given it."""
    shown = _answered(puzzle, job) if solution else for_players(puzzle, fields)
    return [File((dumps(shown) if to == "json" else to_text(shown)) + "\n")]


def for_a_program(puzzle: Puzzle, to: str, job: Conversion, binary: bool) -> list[File]:
    """A puzzle in another program's format. Only CP-SAT's has a `binary` form."""
    from boxsolve.solvers.formula_files import cpsat, dimacs, minizinc

    if to == "dimacs":
        return dimacs(puzzle, question(puzzle, job), job.allowance)
    if to == "cpsat":
        return cpsat(puzzle, question(puzzle, job), job.allowance, binary)
    if isinstance(puzzle, Box) and to != "pddl":
        from boxsolve.blackbox.formats import exports as boxes

        if to == "tatham":
            return boxes.tatham_id(puzzle, job)
        return minizinc(puzzle, *boxes.minizinc_data(puzzle, job))
    if isinstance(puzzle, Chamber) and to != "tatham":
        from boxsolve.nucleus.formats import exports as chambers

        if to == "pddl":
            return chambers.planning_task(puzzle)
        return minizinc(puzzle, *chambers.minizinc_data(puzzle, job))
    raise InvalidInput(f"there is no {to} form of this game ({puzzle.summary})")


def question(puzzle: Puzzle, job: Conversion) -> "Question":
    """The formula that a conversion asks for."""
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.formats import exports as boxes

        return boxes.question(puzzle, job)
    from boxsolve.nucleus.formats import exports as chambers

    assert isinstance(puzzle, Chamber)
    return chambers.question(puzzle, job)


def _answered(puzzle: Puzzle, job: Conversion) -> Puzzle:
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.formats import exports as boxes

        return boxes.answered(puzzle, job)
    from boxsolve.nucleus.formats import exports as chambers

    assert isinstance(puzzle, Chamber)
    return chambers.answered(puzzle, job)

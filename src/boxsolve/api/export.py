"""`export`: puzzles in the formats of other programs."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from boxsolve.core.arguments import one_or_many
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning, InvalidInput
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import harmless
from boxsolve.formats.json_text import json_line
from boxsolve.formats.tokens import Warn
from boxsolve.games import game_named
from boxsolve.workflows.exporting import LISTS, SUFFIXES, ExportOptions, Question

Destination = str | os.PathLike[str]


class Exported(NamedTuple):
    """One puzzle's files: a domain and a problem in PDDL, and otherwise just one."""

    id: str
    files: list[str]
    warnings: tuple[str, ...]


def export(
    puzzles: Puzzle | Iterable[Puzzle],
    path: Destination | None = None,
    *,
    to: str | None = None,
    solution: bool = False,
    rival: bool = False,
    horizon: int | None = None,
    encoding: str = "lean",
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
) -> str | None:
    """Convert to json, text, tatham, dimacs, pddl or cpsat. With no `path`, return the text.

    >>> from boxsolve import Box
    >>> export(Box.from_atoms(5, 5, [(4, 1), (4, 4), (5, 1)]), to="tatham")[:9]
    'w5h5m3M3:'
    """
    settings = Settings(encoding=encoding, time_limit=time_limit, memory_limit=memory_limit)
    request = ExportOptions(
        to=format_for(to, path), solution=solution, rival=rival, horizon=horizon, settings=settings
    )
    several = one_or_many(puzzles)

    def each() -> Iterator[Exported]:
        for puzzle in several:
            exported = convert(puzzle, request)
            for warning in exported.warnings:
                warnings.warn(warning, InputWarning, stacklevel=2)
            yield exported

    if path is None:
        return "".join(joined(each(), request.to))
    write(each(), request.to, path)
    return None


def format_for(to: str | None, path: Destination | None) -> str:
    """The format asked for, or else the one that the file's ending stands for, or else JSON."""
    if to is not None:
        return to.lower() if isinstance(to, str) else to
    if path is None:
        return "json"
    for name, suffixes in SUFFIXES.items():
        if Path(path).suffix.lower() in suffixes:
            return name
    raise InvalidInput(f"the name shows no format; give --to {', '.join(SUFFIXES)}", str(path))


def convert(puzzle: Puzzle, request: ExportOptions) -> Exported:
    """One puzzle in one format."""
    notes: list[str] = []
    files = _files(puzzle, request, notes.append)
    return Exported(puzzle.id, files, tuple(f"{puzzle.label}: {note}" for note in notes))


def joined(exports: Iterable[Exported], to: str) -> Iterator[str]:
    """The text of a single stream, which takes several puzzles only in a format for lists."""
    if to not in LISTS:
        exports = list(islice(exports, 2))
        if len(exports) > 1:
            raise InvalidInput(f"a {to} file holds one puzzle; for several, give -o a folder")
    for number, exported in enumerate(exports):
        yield "\n" * (to == "text" and number > 0) + "\n".join(exported.files)


def write(exports: Iterable[Exported], to: str, path: Destination) -> int:
    """Write a file, or a folder of them, and return the number of puzzles. None is no file."""
    rest = iter(exports)
    first = list(islice(rest, 2))
    if not first:
        return 0
    target, count = Path(path), 0
    if to in LISTS:
        with (
            replacing(path, in_place=True) as scratch,
            scratch.open("w", encoding="utf-8", newline="\n") as file,
        ):
            if to == "json" and target.suffix.lower() == ".json" and len(first) > 1:
                texts: Iterable[str] = _as_list(joined(chain(first, rest), to))
            else:
                texts = joined(chain(first, rest), to)
            for count, text in enumerate(texts, 1):  # noqa: B007
                file.write(text)
        return count
    named_folder = target.is_dir() or os.fspath(path).endswith(("/", os.sep))
    if not named_folder and len(first) == 1 and (target.suffix or target.exists() or to != "pddl"):
        _write_files(first[0], to, target)
        return 1
    if not named_folder and (target.exists() or target.suffix.lower() in SUFFIXES[to]):
        raise InvalidInput(f"a {to} file holds one puzzle; for several, name a folder", str(path))
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write here: {error.strerror}", str(path)) from None
    for count, exported in enumerate(chain(first, rest), 1):
        if to == "pddl" and len(first) == 1:
            _write_files(exported, to, target / "problem.pddl")
        else:
            _write_files(exported, to, target / f"{count:04}-{exported.id}{SUFFIXES[to][0]}")
    return count


def _as_list(lines: Iterator[str]) -> Iterator[str]:
    """A pack's lines as one JSON list, which is what other programs expect of a .json file."""
    held = "[\n" + next(lines)
    for line in lines:
        yield held.rstrip("\n") + ",\n"
        held = line
    yield held + "]\n"


def _write_files(exported: Exported, to: str, path: Path) -> None:
    paths = [path]
    if len(exported.files) > 1:
        if path.exists() and not path.is_file():
            exported = exported._replace(files=["\n".join(exported.files)])  # a pipe takes both
        else:
            # These are the names under which planners look for a problem's domain.
            prefix = "" if path.stem == "problem" else f"{path.stem}-"
            paths.insert(0, path.with_name(f"{prefix}domain.pddl"))
    with ExitStack() as stack:
        for each, text in zip(paths, exported.files, strict=True):
            scratch = stack.enter_context(replacing(each))
            # OR-Tools takes a file for text by its ending, and any other for binary.
            if to == "cpsat" and each.suffix and not each.suffix.endswith(("txt", "textproto")):
                scratch.write_bytes(_binary_model(text))
            else:
                scratch.write_text(text, encoding="utf-8", newline="\n")


def _files(puzzle: Puzzle, request: ExportOptions, warn: Warn) -> list[str]:
    game, to = puzzle.game, request.to
    if to in ("json", "text"):
        shown, more = puzzle.without_key(), dict[str, str]()
        if request.solution:
            shown, more = game_named(game).exports.answered(puzzle, request.settings, warn)
        if to == "json":
            return [
                json_line({**game_named(game).json_form.to_json(shown), **more}, legible=True)
                + "\n"
            ]
        notes = "".join(f"{key}: {value}\n" for key, value in more.items())
        return [f"{game_named(game).text_form.to_text(shown)}\n{notes}"]
    exports = game_named(game).exports
    if to in ("dimacs", "cpsat"):
        question = exports.question(puzzle, request, warn)
        name = [f"name: {harmless(puzzle.name)}"] if puzzle.name else []
        comments = [f"{puzzle.summary}, {puzzle.id}", *name, *question.comments]
        return [(_dimacs if to == "dimacs" else _cpsat)(question._replace(comments=comments))]
    if to not in exports.OWN_FORMATS:
        raise InvalidInput(f"there is no {to} form of this game ({puzzle.summary})")
    return exports.OWN_FORMATS[to](puzzle, request.settings, warn)


def _dimacs(question: Question) -> str:
    from boxsolve.solvers.formula import FALSE

    variables, clauses = question.formula.as_cnf()
    lines = [f"c {comment}" for comment in question.comments]
    lines += [f"c var {variable} {name}" for variable, name in sorted(question.names.items())]
    lines.append(f"p cnf {variables} {len(clauses)}")
    # Some readers stumble on an empty clause, so it is written as the constant false.
    lines += [f"{' '.join(map(str, clause or [FALSE]))} 0" for clause in clauses]
    return "\n".join(lines) + "\n"


def _cpsat(question: Question) -> str:
    from boxsolve.solvers.cpsat import named_variable, to_model

    model = to_model(question.formula)
    for variable, name in question.names.items():
        named_variable(model, variable, name)
    return "".join(f"# {comment}\n" for comment in question.comments) + str(model.proto)


def _binary_model(text: str) -> bytes:
    from tempfile import TemporaryDirectory

    from ortools.sat.python.cp_model import CpModel

    model = CpModel()
    model.proto.merge_text_format(text)
    with TemporaryDirectory() as folder:
        file = Path(folder, "model.pb")
        model.export_to_file(str(file))
        return file.read_bytes()

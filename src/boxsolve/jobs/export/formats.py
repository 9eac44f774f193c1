"""The formats: one puzzle's files in each, and where they go. The site has its own module."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, cast

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.exporting import Conversion, File, streamed, write_files
from boxsolve.core.files import Destination, in_its_folder
from boxsolve.core.public_fields import for_players
from boxsolve.core.puzzle import Puzzle
from boxsolve.jobs.save import dumps, write_pack
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.reading.assumed import Assumed
from boxsolve.reading.sources import is_puzzle_file


class Exported(NamedTuple):
    """What became of one puzzle."""

    id: str
    files: list[File]
    row: dict[str, Any]
    """For a site, its entry in the index."""
    extra: dict[str, object]
    """Its extra fields, whether or not they were kept."""
    warnings: list[str]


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


def files_of(puzzle: Puzzle, to: str, job: Conversion) -> list[File]:
    """A puzzle's files in any format but the site's."""
    if to in ("json", "text"):
        shown = _answered(puzzle, job) if job.solution else for_players(puzzle, job.fields)
        if to == "json":
            return [File(dumps(shown) + "\n")]
        from boxsolve.jobs.texts import to_text  # which loads both games' readers

        return [File(to_text(shown) + "\n")]
    # These load the models, which a pack for players can do without.
    from boxsolve.blackbox.formats import exports as boxes
    from boxsolve.nucleus.formats import exports as chambers
    from boxsolve.solvers.formula_files import cpsat, dimacs, minizinc

    match puzzle, to:
        case Box() as box, "tatham":
            return boxes.tatham_id(box, job)
        case Chamber() as chamber, "pddl":
            return chambers.planning_task(chamber)
        case Box() as box, "minizinc":
            return minizinc(box, *boxes.minizinc_data(box, job))
        case Chamber() as chamber, "minizinc":
            return minizinc(chamber, *chambers.minizinc_data(chamber, job))
        case Box() as box, "dimacs" | "cpsat":
            question = boxes.question(box, job)
        case Chamber() as chamber, "dimacs" | "cpsat":
            question = chambers.question(chamber, job)
        case _:
            raise InvalidInput(f"there is no {to} form of this game ({puzzle.summary})")
    if to == "dimacs":
        return dimacs(puzzle, question, job.allowance)
    return cpsat(puzzle, question, job.allowance, job.binary)


def _answered(puzzle: Puzzle, job: Conversion) -> Puzzle:
    from boxsolve.blackbox.formats import exports as boxes
    from boxsolve.nucleus.formats import exports as chambers

    if isinstance(puzzle, Box):
        return boxes.answered(puzzle, job)
    return chambers.answered(cast(Chamber, puzzle), job)


def joined(puzzles: Iterable[Exported], to: str) -> Iterator[str]:
    """The text of a single stream, which takes several puzzles only in a format for lists."""
    separator = FORMATS[to].separator
    if separator is None:
        puzzles = list(islice(puzzles, 2))
        if len(puzzles) > 1:
            raise InvalidInput(f"a {to} file holds one puzzle; for several, give -o a folder")
    for number, puzzle in enumerate(puzzles):
        yield ((separator or "") if number else "") + streamed(puzzle.files)


def write(puzzles: Iterator[Exported], to: str, path: Destination, assumed: Assumed) -> None:
    """Write a file, or a folder of them. With no puzzles, nothing is touched."""
    if not (first := list(islice(puzzles, 2))):
        return
    kind, target, puzzles, several = FORMATS[to], Path(path), chain(first, puzzles), len(first) > 1
    in_folder = names_a_folder(path) or (
        kind.alone_in_folder and not target.suffix and not target.exists()
    )
    if kind.separator is not None:
        texts = joined(puzzles, to)
        as_list = several and to == "json" and target.suffix.lower() == ".json"
        write_pack(_as_list(texts) if as_list else texts, path, assumed)
    elif not several and not in_folder:
        # A slip such as `--to dimacs -o year.jsonl` must not cost a pack.
        write_files(first[0].files, target, named=not is_puzzle_file(target.name))
    elif not in_folder and (target.exists() or target.suffix.lower() in kind.suffixes):
        raise InvalidInput(f"a {to} file holds one puzzle; for several, name a folder", str(path))
    else:
        for number, puzzle in enumerate(puzzles, 1):
            stem = (not several and kind.alone_in_folder) or f"{number:04}-{puzzle.id}"
            write_files(
                puzzle.files, in_its_folder(target / f"{stem}{kind.suffixes[0]}"), named=False
            )


def names_a_folder(path: Destination) -> bool:
    """Whether a path is a folder, or is spelt as one."""
    return Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep))


def _as_list(lines: Iterator[str]) -> Iterator[str]:
    """A pack's lines as one JSON list, which is what other programs expect of a .json file."""
    held = "[\n" + next(lines)
    for line in lines:
        yield held.rstrip("\n") + ",\n"
        held = line
    yield held + "]\n"

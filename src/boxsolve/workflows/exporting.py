"""What an export format is, finding one by name, and converting one puzzle to it."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.errors import InvalidInput, LimitReached, not_one_of
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.games import all_games, game_named
from boxsolve.jobs.solve import solve_or_raise
from boxsolve.solvers.encodings import encoding_named

Destination = str | os.PathLike[str]


class File(NamedTuple):
    """One of a puzzle's files."""

    content: str | bytes
    beside: Callable[[Path], Path] | None = None
    """For a second file: its path, given that of the file asked for. It must pickle."""
    streamed: bool = True
    """Whether it may share a pipe with the puzzle's other files."""


class Exported(NamedTuple):
    """One puzzle as its format's `convert` gave it."""

    id: str
    files: Any
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Format:
    """An entry in a game's table of formats. Two games' entries of a name differ in `convert`."""

    convert: Callable[[Any, "Conversion"], Any]
    """A puzzle's `File`s in the order of use, or whatever `write_pack` wants of it."""
    suffixes: tuple[str, ...] = ()
    """The file endings that stand for the format. The first is the one that we give."""
    options: tuple[str, ...] = ()
    """Those of solution, rival, horizon and encoding that it takes."""
    separator: str | None = None
    """Where one file holds any number of puzzles, what stands between two."""
    keeps: tuple[str, ...] = ()
    """Those of answers, names and extra fields that such a file holds unasked."""
    alone_in_folder: str | None = None
    """Where a puzzle is always several files, its name in a folder of its own."""
    write_pack: Callable[[Iterable[Exported], Path, "ExportOptions"], int] | None = None
    """Where a whole pack becomes one folder: writes it, and returns the number of puzzles."""


class Exports(Protocol):
    """A game's `formats/exports` module."""

    @property
    def FORMATS(self) -> Mapping[str, Format]:
        """Every format in which the game's puzzles can be written."""


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """A format and its options, checked before any puzzle is read."""

    to: str
    path: Destination | None = None
    solution: bool = False
    rival: bool = False
    horizon: int | None = None
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        known = formats()
        if not isinstance(self.to, str) or self.to not in known:
            raise not_one_of("format", self.to, known)
        encoding_named(None, self.settings.encoding)
        asked = {
            "solution": self.solution,
            "rival": self.rival,
            "horizon": self.horizon is not None,
        }
        for option, given in asked.items():
            if given and option not in self.format.options:
                takers = ", ".join(name for name, each in known.items() if option in each.options)
                raise InvalidInput(f"--{option} goes with {takers}, not {self.to}")
        if self.rival and self.horizon is not None:
            raise InvalidInput("--rival sets the horizon itself, to one pulse less than par")
        if self.format.write_pack and self.path is None:
            raise InvalidInput(f"a {self.to} is a folder, so give -o its name")

    @property
    def format(self) -> Format:
        """The entry for `to`."""
        return formats()[self.to]


class Conversion:
    """The work on one puzzle: what is asked, the limits that cover all of it, and its warnings."""

    def __init__(self, options: ExportOptions) -> None:
        self.options = options
        self.allowance = options.settings.allowance()
        self.warnings: list[str] = []
        self.warn = self.warnings.append

    def solved(self, puzzle: Puzzle) -> Any:
        """A replayed result with a verdict, reached without the puzzle's key."""
        # The encoding that is being exported is the thing to be checked, so it has no part here.
        settings = replace(self.options.settings, encoding=DEFAULT_ENCODING)
        result = solve_or_raise(puzzle.without_key(), settings.within(self.allowance))
        if result.verdict is Verdict.UNKNOWN:
            why = "; ".join(result.notes)
            raise LimitReached(f"the answer is needed, and was not found ({why})")
        return result


def formats() -> dict[str, Format]:
    """The formats of every game."""
    return {name: each for game in all_games() for name, each in game.exports.FORMATS.items()}


def format_for(to: str | None, path: Destination | None) -> str:
    """The format asked for, or else the one that the file's ending stands for, or else JSON."""
    if to is not None:
        return to.lower() if isinstance(to, str) else to
    if path is None:
        return "json"
    for name, each in formats().items():
        if Path(path).suffix.lower() in each.suffixes:
            return name
    raise InvalidInput(f"the name shows no format; give --to {', '.join(formats())}", str(path))


def convert(puzzle: Puzzle, options: ExportOptions) -> Exported:
    """One puzzle in one format."""
    own = game_named(puzzle.game).exports.FORMATS.get(options.to)
    if own is None:
        raise InvalidInput(f"there is no {options.to} form of this game ({puzzle.summary})")
    conversion = Conversion(options)
    if options.settings.encoding != DEFAULT_ENCODING and "encoding" not in own.options:
        conversion.warn(f"the encoding has no part in the {options.to} form")
    files = own.convert(puzzle, conversion)
    if options.path is None and not all(file.streamed for file in files):
        conversion.warn("a second file goes with this one, and is written only with -o")
    return Exported(puzzle.id, files, tuple(f"{puzzle.label}: {w}" for w in conversion.warnings))

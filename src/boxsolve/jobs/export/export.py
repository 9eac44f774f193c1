"""`export`, its options, and the steps from puzzles to what is written."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated, TypedDict, Unpack

from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.errors import InputWarning, InvalidInput, not_one_of
from boxsolve.core.exporting import Conversion
from boxsolve.core.files import Destination, suffix_of
from boxsolve.core.options import Flag
from boxsolve.core.public_fields import Fields, field_names, fields_note
from boxsolve.core.puzzle import Puzzle, one_or_many
from boxsolve.core.terminal import counted
from boxsolve.jobs.export import site
from boxsolve.jobs.export.formats import (
    FORMATS,
    Exported,
    files_of,
    format_for,
    joined,
    names_a_folder,
    write,
)
from boxsolve.jobs.models import require_encoding
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed

_MODELS = "Formulas (dimacs, cpsat and minizinc)"
_SITES = "Websites (--to site)"


class ExportOptions(TypedDict, total=False):
    """The keywords of `export`."""

    to: Annotated[
        str | None,
        Flag(f"One of {', '.join(FORMATS)}. Default: by the ending of -o, or else json.", "FORMAT"),
    ]
    solution: Annotated[
        bool, Flag("In json or text, keep every field and add the answer, solving if need be.")
    ]
    fields: Fields
    rival: Annotated[
        bool,
        Flag(
            "Ask for a second layout, or for a plan shorter than par. "
            "If the formula is unsatisfiable, that confirms our answer.",
            panel=_MODELS,
        ),
    ]
    horizon: Annotated[
        int | None, Flag("The most pulses in a plan. Default: par.", "N", panel=_MODELS)
    ]
    encoding: Annotated[
        str, Flag("The constraint model, for dimacs and cpsat.", "NAME", panel=_MODELS)
    ]
    until: Annotated[
        date | str | None,
        Flag("Publish the puzzles up to this day. Default: today.", "DATE", (), str | None, _SITES),
    ]
    prune: Annotated[
        bool,
        Flag(
            "Remove the site's other puzzles and their files, which otherwise stay.", panel=_SITES
        ),
    ]
    time_limit: float | None
    memory_limit: float | None


def export(
    puzzles: Puzzle | Iterable[Puzzle],
    path: Destination | None = None,
    **options: Unpack[ExportOptions],
) -> str | None:
    """Convert `to` json, text, tatham, dimacs, cpsat, minizinc, pddl or site.

    With no `path`, return the text. Without `solution`, a pack or a site has only what players are
    given: the name, author, date and grade, and any `fields`. An `InputWarning` names what was
    left out. A site has no puzzle dated after `until`, which is today by default.

    >>> from boxsolve import Box
    >>> export(Box.from_atoms(5, 5, [(4, 1), (4, 4), (5, 1)]), to="tatham")[:9]
    'w5h5m3M3:'
    """
    job = Export(path, options)
    exported = map(job.convert, one_or_many(puzzles))
    text = None
    if path is None:
        text = "".join(job.text(exported))
    else:
        job.write(exported)
    for note in job.notes():
        warnings.warn(note, InputWarning, stacklevel=2)
    return text


class Export:
    """One export, checked before any puzzle is read. Any process may `convert` a puzzle."""

    def __init__(self, path: Destination | None, options: ExportOptions) -> None:
        for keyword in options.keys() - ExportOptions.__annotations__.keys():
            raise not_one_of("keyword", keyword, ExportOptions.__annotations__)
        suffix = "" if path is None else suffix_of(path)
        self.path, self.to = path, format_for(options.get("to"), path)
        fields, self._prune = field_names(options.get("fields")), bool(options.get("prune"))
        settings = Settings(
            encoding=options.get("encoding", DEFAULT_ENCODING),
            time_limit=options.get("time_limit", Settings.time_limit),
            memory_limit=options.get("memory_limit", Settings.memory_limit),
        )
        require_encoding(settings.encoding)
        asked = {option: bool(options.get(option)) for option in ("solution", "rival", "prune")}
        asked |= {option: options.get(option) is not None for option in ("horizon", "until")}
        for option, given in (asked | {"fields": bool(fields)}).items():
            if given and option not in FORMATS[self.to].options:
                takers = ", ".join(name for name, each in FORMATS.items() if option in each.options)
                raise InvalidInput(
                    f"--{option.removesuffix('s')} goes with {takers}, not {self.to}"
                )
        if asked["rival"] and asked["horizon"]:
            raise InvalidInput("--rival sets the horizon itself, to one pulse less than par")
        if self.to == "site":
            if path is None:
                raise InvalidInput("a site is a folder, so give -o its name")
            site.read_index(Path(path))
        self._until = site.last_day(options.get("until"))
        # OR-Tools takes a file for text by its ending, and any other for binary.
        plain = path is None or names_a_folder(path) or not suffix
        binary = not plain and not suffix.endswith(("txt", "textproto"))
        self._conversion = partial(
            Conversion,
            settings,
            asked["rival"],
            options.get("horizon"),
            asked["solution"],
            fields,
            binary,
        )
        self._fields, self._solution = fields, asked["solution"]
        self._extras: list[dict[str, object]] = []
        self._held_back = 0

    def convert(self, puzzle: Puzzle) -> Exported:
        """One puzzle in the format."""
        to, job = self.to, self._conversion()
        if job.settings.encoding != DEFAULT_ENCODING and "encoding" not in FORMATS[to].options:
            job.warn(f"the encoding has no part in the {to} form")
        row, files = (
            site.listing(puzzle, job, self._until)
            if to == "site"
            else ({}, files_of(puzzle, to, job))
        )
        if self.path is None and not all(file.streamed for file in files):
            job.warn("a second file goes with this one, and is written only with -o")
        cautions = [f"{puzzle.label}: {warning}" for warning in job.warnings]
        return Exported(puzzle.id, files, row, dict(puzzle.extra), cautions)

    def text(self, exported: Iterable[Exported]) -> Iterator[str]:
        """The puzzles as one stream."""
        return joined(map(self._noted, exported), self.to)

    def write(
        self,
        exported: Iterable[Exported],
        assumed: Assumed = NOTHING_ASSUMED,
        complete: Callable[[], bool] = lambda: True,
    ) -> int | None:
        """Write to the path, and return how many puzzles it has, or None if nothing was written.

        `complete` says, once they have all come, whether every puzzle of the input is among them.
        """
        assert self.path is not None
        if self.to != "site":
            write(map(self._noted, exported), self.to, self.path, assumed)
            return len(self._extras) or None
        listings = list(map(self._noted, exported))
        if self._prune and not complete():
            cause = "left as it was, since --prune would remove the puzzles that had errors"
            raise InvalidInput(cause, str(self.path))
        if not listings:
            return None
        self._held_back = sum(not each.files for each in listings)
        return site.write(listings, Path(self.path), self._until, self._fields, self._prune)

    def notes(self) -> list[str]:
        """What was left out, once the puzzles have been written."""
        notes = []
        if self._held_back:
            later = f"{counted(self._held_back, 'puzzle')} dated after {self._until}"
            notes.append(f"held back {later} (--until DATE publishes further)")
        if "fields" in FORMATS[self.to].options and not self._solution:
            notes.append(fields_note(self._extras, self._fields))
        return list(filter(None, notes))

    def _noted(self, exported: Exported) -> Exported:
        for warning in exported.warnings:
            warnings.warn(warning, InputWarning, stacklevel=2)
        self._extras.append(exported.extra)
        return exported

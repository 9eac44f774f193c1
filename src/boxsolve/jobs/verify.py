"""`verify` and `verify_all`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Unpack, cast, overload

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.exporting import File
from boxsolve.core.files import Destination, in_its_folder
from boxsolve.core.options import FOR_RESEARCHERS, Flag, Jobs
from boxsolve.core.puzzle import Puzzle, one_or_many, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.validation import listed
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.jobs.register import require_engines
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult

Engines = Annotated[
    str | Iterable[str],
    Flag(
        "Use only this engine: cpsat, sat, search or reference. Repeatable.",
        "NAME",
        ("--engine",),
        kind=list[str] | None,
    ),
]
Certificate = Annotated[
    Destination | None,
    Flag(
        "Write each verdict's formula and DRAT proof here, for an outside checker.",
        "DIR",
        kind=Path | None,
        panel=FOR_RESEARCHERS,
    ),
]


@overload
def verify(
    puzzle: Box,
    *,
    engines: Engines = ...,
    certificate: Certificate = ...,
    **options: Unpack[Options],
) -> BoxResult: ...
@overload
def verify(
    puzzle: Chamber,
    *,
    engines: Engines = ...,
    certificate: Certificate = ...,
    **options: Unpack[Options],
) -> ChamberResult: ...
@overload
def verify(
    puzzle: Puzzle,
    *,
    engines: Engines = ...,
    certificate: Certificate = ...,
    **options: Unpack[Options],
) -> Result: ...
def verify(
    puzzle: Puzzle,
    *,
    engines: Engines = (),
    certificate: Certificate = None,
    **options: Unpack[Options],
) -> Result:
    """Prove a puzzle fit to publish, or show why it is not.

    By default it seeks two implementations of the rules that agree, and `independent` says whether
    it found them. With `engines`, those run and no others. `certificate` is a folder for
    `NAME.cnf` and `NAME.drat`, by which an outside checker can confirm that no answer was missed.
    """
    verifier = Verifier(_names(engines), _verifying(options), certificate, in_pack=False)
    return verifier.finish(verifier.work(puzzle))


def verify_all(
    puzzles: Iterable[Puzzle],
    *,
    engines: Engines = (),
    certificate: Certificate = None,
    jobs: Jobs = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`verify` each puzzle, in order, on `jobs` processes. None is one for each core."""
    verifier = Verifier(_names(engines), _verifying(options), certificate, in_pack=True)
    require_engines(*verifier.engines)
    return (
        verifier.finish(done) for done in parallel_map(verifier.work, one_or_many(puzzles), jobs)
    )


@dataclass(frozen=True)
class Verifier:
    """`verify` in its two steps. The command and both public functions come through here."""

    engines: Sequence[str]
    settings: Settings
    certificate: Destination | None
    in_pack: bool

    def __post_init__(self) -> None:
        if not isinstance(self.certificate, str | PathLike | None):
            raise InvalidInput(f"certificate is a folder's path, not {quoted(self.certificate)}")
        if self.certificate is not None:  # a folder that cannot be made is refused before any work
            in_its_folder(Path(self.certificate, "any.cnf"))

    def work(self, puzzle: Puzzle) -> tuple[Result, list[File]]:
        """The verdict and any certificate, which a worker may make."""
        result = verify_with(puzzle, self.engines, self.settings, self.in_pack)
        if self.certificate is None:
            return result, []
        from boxsolve.jobs.certificates import certify

        return result, certify(result, self.settings)

    def finish(self, done: tuple[Result, list[File]]) -> Result:
        """Write the certificate. One process does so for all, since puzzles may share a name."""
        result, files = done
        if self.certificate is not None and files:
            from boxsolve.jobs.certificates import write_certificate

            write_certificate(result, files, self.certificate)
        return result


def verify_with(
    puzzle: Puzzle, engines: Sequence[str], settings: Settings, in_pack: bool = False
) -> Result:
    """One puzzle's verdict, by its game's policy."""
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.verify import verify as verify_box

        return verify_box(puzzle, settings, engines)
    from boxsolve.nucleus.verify import verify as verify_chamber

    return verify_chamber(cast(Chamber, require_puzzle(puzzle)), settings, engines, in_pack)


def _names(engines: Engines) -> tuple[str, ...]:
    return (engines,) if isinstance(engines, str) else listed(engines, "engines")


def _verifying(options: Options) -> Settings:
    if "limit" in options:
        raise InvalidInput("verify always looks for two solutions; solve takes a limit")
    return settings_from(options, "engines", "certificate")

"""The options of `generate`, and each game's requirements from them."""

from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, TypedDict

from boxsolve.blackbox.generate import requirements as boxes
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.generating import Requirements, Variety, is_on
from boxsolve.core.limits import DEFAULT_SECONDS, positive_limit
from boxsolve.core.options import Flag, Jobs, TimeLimit
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.shapes import CommonOptions, DrawOptions, not_for_game
from boxsolve.games import game_named, shape_of
from boxsolve.jobs.generate.pack import Name, Seed
from boxsolve.jobs.generate.schedule import Names, names_in
from boxsolve.nucleus.generate import requirements as chambers
from boxsolve.reading.sources import Source

# Effort stops well short of the clock, so that a slower machine gives up at the same board.
_EFFORT_A_SECOND = 1 / 3

Catalogue = Source | Puzzle | Iterable[Source | Puzzle]


class _PackOptions(TypedDict, total=False):
    count: Annotated[int, Flag("How many puzzles.", "N", ("--count", "-n"))]
    seed: Seed
    name: Name
    grade: Annotated[str | None, Flag("Their grade: easy, medium, hard or expert.", "NAME")]
    ramp: Annotated[
        Names | None, Flag("Rise through grades, such as easy-expert.", "GRADES", kind=str | None)
    ]
    week: Annotated[
        Names | None, Flag("Seven grades with commas, from Monday.", "GRADES", kind=str | None)
    ]
    start: Annotated[
        date | str | None,
        Flag("Date the puzzles, one a day, such as 2027-01-04.", "DATE", ("--from",), str | None),
    ]
    exclude: Annotated[
        Catalogue | None,
        Flag("Keep out these puzzles and their twins. Repeatable.", "PACK", kind=list[Path] | None),
    ]
    after: Catalogue | None
    uniform: Annotated[bool, Flag("Only draw evenly, and never search, however rare the puzzles.")]
    unchecked: Annotated[bool, Flag("Write random boards, fit or not.")]
    time_limit: TimeLimit
    jobs: Jobs


class Options(_PackOptions, DrawOptions, boxes.Options, chambers.Options):
    """The keywords of `generate`."""


_SWITCHES = ("minimal", "fewest", "unique_plan", "no_idle")
_OWN_OPTIONS = {
    "blackbox": tuple(boxes.Options.__annotations__),
    "nucleus": tuple(chambers.Options.__annotations__),
}


def options_by_game(names: Names, options: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each game named, the options that concern it, checked. A preset or size may be listed."""
    games = [game_named(name).name for name in names_in(names, "the games")]
    if not games or len(set(games)) < len(games):
        raise InvalidInput(f"name a game, or several once each, not {quoted(names)}")
    shares: dict[str, dict[str, Any]] = {game: {} for game in games}
    for option, value in options.items():
        if option not in Options.__annotations__:
            raise not_one_of("option", option, Options.__annotations__)
        if (value is None and option != "time_limit") or (value is False and option in _SWITCHES):
            continue
        takers = [game for game in games if option in _keywords(game)]
        if not takers:
            raise not_for_game(option, games[0])
        values = [value] * len(takers)
        if option in CommonOptions.__annotations__ and games[1:] and "," in str(value):
            values = names_in(value, option) if isinstance(value, str) else values
            if len(values) != len(takers):
                raise InvalidInput(f"give one {option}, or one for each game, not {quoted(value)}")
        for game, each in zip(takers, values, strict=True):
            shares[game][option] = each
    for game, own in shares.items():  # even a game that the pack is too short to reach
        try:
            requirements_of(game, own)
        except InvalidInput as error:
            raise (error.within(game_named(game).title) if games[1:] else error) from None
    return shares


def _keywords(game: str) -> tuple[str, ...]:
    return *_PackOptions.__annotations__, *game_named(game).shapes.options, *_OWN_OPTIONS[game]


def variety_of(game: str, options: Mapping[str, Any]) -> Variety:
    """The styles of a game's puzzles in a ramp or a week. There are none if the shape is given."""
    return boxes.variety(options) if game == "blackbox" else chambers.variety(options)


def requirements_of(
    game: str, options: Mapping[str, Any], grades: tuple[str, ...] = ()
) -> Requirements:
    """What one game's options ask of every puzzle. Those that contradict each other are refused."""
    shape_options = {key: options[key] for key in options if key in DrawOptions.__annotations__}
    seconds = positive_limit(options.get("time_limit", DEFAULT_SECONDS), "the time limit")
    common = Requirements(
        shape=shape_of(game, shape_options),
        grades=grades,
        uniform=is_on(options, "uniform"),
        unchecked=is_on(options, "unchecked"),
        time_limit=seconds,
        effort_limit=seconds * _EFFORT_A_SECOND,
    )
    asked = [key.rstrip("_") for key in _OWN_OPTIONS[game] if key in options]
    if common.unchecked and (asked or grades):
        first = asked[0] if asked else "a grade"
        raise InvalidInput(f"unchecked boards may not be fit, so {first} cannot be asked for")
    if game == "blackbox":
        return boxes.requirements(common, options)
    return chambers.requirements(common, options)

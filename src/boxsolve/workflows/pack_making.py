"""From the words of `generate` to a whole pack: its games' puzzles, placed, named and dated."""

from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import date
from typing import Any

from boxsolve.core.errors import BoxsolveError, InvalidInput, not_one_of, quoted
from boxsolve.core.game import Game
from boxsolve.core.limits import Progress, positive_limit
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.shapes import not_for_game
from boxsolve.core.validation import puzzle_name
from boxsolve.games import all_games, game_named, shape_of
from boxsolve.workflows.generating import Find, Generation, Requirements
from boxsolve.workflows.packs import Pack, named, seed_or_new
from boxsolve.workflows.schedule import Names, Place, Schedule, evenly_rising, names_in


class PackMaker:
    """One run of `generate`, with its arguments checked. `pack` tells how it has gone so far.

    It keeps no puzzles, so that the command can write a pack of any length.
    """

    def __init__(
        self,
        game: Names,
        *,
        count: int,
        seed: int | None,
        name: str | None,
        exclude: Iterable[Puzzle],
        time_limit: float | None,
        grade: str | None,
        ramp: Names | None,
        week: Names | None,
        start: date | str | None,
        uniform: bool,
        unchecked: bool,
        **options: Any,
    ) -> None:
        games = _games(game)
        self.schedule = Schedule([each.name for each in games], count, grade, ramp, week, start)
        self.pack, self._name, self._placed = Pack(seed=seed_or_new(seed)), puzzle_name(name), 0
        positive_limit(time_limit, "the time limit")
        uniform, unchecked = _is_on("uniform", uniform), _is_on("unchecked", unchecked)
        wanted = []
        for each, own in zip(games, _shared_out(options, games), strict=True):
            needed, room = self.schedule.quotas(each.name)
            switches = [key for key in each.options.OPTIONS if _is_on(key, own.pop(key, False))]
            try:
                shape = shape_of(each.name, own)
            except InvalidInput as error:
                raise (error.within(each.title) if games[1:] else error) from None
            requirements = Requirements(
                game=each.name,
                shape=shape,
                grades=tuple(filter(None, needed)),
                switches=frozenset(switches),
                uniform=uniform,
                unchecked=unchecked,
                time_limit=time_limit,
            )
            if unchecked and (switches or requirements.grades):
                asked = switches[0] if switches else "a grade"
                raise InvalidInput(
                    f"unchecked boards may not be fit, so {asked} cannot be asked for"
                )
            each.options.check(requirements)
            if needed:
                wanted.append((requirements, needed, room))
        old = list(exclude) if len(wanted) > 1 else exclude
        self._runs = [Generation(*each, self.pack, old) for each in wanted]

    @property
    def summary(self) -> str:
        """The shapes and the seed."""
        shapes = [run.requirements.shape.summary for run in self._runs]
        return "; ".join([*shapes, f"seed {self.pack.seed}"])

    def finds(self, jobs: int | None, progress: Progress) -> Generator[Find, None, None]:
        """The puzzles, named and in order. If they are too few, `pack.stopped` says why."""
        found: list[Find] = []

        def working() -> None:
            progress(sum(run.places_filled for run in self._runs), self.schedule.count)

        try:
            for run in self._runs:
                with closing(run.finds(jobs, working)) as finds:
                    for find in finds:
                        if self.schedule.is_plain:
                            yield self._placing(find, self.schedule.place(self._placed))
                        else:
                            found.append(find)
        except (KeyboardInterrupt, BoxsolveError, MemoryError):
            yield from self._arranged(found)
            raise
        yield from self._arranged(found)

    def _arranged(self, found: list[Find]) -> Iterator[Find]:
        """The puzzles that had to wait for their places. A place that has none is passed over."""
        schedule, gaps = self.schedule, []
        kinds: dict[tuple[str, str | None], list[Find]] = defaultdict(list)
        for find in found:
            kinds[find.puzzle.game, find.facts.get("grade")].append(find)
        if schedule.ramp:
            for (game, grade), finds in kinds.items():
                finds[:] = evenly_rising(finds, schedule.quotas(game)[0][grade])
            if spare := len(found) - sum(map(len, kinds.values())):
                self.pack.rejected["spare"] = spare
        waiting = {kind: deque(finds) for kind, finds in kinds.items()}
        for place in map(schedule.place, range(0 if schedule.is_plain else schedule.count)):
            if queue := waiting.get((place.game, place.grade)):
                yield self._placing(queue.popleft(), place)
            else:
                gaps.append(place)
        self.pack.repeatable = all(run.repeatable for run in self._runs)
        if self._placed < schedule.count:
            reasons = [run.stopped for run in self._runs if run.stopped]
            self.pack.stopped = "; ".join([*dict.fromkeys(reasons), *map(_lacking, gaps[:1])])

    def _placing(self, find: Find, place: Place) -> Find:
        self._placed += 1
        self.pack.searched += find.searched
        name = game_named(place.game).title if self._name is None else self._name
        dated = {"date": place.day.isoformat()} if place.day else {}
        puzzle = named(find.puzzle, name, self._placed, **({"extra": dated} if dated else {}))
        return find._replace(puzzle=puzzle, facts=find.facts | dated)


def _lacking(place: Place) -> str:
    kind = " ".join(filter(None, [place.grade, game_named(place.game).title]))
    return f"the first puzzle missing is {kind}" + (f", for {place.day}" if place.day else "")


def _games(names: Names) -> list[Game]:
    games = [game_named(name) for name in names_in(names, "the games")]
    if not games or len(set(games)) < len(games):
        raise InvalidInput(f"name a game, or several once each, not {quoted(names)}")
    return games


def _shared_out(options: Mapping[str, Any], games: Sequence[Game]) -> list[dict[str, Any]]:
    """Each game's options. One that every game takes may list a value for each."""

    def keywords(game: Game) -> list[str]:
        return [*game.shapes.options, *game.options.OPTIONS]

    shares: list[dict[str, Any]] = [{} for _ in games]
    for option, value in options.items():
        takers = [own for own, game in zip(shares, games, strict=True) if option in keywords(game)]
        if all(option not in keywords(game) for game in all_games()):
            raise not_one_of("option", option, keywords(games[0]))
        is_off = value is False and any(option in game.options.OPTIONS for game in all_games())
        if not takers and value is not None and not is_off:
            raise not_for_game(option, games[0].name)
        values = [value] * len(takers)
        if len(takers) > 1 and isinstance(value, str) and "," in value:
            values = names_in(value, option)
            if len(values) != len(takers):
                raise InvalidInput(f"give one {option}, or one for each game, not {quoted(value)}")
        for own, each in zip(takers, values, strict=True):
            own[option] = each
    return shares


def _is_on(switch: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InvalidInput(f"{switch} must be true or false, not {quoted(value)}")
    return value

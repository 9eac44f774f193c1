"""What `play` and `play_page` are asked for, checked before any work is done."""

from dataclasses import dataclass

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.validation import puzzle_name, whole_number
from boxsolve.games import GAMES

DEFAULT_COUNT = 20
# The same puzzles every time, so that a player finds their scores again.
DEFAULT_SEED = 1


@dataclass(frozen=True)
class PageRequest:
    """Everything about a page but the puzzles that are given for it."""

    games: tuple[str, ...]
    """Those of which puzzles are generated, `count` of each preset."""
    title: str | None
    classic: bool
    count: int | None
    seed: int | None
    settings: Settings
    jobs: int | None

    def __post_init__(self) -> None:
        try:
            puzzle_name(self.title)
        except InvalidInput as error:
            raise error.within("the title") from None
        if not isinstance(self.classic, bool):
            raise InvalidInput(f"classic is True or False, not {quoted(self.classic)}")
        if not self.games and (self.count is not None or self.seed is not None):
            raise InvalidInput("a count and a seed apply only to a game's name, such as nucleus")

    @property
    def generator_seed(self) -> int:
        """Classic games get other boxes, which a player has not seen with every ray fired."""
        seed = DEFAULT_SEED if self.seed is None else self.seed
        seed = whole_number(seed, "the seed", -(2**64), 2**64)
        return seed ^ 2**32 if self.classic else seed


def game_meant(word: str) -> str | None:
    """The game that "Black Box" or "nucleus" names. Anything like "./nucleus" is a path."""
    plain = word.lower().replace("-", "").replace(" ", "")
    return plain if plain in GAMES else None

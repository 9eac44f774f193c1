"""One pulse of a walkthrough: what each particle tried and what came of it, and that in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from boxsolve.core.cells import Cell, cell_name
from boxsolve.core.explaining import Step, joined
from boxsolve.nucleus.puzzle import Chamber, State
from boxsolve.nucleus.rules import aim, aim_in, is_won, pulse

Obstacle = Literal["wall", "edge", "emitter", "particle", "vacated"]
"""What stops a particle. "vacated" is a cell just left, where `vacated_cells_free` is off."""


@dataclass(frozen=True, kw_only=True)
class ParticleMove:
    """One particle's part in a pulse."""

    particle: int
    """Its place in the list, from 1."""
    before: Cell
    aim: Cell
    """The cell that it tried, which may be off the grid. It is its own if it tried no other."""
    after: Cell
    blocked_by: Obstacle | None = None
    blocker: int | None = None
    """The particle that holds the cell, or has just left it."""
    tie: bool = False
    """Whether the standard rules' tie chose its row. Under a variant it is always false."""


@dataclass(frozen=True, kw_only=True)
class PulseStep(Step):
    """One pulse."""

    letter: str
    """The emitter fired."""
    before: State
    after: State
    moves: tuple[ParticleMove, ...]
    """One for each particle, in list order."""


def narrate(chamber: Chamber, before: State, letter: str) -> PulseStep:
    """Fire an emitter on the simulator, and account for each particle."""
    after = pulse(chamber, before, letter)
    emitter = chamber.emitters[chamber.letters.index(letter)]
    moves = tuple(_move(chamber, emitter, before, after, place) for place in range(len(before)))
    sentences = [f"Fire {letter}.", *(_sentence(chamber, move, letter, after) for move in moves)]
    if is_won(chamber, after):
        sentences.append("Every particle is on a ring.")
    text = " ".join(sentences)
    return PulseStep(text=text, letter=letter, before=before, after=after, moves=moves)


def _move(chamber: Chamber, emitter: Cell, before: State, after: State, place: int) -> ParticleMove:
    at = before[place]
    wanted = aim_in(chamber, at, chamber.particles[place].charge, emitter)
    obstacle: Obstacle | None = None
    blocker = None
    if after[place] != wanted:
        at_its_turn = after[:place] + before[place:]
        if not (1 <= wanted[0] <= chamber.rows and 1 <= wanted[1] <= chamber.cols):
            obstacle = "edge"
        elif wanted in chamber.walls:
            obstacle = "wall"
        elif chamber.rules.emitters_block and wanted in chamber.emitters:
            obstacle = "emitter"
        elif wanted in at_its_turn:
            obstacle, blocker = "particle", at_its_turn.index(wanted) + 1
        else:
            obstacle, blocker = "vacated", before.index(wanted) + 1
    return ParticleMove(
        particle=place + 1,
        before=at,
        aim=wanted,
        after=after[place],
        blocked_by=obstacle,
        blocker=blocker,
        tie=not chamber.rules.variant and abs(emitter[0] - at[0]) == abs(emitter[1] - at[1]) != 0,
    )


def _sentence(chamber: Chamber, move: ParticleMove, letter: str, after: State) -> str:
    subject = f"Particle {move.particle}"
    emitter = chamber.emitters[chamber.letters.index(letter)]
    charge = chamber.particles[move.particle - 1].charge
    usual = move.aim == aim(move.before, charge, emitter)
    rule = f"by the rule {chamber.rules.variant}"
    if move.aim == move.before:
        return f"{subject} {f'stands on {letter}, so it stays' if usual else f'stays, {rule}'}."
    if usual:
        tie = " (a tie, so along its row)" if move.tie else ""
        lead = f"{subject} is {'pulled' if charge == '-' else 'pushed'} {_way(move)}{tie}"
    else:
        lead = f"{subject} is sent {_way(move)} ({rule})"
    if move.blocked_by:
        stays = "on its ring" if move.before in chamber.rings else "in place"
        return f"{lead}, but {_in_the_way(chamber, move, after)} keeps it {stays}."
    leaves = " off its ring" if move.before in chamber.rings else ""
    lands = "onto the ring at" if move.after in chamber.rings else "to"
    return f"{lead}{leaves} {lands} {cell_name(move.after)}."


def _way(move: ParticleMove) -> str:
    """Such as "left". A variant may send a particle anywhere, such as "2 up and 1 left"."""
    down, across = move.aim[0] - move.before[0], move.aim[1] - move.before[1]
    ways = {"down" if down > 0 else "up": abs(down), "right" if across > 0 else "left": abs(across)}
    counts = abs(down) + abs(across) > 1
    return " and ".join(f"{cells} {way}" if counts else way for way, cells in ways.items() if cells)


def _in_the_way(chamber: Chamber, move: ParticleMove, after: State) -> str:
    """What held a particle. A picture of the pulse's end may show that cell empty."""
    gone = move.blocked_by == "particle" and move.blocker and after[move.blocker - 1] != move.aim
    return obstacle_name(chamber, move) + (", which moves later in the pulse," if gone else "")


def nudges(chamber: Chamber, step: PulseStep) -> tuple[str, str, str]:
    """The particle to watch, what should happen to it, and the pulse."""
    rings = chamber.rings

    def interest(move: ParticleMove) -> tuple[bool, ...]:
        moves, was_seated = move.after != move.before, move.before in rings
        return bool(move.blocked_by), moves and was_seated, moves and move.after in rings, moves

    move = max(step.moves, key=interest)
    way, watched = _way(move), f"particle {move.particle}"
    if move.blocked_by:
        movers = particle_list([each.particle for each in step.moves if each.after != each.before])
        goal = (
            f"Keep {watched} in place, and move only {movers}: "
            f"{_in_the_way(chamber, move, step.after)} stops {watched} from going {way}."
        )
    elif move.before in rings:
        goal = f"Move {watched} {way}, though that takes it off its ring."
    else:
        goal = f"Move {watched} {way}{', onto a ring' if move.after in rings else ''}."
    return f"Watch {watched}, at {cell_name(move.before)}.", goal, f"Fire {step.letter}."


def particle_list(numbers: Sequence[int]) -> str:
    """Such as "particles 1 and 3"."""
    return f"{'particles' if numbers[1:] else 'particle'} {joined([str(n) for n in numbers])}"


def obstacle_name(chamber: Chamber, move: ParticleMove) -> str:
    """What held a particle, such as "the wall at r4c4"."""
    where = cell_name(move.aim)
    match move.blocked_by:
        case "edge":
            return "the edge"
        case "wall":
            return f"the wall at {where}"
        case "emitter":
            return f"emitter {chamber.letters[chamber.emitters.index(move.aim)]} at {where}"
        case "particle":
            return f"particle {move.blocker} at {where}"
    return f"the rule against entering {where}, which particle {move.blocker} has just left,"

"""The idea of a plan: what is parked, what blocks what, and where instinct goes wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from boxsolve.core.cells import cell_name
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.explaining import joined, sentence
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.nucleus.explain.steps import PulseStep, obstacle_name, particle_list
from boxsolve.nucleus.fix.obstacles import why_no_plan
from boxsolve.nucleus.graph.states import DEAD, StateSpace, explore
from boxsolve.nucleus.puzzle import Chamber, Particle, State

_MOST_STATES = 200_000
"""A limit in states, not seconds, so that a chamber gets the same words on every machine."""
_MOST_TOLD = 2
_MOST_NUMBERED = 5
_NOTHING_HELD = "nothing has to be parked or blocked"
_KINDS = {"wall": "a wall", "edge": "the edge", "emitter": "an emitter"}


class _Hold(NamedTuple):
    """A particle that is kept still."""

    pulses: list[int]
    gist: str
    """Which particle, and by what kind of thing."""
    text: str


def idea(chamber: Chamber, steps: Sequence[PulseStep], budget: int, allowance: Allowance) -> str:
    """A paragraph on a shortest plan. What other pulses would do is said only where it is known."""
    parts = [hold.text for hold in _holds(chamber, steps)] or [_NOTHING_HELD]
    with suppress(LimitReached):
        space = explore(chamber, allowance, _within_reason)
        parts.append(_against_instinct(space, steps)[1])
        parts.append(_temptation(space, budget))
    return " ".join(map(sentence, filter(None, parts)))


def by_degrees(
    chamber: Chamber, steps: Sequence[PulseStep], allowance: Allowance
) -> tuple[str, ...]:
    """The idea as three hints: what to look for, how it works, and the pulses that begin it."""
    hold = max(_holds(chamber, steps), key=lambda each: len(each.pulses), default=None)
    turn, odd = 0, ""
    with suppress(LimitReached):
        turn, odd = _against_instinct(explore(chamber, allowance, _within_reason), steps)
    gists = [hold.gist] if hold else []
    gists += ["at one point moves away from the rings"] if odd else []
    arrival = max(steps[-1].moves, key=lambda move: move.before not in chamber.rings)
    ends = [f"particle {move.particle} at {cell_name(move.after)}" for move in steps[-1].moves]
    shows = [hold.text if hold else "", odd, f"end with {joined(ends)}"]
    opening = steps[: min(max(turn, (len(steps) + 1) // 2), max(len(steps) - 1, 1))]
    return (
        f"A shortest plan {', and '.join(gists) or f'seats particle {arrival.particle} last'}.",
        " ".join(map(sentence, filter(None, shows))),
        f"Begin with {''.join(step.letter for step in opening)}.",
    )


def resumed(chamber: Chamber, state: State) -> Chamber:
    """The chamber, starting from another state."""
    charges = [particle.charge for particle in chamber.particles]
    later = replace(chamber.without_key(), particles=tuple(map(Particle, state, charges)))
    if later.variant_aims != chamber.variant_aims:
        raise InvalidInput(
            f"explain cannot honour variant {chamber.rules.variant!r}, "
            "whose steps depend on where the particles start"
        )
    return later


def _within_reason(states: int, total: int | None) -> None:
    if states > _MOST_STATES:
        raise LimitReached("the chamber has too many states")


def _holds(chamber: Chamber, steps: Sequence[PulseStep]) -> Iterator[_Hold]:
    """The longest parkings and then the longest blockings, each in the order of play."""
    parked: dict[str, list[int]] = defaultdict(list)
    blocked: dict[str, list[int]] = defaultdict(list)
    gists = {}
    for number, step in enumerate(steps, 1):
        for move in step.moves:
            held = f"particle {move.particle} at {cell_name(move.before)}"
            if move.blocker:
                blocked[hold := f"particle {move.blocker} blocks {held}"].append(number)
                gists[hold] = f"uses particle {move.blocker} to block particle {move.particle}"
            elif move.blocked_by:
                parked[hold := f"park {held} against {obstacle_name(chamber, move)}"].append(number)
                gists[hold] = f"parks particle {move.particle} against {_KINDS[move.blocked_by]}"
    for holds in (parked, blocked):
        longest = sorted(holds, key=lambda hold: -len(holds[hold]))[:_MOST_TOLD]
        for hold in sorted(longest, key=holds.__getitem__):
            numbers = holds[hold]
            moves = [move for number in numbers for move in steps[number - 1].moves]
            movers = {move.particle for move in moves if move.after != move.before}
            free = sorted(movers - {move.blocker for move in moves})
            meanwhile = f", while {particle_list(free)} {'move' if free[1:] else 'moves'}"
            text = f"{hold} in {_pulses(numbers)}{meanwhile if free else ''}"
            yield _Hold(numbers, gists[hold], text)


def _pulses(numbers: Sequence[int]) -> str:
    if len(numbers) > _MOST_NUMBERED:
        return f"{len(numbers)} pulses between {numbers[0]} and {numbers[-1]}"
    return f"{'pulses' if numbers[1:] else 'pulse'} {joined([str(each) for each in numbers])}"


def _against_instinct(space: StateSpace, steps: Sequence[PulseStep]) -> tuple[int, str]:
    """The number of the needed pulse that looks worst, and why it does. It is 0 if none does."""
    looks, rings, state, found = space.looks, space.chamber.rings, 0, []
    for number, step in enumerate(steps, 1):
        best = dict(space.best_pulses(state))
        if min(looks[list(best.values())]) > looks[state]:
            off = [m.particle for m in step.moves if m.before in rings and m.after not in rings]
            found.append((off, int(looks[best[step.letter]] - looks[state]), number))
        state = best[step.letter]
    if not found:
        return 0, ""
    off, further, number = max(found, key=lambda each: (bool(each[0]), each[1]))
    harm = f"leaves the particles {counted(further, 'step')} further from the rings"
    if off:
        harm = f"takes {particle_list(off)} off {'their rings' if off[1:] else 'its ring'}"
    return number, (
        f"pulse {number} ({steps[number - 1].letter}) looks wrong, as it {harm}, "
        "but from there every shortest plan must first move away from the rings"
    )


def _temptation(space: StateSpace, budget: int) -> str:
    """Why the best-looking of the wrong first pulses fails."""
    chamber, looks, right = space.chamber, space.looks, dict(space.best_pulses(0))
    firsts = dict(zip(chamber.letters, space.after[0].tolist(), strict=True))
    wrong = {letter: state for letter, state in firsts.items() if state and letter not in right}
    if not wrong:
        return "any first pulse that moves something will do"
    letter = min(wrong, key=lambda each: (looks[wrong[each]], space.to_win[wrong[each]] != DEAD))
    state = wrong[letter]
    moved = zip(chamber.start, space.state(state), strict=True)
    moves = [f"particle {n} to {cell_name(to)}" for n, (at, to) in enumerate(moved, 1) if at != to]
    if (nearer := int(looks[0] - looks[state])) > 0:
        lead = f"{letter} is tempting as a first pulse, {counted(nearer, 'step')} nearer the rings"
    else:
        lead = f"of the wrong first pulses, {letter} looks best"
    if space.to_win[state] == DEAD:
        cause = why_no_plan(resumed(chamber, space.state(state)), space.allowance)
        result = cause or "no plan wins"
    else:
        total = 1 + int(space.to_win[state])
        over = f"the budget is {budget}" if total > budget else f"par is {space.par}"
        result = f"the quickest win takes {total} pulses in all, where {over}"
    return f"{lead}, but it takes {joined(moves)}, and then {result}"

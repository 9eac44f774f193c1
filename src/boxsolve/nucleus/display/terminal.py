"""Chambers, their verdicts and players' pulses, drawn for a terminal."""

from collections.abc import Collection

from boxsolve.core.cells import Cell, cell_names
from boxsolve.core.terminal import aligned, counted, paint, side_by_side
from boxsolve.nucleus.puzzle import Chamber, State, unusual
from boxsolve.nucleus.results import ChamberCheck, ChamberResult
from boxsolve.nucleus.rules import replay


def draw(chamber: Chamber) -> str:
    """The chamber as the player sees it, with any rule option that is not the default."""
    return grid(chamber, chamber.start) + _options(chamber)


def headline(result: ChamberResult) -> str:
    """Par, the budget, a shortest plan and how many there are."""
    if result.plan is None:
        if result.no_plan_within is not None:
            return f"no plan within {counted(result.no_plan_within, 'pulse')}"
        return "no plan wins" if result.shortest_plans == 0 else ""
    if not result.plan:
        return "par 0: it starts won"
    plans = ""
    if result.shortest_plans == 1:
        plans = ", the only shortest"
    elif result.shortest_plans:
        plans = f", one of {result.shortest_plans:,} shortest"
    return f"par {result.par}, budget {result.budget}, plan {result.plan}{plans}"


def details(result: ChamberResult) -> str:
    """The chamber at the start, and after the plan if there is one."""
    chamber = result.puzzle
    if not result.plan:
        return draw(chamber)
    return _before_and_after(chamber, replay(chamber, result.plan)[-1], len(result.plan))


def judgement(check: ChamberCheck) -> str:
    """Where each pulse leaves the particles, and how the game ends against the budget."""
    lines = [_before_and_after(check.puzzle, check.states[-1], check.pulses)]
    for number, (letter, state) in enumerate(zip(check.plan, check.states[1:], strict=False), 1):
        over = "  over budget" if check.budget is not None and number > check.budget else ""
        lines.append(f"{number:>3}. {letter}  {cell_names(state)}{paint(over, 'red')}")
    pulses = counted(check.pulses, "pulse")
    against = "" if check.par is None else f" Par is {check.par} and the budget {check.budget}."
    if not check.won:
        off = [cell for cell in check.states[-1] if cell not in check.puzzle.rings]
        lines.append(f"Not won after {pulses}: still off a ring at {cell_names(off)}.{against}")
    elif check.solved is None:
        lines.append(f"Won in {pulses}, but par and the budget were not found within the limits.")
    elif check.solved:
        lines.append(f"Won in {pulses}.{against}")
    else:
        lines.append(f"The rings are reached in {pulses}, which is too late.{against}")
    if unplayed := check.plan[check.pulses :]:
        lines.append(f"The game ends at the win, so {unplayed} was not played.")
    return "\n".join(lines)


def _before_and_after(chamber: Chamber, state: State, pulses: int) -> str:
    start = f"{paint('start', 'dim')}\n{grid(chamber, chamber.start)}"
    end = f"{paint('after ' + counted(pulses, 'pulse'), 'dim')}\n{grid(chamber, state)}"
    return side_by_side([start, end]) + _options(chamber)


def grid(chamber: Chamber, state: State, flagged: Collection[Cell] = ()) -> str:
    """The chamber in one state. A flagged cell gets a mark, for want of colour."""
    things: dict[Cell, str] = dict.fromkeys(chamber.walls, paint("#", "bold"))
    for number, (cell, (_, charge)) in enumerate(zip(state, chamber.particles, strict=True), 1):
        things[cell] = paint(f"{charge}{number}", "blue" if charge == "-" else "red")
    for cell, letter in zip(chamber.emitters, chamber.letters, strict=True):
        things[cell] = things.get(cell, "") + paint(letter, "yellow")
    for cell in chamber.rings:
        things[cell] = things.get(cell, "") + paint("o", "green")
    cols, empty = range(1, chamber.cols + 1), paint(".", "dim")
    for cell in flagged:
        things[cell] = paint("!", "red") + things.get(cell, empty)
    return aligned(
        [[things.get((row, col), empty) for col in cols] for row in range(1, chamber.rows + 1)]
    )


def _options(chamber: Chamber) -> str:
    rules = chamber.rules
    lines = [f"\n{name}: {'yes' if vars(rules)[name] else 'no'}" for name in unusual(rules)]
    return "".join(lines) + (f"\nvariant: {rules.variant}" if rules.variant else "")

"""The depth labels that the one-pulse model checks: breadth-first search on the simulator."""

from boxsolve.core.limits import Allowance
from boxsolve.nucleus.models.one_pulse import NEVER, Labels, OnePulse
from boxsolve.nucleus.rules import pulse


def depth_labels(
    model: OnePulse, par: int, allowance: Allowance, most: float = NEVER
) -> Labels | None:
    """The states that might lie on a plan shorter than `par`, or None if there are over `most`.

    With a par of `NEVER` those are all that might lie on any plan, and each is labelled 0.
    """
    chamber, start = model.chamber, model.chamber.start
    labels, seen, queue = {start: 0}, {start}, [start]
    for state in queue:
        allowance.check()
        depth = 0 if par == NEVER else labels[state] + 1
        for letter in chamber.letters:
            if (after := pulse(chamber, state, letter)) not in seen:
                seen.add(after)
                if depth + model.pulses_needed(after) < par:
                    labels[after] = depth
                    queue.append(after)
        if len(labels) > most:
            return None
    return labels

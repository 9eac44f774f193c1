"""The depth labels that the one-pulse model checks: breadth-first search on the simulator."""

from boxsolve.core.limits import Allowance
from boxsolve.nucleus.engines.reference import successors_in
from boxsolve.nucleus.models.one_pulse import NEVER, Labels, OnePulse


def depth_labels(
    model: OnePulse, par: int, allowance: Allowance, most: float = NEVER
) -> Labels | None:
    """The states that might lie on a plan shorter than `par`, or None if there are over `most`.

    With a par of `NEVER` those are all that might lie on any plan, and each is labelled 0.
    """
    successors, start = successors_in(model.chamber), model.chamber.start
    labels, seen, queue = {start: 0}, {start}, [start]
    for state in queue:
        allowance.check()
        depth = 0 if par == NEVER else labels[state] + 1
        for after in successors(state):
            if after not in seen:
                seen.add(after)
                if depth + model.pulses_needed(after) < par:
                    labels[after] = depth
                    queue.append(after)
        if len(labels) > most:
            return None
    return labels

"""A chamber's par, and whether its plan meets the two rule points that have no option."""

import boxsolve


def rule_points(trial):
    """`on_emitter` and `at_edge` tell of the one shortest plan that the engine returns."""
    chamber, result = trial.puzzle, trial.solve()
    found = {"verdict": result.verdict, "par": result.par}
    if not result.answered:
        return found
    emitters = dict(zip(chamber.letters, chamber.emitters, strict=True))
    states = boxsolve.replay(chamber, result.plan)
    steps = [
        (at, particle.charge, emitters[letter])
        for state, letter in zip(states, result.plan, strict=False)
        for at, particle in zip(state, chamber.particles, strict=True)
    ]
    return found | {
        "on_emitter": any(at == emitter for at, _, emitter in steps),
        "at_edge": any(meets_the_edge(chamber, *step) for step in steps),
    }


def meets_the_edge(chamber, at, charge, emitter):
    """Whether a particle is pushed out of the grid. One that is pulled never is."""
    axis = 0 if abs(at[0] - emitter[0]) > abs(at[1] - emitter[1]) else 1
    edge = 1 if at[axis] < emitter[axis] else (chamber.rows, chamber.cols)[axis]
    return charge == "+" and at != emitter and at[axis] == edge


boxsolve.register_task("rule_points", rule_points)

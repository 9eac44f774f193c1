"""A chamber's par, and whether its plan meets the two rule points that have no option."""

import boxsolve
from boxsolve.nucleus.rules import aim, replay


def rule_points(trial):
    """`on_emitter` and `at_edge` tell of the one shortest plan that the engine returns."""
    chamber, result = trial.puzzle, trial.solve()
    found = {"verdict": result.verdict, "par": result.par}
    if not result.answered:
        return found
    emitters = dict(zip(chamber.letters, chamber.emitters, strict=True))
    steps = [
        (at, aim(at, particle.charge, emitters[letter]))
        for state, letter in zip(replay(chamber, result.plan), result.plan, strict=False)
        for at, particle in zip(state, chamber.particles, strict=True)
    ]
    return found | {
        "on_emitter": any(at == wanted for at, wanted in steps),
        "at_edge": any(
            not (1 <= row <= chamber.rows and 1 <= col <= chamber.cols) for _, (row, col) in steps
        ),
    }


boxsolve.register_task("rule_points", rule_points)

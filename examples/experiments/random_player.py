"""A plugin with a task and an engine. random_player.toml runs them."""

from random import Random

import boxsolve


def random_player(trial):
    """Fire emitters at random, and count the games that are won within the budget."""
    result = trial.solve()
    if not result.answered:
        return {"verdict": result.verdict}
    chamber, games, rng = trial.puzzle, trial.options["games"], Random(trial.seed)
    plans = ("".join(rng.choices(chamber.letters, k=result.budget)) for _ in range(games))
    wins = sum(boxsolve.check(chamber, plan).solved for plan in plans)
    return {"verdict": result.verdict, "par": result.par, "wins": wins, "ever_won": wins > 0}


def mirrored(chamber, settings):
    """Solve the chamber's mirror image, which the same plans win."""
    twin = chamber.turned(chamber.symmetries[1])
    result = boxsolve.solve(twin, engine="search", time_limit=settings.time_limit)
    if result.verdict == "unknown":
        return boxsolve.ChamberAnswer(stopped="the search gave up")
    return boxsolve.ChamberAnswer(plan=result.plan, complete=True)


boxsolve.register_task("random_player", random_player, options={"games": 100})
boxsolve.register_engine("nucleus", "mirrored", mirrored)

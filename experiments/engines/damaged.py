"""The cross-check on boxes that may have many solutions, or none."""

from random import Random

import boxsolve
from boxsolve.blackbox.generate.thinning import rays_of
from boxsolve.core.errors import Disagreement
from boxsolve.games import game_named
from boxsolve.workflows.judging import attempt


def damaged(trial):
    """Unfire a third of the rays, or alter one result, and hold two engines against each other."""
    box, rng = trial.puzzle.without_key(), Random(trial.seed)
    rays = rays_of(box)
    if trial.options["damage"] == "unfired":
        box = box.with_ports(rng.sample(rays, len(rays) * 2 // 3))
    else:
        table = {ray: box.table[ray] for ray in rays}
        ray = rng.choice(rays)
        table[ray] = rng.choice([mark for mark in "HR" if mark != table[ray]])
        box = boxsolve.Box.from_table(box.rows, box.cols, box.atom_count, table)
    attempts = [attempt(box, engine, trial.settings) for engine in ("cpsat", "search")]
    result = game_named(box.game).judge.conclude(box, attempts, needed=2)
    if result.verdict == "disagreement":
        raise Disagreement(f"{result.notes[0]}: {boxsolve.dumps(box)}")
    return {"verdict": result.verdict, "solves": attempts[0].run.statistics["solves"]}


boxsolve.register_task("damaged", damaged, options={"damage": "unfired"})

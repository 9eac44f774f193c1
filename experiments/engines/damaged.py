"""The cross-check on boxes that may have many solutions, or none."""

from random import Random

import boxsolve


def damaged(trial):
    """Unfire a third of the rays, or alter one result, and compare two engines' solutions."""
    box, rng = trial.puzzle.without_key(), Random(trial.seed)
    rays = [port for port, end in box.table.items() if isinstance(end, str) or port < end]
    if trial.options["damage"] == "unfired":
        box = box.with_ports(rng.sample(rays, len(rays) * 2 // 3))
    else:
        table = {ray: box.table[ray] for ray in rays}
        ray = rng.choice(rays)
        table[ray] = rng.choice([mark for mark in "HR" if mark != table[ray]])
        box = boxsolve.Box.from_table(box.rows, box.cols, box.atom_count, table)
    limits = {"limit": trial.settings.limit, "time_limit": trial.settings.time_limit}
    model, search = (boxsolve.solve(box, engine=name, **limits) for name in ("cpsat", "search"))
    if "disagreement" in (model.verdict, search.verdict):
        raise boxsolve.Disagreement(f"{[*model.notes, *search.notes][0]}: {boxsolve.dumps(box)}")
    if not (model.complete and search.complete):
        raise boxsolve.LimitReached("an engine did not list every solution")
    if model.solutions != search.solutions:
        raise boxsolve.Disagreement(f"the lists of solutions differ: {boxsolve.dumps(box)}")
    return {"verdict": model.verdict, "solves": model.engines[0].statistics["solves"]}


boxsolve.register_task("damaged", damaged, options={"damage": "unfired"})

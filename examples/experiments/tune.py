"""Tune CP-SAT with Optuna on one set of boxes, and judge the result on another.

Needs `pip install 'boxsolve[tune]'`. Run it as `python tune.py FOLDER`.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

import optuna

import boxsolve

TRAINING, TEST = 1, 2  # the seeds of the two sets
CHOICES = {
    "cp_model_presolve": [False, True],
    "cp_model_probing_level": [0, 1, 2],
    "linearization_level": [0, 1],
    "use_phase_saving": [True, False],
    "initial_polarity": ["POLARITY_FALSE", "POLARITY_TRUE", "POLARITY_RANDOM"],
}
"""Each list begins with the value that boxsolve uses."""


def tried(parameter_sets, seed, folder, options):
    """The trials of some sets of parameters, on the boxes of a seed."""
    spec = {
        "seed": seed,
        "solver_seeds": 2,
        "cpu_limit": 10,
        "instances": {"game": "blackbox", "size": options.size, "count": options.count},
        "vary": {"engine": "cpsat", "parameters": parameter_sets},
    }
    boxsolve.run(spec, folder, jobs=1)
    return boxsolve.read_results(folder)


def cost(trials):
    """CPU time, with twice the limit for a failure. CP-SAT's deterministic time would mislead."""
    penalty = 2 * trials["cpu_limit"]
    return geometric_mean(trials["cpu_seconds"].where(trials["status"] == "ok", penalty))


def main(arguments=None):
    """Tune, test, and return the comparison."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the runs")
    parser.add_argument("--size", default="12x12")
    parser.add_argument("--count", type=int, default=20, help="boxes in each set")
    parser.add_argument("--candidates", type=int, default=25)
    options = parser.parse_args(arguments)

    def objective(candidate):
        chosen = {name: candidate.suggest_categorical(name, CHOICES[name]) for name in CHOICES}
        folder = options.folder / f"training-{candidate.number}"
        return cost(tried([chosen], TRAINING, folder, options))

    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(objective, n_trials=options.candidates)
    # The best of many looks better than it is on the boxes that chose it, so only this counts.
    test = tried([{}, study.best_params], TEST, options.folder / "test", options)
    comparison = boxsolve.compare(test, "cpsat")
    print(study.best_params, comparison[["pairs", "ratio", "low", "high", "p"]], sep="\n")
    return comparison


if __name__ == "__main__":
    main()

"""Test models of a player against people's times on Rush Hour, and write reports/people.md.

The page says where the data comes from, and what form the file has.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import boxsolve
from experiments import pages
from experiments.people.models import MODELS
from experiments.people.rush_hour import explore
from experiments.people.validation import agreement, resampled, tournaments, within_par

SHUFFLES = 199
CANDIDATES = [(model, setting) for model in MODELS for setting in model.settings]
PORTABLE = "Best of those that could score a chamber"


def efforts_of(puzzle):
    """The effort by each candidate, and last, the score that we ship."""
    graph = explore(puzzle["board"])
    if graph.to_win[0] != puzzle["par"]:
        raise SystemExit(f"{puzzle['id']}: par is {graph.to_win[0]:g}, not {puzzle['par']}")
    efforts = [model.effort(graph, **setting) for model, setting in CANDIDATES]
    return [*efforts, boxsolve.graph_difficulty(graph.as_networkx(), 0)]


def write(puzzles, efforts, page):
    """Fill the page's tables. `efforts` is [candidate, puzzle]."""
    par, times, halves = (
        np.array([puzzle[key] for puzzle in puzzles])
        for key in ("par", "log_time", "log_time_halves")
    )

    def numbers(wanted):
        return [number for number, (model, _) in enumerate(CANDIDATES) if wanted(model)]

    choices = {
        "Our score, refitted beside par": [len(CANDIDATES)],
        **{model.name: numbers(model.__eq__) for model in MODELS},
        PORTABLE: numbers(lambda model: model.portable),
        "Best of all": numbers(lambda model: True),
    }
    shuffled = times[within_par(par, SHUFFLES, replace=False)]
    columns = np.vstack([times, shuffled])
    harder, picked = tournaments(par, efforts, columns.T, list(choices.values()))
    by_par, ours = resampled(par, times, par), resampled(efforts[-1], times, par)

    def row(name, found, chance=""):
        return [name, *map(_interval, (found[0], found[0] - by_par[0], found[1])), chance]

    def by_chance(predicted):
        found = agreement(predicted, columns, par)[1]
        return f"{np.mean(found >= found[0]):.3f}"

    found = {
        name: resampled(ranks[:, 0], times, par)
        for name, ranks in zip(choices, harder, strict=True)
    }
    rows = [
        ["Par alone", _interval(by_par[0]), "", "", ""],
        row("Our score, as shipped", ours, by_chance(efforts[-1])),
        *(row(name, found[name], by_chance(harder[n].T)) for n, name in enumerate(choices)),
    ]
    people = resampled(*halves.T, par)
    rows.append(["Half of the people, against the rest", _interval(people[0]), ""])
    rows[-1] += [_interval(people[1]), ""]
    header = ["Predictor", "All puzzles", "Gain over par", "At equal par", "p"]
    pages.fill(page, "results", pages.table(header, rows))

    gains = {"par": found[PORTABLE][0] - by_par[0], "our score": found[PORTABLE][0] - ours[0]}
    beats = all(np.quantile(gain[1:], 0.025) > 0 for gain in gains.values())
    said = " and ".join(f"{_interval(gain)} over {name}" for name, gain in gains.items())
    verdict = f"On all puzzles it gains {said}, so it {'passes' if beats else 'fails'} that test."
    pages.fill(page, "adoption", verdict)

    shares = picked / picked.sum(axis=1, keepdims=True)
    alone = agreement(efforts, times, par)
    rows = [
        [
            model.name,
            ", ".join(f"{name} {value:g}" for name, value in setting.items()),
            *(_number(each) for each in alone[:, number]),
            f"{shares[list(choices).index(model.name), number]:.0%}",
        ]
        for number, (model, setting) in enumerate(CANDIDATES)
    ]
    header = ["Model", "Setting", "All puzzles", "At equal par", "Picked"]
    pages.fill(page, "settings", pages.table(header, rows, text_columns=2))


def _number(value):
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def _interval(samples):
    low, high = np.quantile(samples[1:], [0.025, 0.975])
    return f"{_number(samples[0])} ({_number(low)} to {_number(high)})"


def main():
    parser = argparse.ArgumentParser(prog="python -m experiments.people", description=__doc__)
    parser.add_argument("data", type=Path, help="a JSON Lines file, with a puzzle on each line")
    parser.add_argument("--page", type=Path, default=pages.REPORTS / "people.md")
    given = parser.parse_args()
    if not given.data.is_file():
        parser.error(f"there is no file {given.data}")
    puzzles = [json.loads(line) for line in given.data.read_text("utf-8").splitlines() if line]
    efforts = []
    for puzzle in puzzles:
        efforts.append(efforts_of(puzzle))
        print(f"played {len(efforts)} of {len(puzzles)} puzzles", end="\r", flush=True)
    write(puzzles, np.array(efforts).T, given.page)
    print(f"\nwrote {given.page}")


if __name__ == "__main__":
    main()

"""reports/encodings.md."""

import numpy as np
import pandas as pd

import boxsolve
from boxsolve.plots import panels
from boxsolve.stats import duration
from experiments.studies.page import MISSING, listed, span, times
from experiments.studies.ratios import align, ratio, ratio_dots, side

WHOLE = ("textbook", "integer")
IDEAS = {
    "sharing": "Letting rays with the same result share variables",
    "labels": "Numbering the detours in binary",
    "clearing": "Deciding the obvious cells beforehand",
    "pruning": "Dropping the cells that a particle cannot use",
    "pairs": "Reasoning about pairs of particles",
    "implied": "Adding clauses that reason back from the rings",
}
ABLATIONS = {f"no-{idea}": f"without {idea}" for idea in IDEAS} | {"no-ideas": "without all three"}


def write(page, trials):
    """Fill the page, and return its finding."""
    names = [shape_of(trial) for trial in trials.itertuples()]
    order = list(dict.fromkeys(names))
    trials = trials.assign(shape=pd.Categorical(names, order))
    sets = dict(list(trials.groupby("param_parameter_set")))
    tuned = compared(sets["tuned"], "encoding", "lean")
    default = compared(sets["default"], "encoding", "lean")
    parameters = {
        name: compared(trials[trials["encoding"] == name], "param_parameter_set", "tuned")
        for name in ("lean", *WHOLE)
    }

    def table(name, columns):
        lines = [[shape, *(cell(found, shape) for found in columns.values())] for shape in order]
        page.table(name, ["Boards", *columns], [row for row in lines if set(row[1:]) != {MISSING}])

    table(
        "encodings",
        {
            f"`{name}`, both {label}": only(found, name)
            for label, found in (("tuned", tuned), ("default", default))
            for name in WHOLE
        },
    )
    for game, own in sets["tuned"].groupby("game"):
        tried = [name for name in ABLATIONS if name in set(own["encoding"])]
        table(game, {ABLATIONS[name].capitalize(): only(tuned, name) for name in tried})
    table("parameters", {f"`{name}`": found for name, found in parameters.items()})
    page.table(
        "refuted",
        ["Boards", "Horizons below par", "Refuted with pairs", "Refuted without"],
        refuted(sets["tuned"]),
    )
    lean = sets["tuned"][sets["tuned"]["encoding"] == "lean"].groupby("shape")["cpu_seconds"]
    samples = [[shape, len(each), duration(np.exp(np.log(each).mean()))] for shape, each in lean]
    page.table("sample", ["Boards", "Sample", "Time of `lean`"], samples)
    page.say(
        "limit",
        f"""Each trial may use {trials.attrs["cpu_limit"]:g} s of CPU time, and
        {(trials["status"] != "ok").sum()} of the {len(trials):,} trials ran out.""",
    )
    lead = f"""CP-SAT takes {multiple(only(tuned, "textbook"))} as long on the textbook encoding as
        on our default, the lean one."""
    page.say(
        "answer",
        f"""**{lead}** On the integer encoding it takes {multiple(only(tuned, "integer"))} as long.
        With CP-SAT's own parameters in place of ours, the textbook encoding takes
        {multiple(only(default, "textbook"))} as long as the lean one. Each range runs over the
        kinds of board tried, and the tables below give the intervals.""",
        "The lean encoding rests on six ideas, and we left out each in turn.",
        *(f"- {worth(idea, only(tuned, f'no-{idea}'))}" for idea in IDEAS),
    )
    page.picture("encodings", "Each encoding's CPU time over the lean one's", figure(tuned, order))
    return " ".join(lead.split())


def shape_of(trial):
    """The kind of a trial's board, in words."""
    if trial.game == "blackbox":
        return f"{times(trial.size)} boxes with {trial.atoms} atoms"
    par = trial.asked_par.replace("-", " to ")
    return f"{times(trial.size)} chambers with {trial.particles:.0f} particles at par {par}"


def compared(trials, column, baseline):
    """The CPU time at each value of a column over that at one value, for each shape."""
    named = trials.assign(configuration=trials[column])
    return boxsolve.compare(named, baseline, metric="cpu_seconds", by="shape")


def only(found, name):
    """The rows of one configuration."""
    return found[found["configuration"] == name]


def cell(found, shape):
    """One shape's ratio, marked if the time limit cut a trial short."""
    for row in found[found["shape"] == shape].itertuples():
        return ratio(row) + (f" †{row.timeouts}" if row.timeouts else "")
    return MISSING


def refuted(trials):
    """For the chambers tried without pairs, the horizons that never reached the solver."""
    solved = trials[trials["status"] == "ok"].pivot(
        index=["shape", "number"],
        columns="encoding",
        values=["par", "stat_horizons_refuted_beforehand"],
    )
    columns = [("par", "lean")]
    columns += [("stat_horizons_refuted_beforehand", name) for name in ("lean", "no-pairs")]
    totals = solved[columns].dropna().groupby("shape", observed=True).sum()
    return [[shape, *map(int, counts)] for shape, *counts in totals.itertuples()]


def multiple(found):
    """From the least of some rows' ratios to the greatest."""
    return f"{span(found['ratio'], lambda value: f'{value:.1f}')} times"


def worth(idea, found):
    """What an idea is shown to do."""
    shapes = {sign: [row for row in found.itertuples() if side(row) == sign] for sign in (1, -1, 0)}
    said = []
    for sign, effect in ((1, "faster"), (-1, "slower")):
        if rows := shapes[sign]:
            gains = (f"{row.ratio**sign:.1f} times {effect} on {row.shape}" for row in rows)
            said.append(f"makes the solve {listed(gains)}")
    if rows := shapes[0]:
        said.append(f"has no clear effect on {listed(row.shape for row in rows)}")
    return f"{IDEAS[idea]} (`{idea}`) {'. It '.join(said)}."


def figure(tuned, order):
    """A panel for each shape."""
    shapes = [(shape, rows) for shape in order if len(rows := tuned[tuned["shape"] == shape])]
    whole, axes = panels(len(shapes), height=1.6, across=1, same=False)
    for panel, (shape, rows) in zip(axes, shapes, strict=True):
        ratio_dots(panel, rows, [ABLATIONS.get(name, name) for name in rows["configuration"]])
        panel.set_title(shape)
    align(axes)
    axes[-1].set_xlabel("CPU time over lean's, at the tuned parameters")
    return whole

"""reports/encodings.md."""

import numpy as np
import pandas as pd

import boxsolve
from boxsolve.plots import panels
from boxsolve.stats import duration
from experiments.studies.page import MISSING, listed, times
from experiments.studies.ratios import align, load_warning, ratio, ratio_dots, side

WHOLE = ("textbook", "integer")
IDEAS = ("sharing", "labels", "clearing", "pruning", "implied")
ABLATIONS = {f"no-{idea}": f"without {idea}" for idea in IDEAS} | {"no-ideas": "without all three"}


def write(page, trials):
    """Fill the page, and return its finding."""
    boxes = trials["size"].map(times) + " boxes with " + trials["atoms"].astype(str) + " atoms"
    names = np.where(trials["game"] == "blackbox", boxes, "Medium chambers")
    order = trials.assign(shape=names).sort_values(["game", "rows"])["shape"].unique()
    trials = trials.assign(shape=pd.Categorical(names, order))
    sets = dict(list(trials.groupby("param_parameter_set")))
    tuned = compared(sets["tuned"], "encoding", "lean")
    default = compared(sets["default"], "encoding", "lean")
    parameters = {
        name: compared(trials[trials["encoding"] == name], "param_parameter_set", "tuned")
        for name in ("lean", *WHOLE)
    }

    def table(name, rows):
        lines = [[label, *(cell(found, shape) for shape in order)] for label, found in rows.items()]
        page.table(name, ["", *order], lines)

    table(
        "encodings",
        {
            f"`{name}`, both {label}": only(found, name)
            for label, found in (("tuned", tuned), ("default", default))
            for name in WHOLE
        },
    )
    table("ablations", {f"`lean` {text}": only(tuned, name) for name, text in ABLATIONS.items()})
    table("parameters", {f"`{name}`": found for name, found in parameters.items()})
    lean = sets["tuned"][sets["tuned"]["encoding"] == "lean"].groupby("shape")["cpu_seconds"]
    samples = [
        f"{shape} (n = {len(each)}, {duration(np.exp(np.log(each).mean()))})"
        for shape, each in lean
    ]
    page.say(
        "sample",
        f"""The boards, with the geometric mean time of `lean` when tuned, are {listed(samples)}.
        Each trial has {trials.attrs["time_limit"]:g} s, and {(trials["status"] != "ok").sum()} of
        {len(trials):,} ran out. {load_warning(trials)}""",
    )
    lead = f"""At our tuned parameters on both sides, `textbook` takes
        {each_shape(only(tuned, "textbook"))}, as a multiple of `lean`'s CPU time."""
    page.say(
        "answer",
        f"**{lead}** `integer` takes {each_shape(only(tuned, 'integer'))}.",
        f"""With CP-SAT's default parameters on both sides, `textbook` takes
        {each_shape(only(default, "textbook"))}. The defaults alone multiply `lean`'s time by
        {each_shape(parameters["lean"])}.""",
        " ".join(worth(idea, only(tuned, f"no-{idea}")) for idea in IDEAS),
    )
    page.picture("encodings", "Each encoding's CPU time over the lean one's", figure(tuned))
    return " ".join(lead.split())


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


def each_shape(found):
    """The ratios of some rows, in a sentence."""
    return listed(
        f"{ratio(row)} on {row.shape}" + (" (cut short by the limit)" if row.timeouts else "")
        for row in found.itertuples()
    )


def worth(idea, found):
    """What leaving an idea out is shown to do."""
    effects = {1: "costs time", -1: "saves time", 0: "has no clear effect"}
    shapes = {
        text: [row.shape for row in found.itertuples() if side(row) == sign]
        for sign, text in effects.items()
    }
    parts = [f"{text} on {listed(some)}" for text, some in shapes.items() if some]
    return f"Leaving out *{idea}* {'; it '.join(parts)}."


def figure(tuned):
    """A panel for each shape."""
    shapes = list(tuned.groupby("shape", observed=True, sort=False))
    whole, axes = panels(len(shapes), height=1.9, across=1, same=False)
    for panel, (shape, rows) in zip(axes, shapes, strict=True):
        ratio_dots(panel, rows, [ABLATIONS.get(name, name) for name in rows["configuration"]])
        panel.set_title(shape)
    align(axes)
    axes[-1].set_xlabel("CPU time over lean's, at the tuned parameters")
    return whole

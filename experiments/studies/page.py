"""A study's page, and the ways in which all of them write numbers."""

import json
import re
import textwrap
from math import isnan

import numpy as np

from boxsolve.plots import save_figure
from boxsolve.stats import percent, summary, wilson
from experiments import pages

MISSING = "–"
RESAMPLES = 1000
PRESETS = {"small": 2, "medium": 3, "large": 5}
"""The presets of Nucleus, each with its number of walls."""


class Page:
    """reports/STUDY.md, whose marked stretches and figures are written by code."""

    def __init__(self, reports, study):
        self.path = reports / f"{study}.md"
        self.title = self.path.read_text("utf-8").splitlines()[0].removeprefix("# ")

    def fill(self, name, text):
        """Replace a marked stretch."""
        pages.fill(self.path, name, text)

    def say(self, name, *paragraphs):
        """Replace a marked stretch with prose."""
        # A line that began with a number and a full stop would become a list.
        glued = [" ".join(text.split()) for text in paragraphs]
        glued = [re.sub(r" (?=\d+[.)] )", "\0", text) for text in glued]
        wrapped = [textwrap.fill(text, 100, break_on_hyphens=False) for text in glued]
        self.fill(name, "\n\n".join(wrapped).replace("\0", " "))

    def announce(self, finding):
        """Write this page's entry in the index of reports."""
        entry = f"**[{self.title}]({self.path.name})** {' '.join(finding.split())}"
        pages.fill(self.path.with_name("README.md"), self.path.stem, entry)

    def table(self, name, header, rows, text_columns=1):
        """Replace a marked stretch with a table."""
        self.fill(name, pages.table(header, rows, text_columns))

    def figure(self, name, figure):
        """Write figures/NAME.svg beside the page."""
        folder = self.path.parent / "figures"
        folder.mkdir(exist_ok=True)
        save_figure(figure, folder / f"{name}.svg")

    def picture(self, name, description, figure):
        """Write a figure, and show it in the stretch `figure`."""
        self.figure(name, figure)
        self.fill("figure", f"![{description}](figures/{name}.svg)")


def provenance(specs, runs):
    """A table of each spec's trials and cost, and what they ran on."""
    rows, machines = [], {}
    for spec, trials in zip(specs, runs, strict=True):
        path = spec.path.relative_to(pages.ROOT).as_posix()
        cost = f"{trials['cpu_seconds'].sum():,.0f}"
        rows.append([f"[{path}](../{path})", f"`runs/{spec.name}`", f"{len(trials):,}", cost])
        version = trials.attrs["versions"]["boxsolve"]
        for one in trials.attrs["hardware"]:
            machines[f"boxsolve {version} on {one['processor']}, {one['cores']} cores"] = None
    table = pages.table(["Spec", "Folder", "Trials", "CPU seconds in trials"], rows, 2)
    return f"{table}\n\nRun with {'; '.join(machines)}."


def census(game):
    """The published exact counts."""
    return json.loads((pages.REPORTS / "census" / f"{game}.json").read_text("utf-8"))


def between(value, low, high, text=percent):
    """A value with its interval.

    >>> between(0.5, 0.4, 0.6)
    '50.0% (40.0–60.0)'
    """
    if isnan(value):
        return MISSING
    dash = " to " if low < 0 else "–"
    end = (lambda share: f"{100 * share:.1f}") if text is percent else text
    return f"{text(value)} ({end(low)}{dash}{end(high)})"


def share(truths):
    """The share of a column that is true, with Wilson's interval."""
    hits, total = int(truths.sum()), int(truths.count())
    return between(hits / total, *wilson(hits, total)) if total else MISSING


def mean(values, text=percent):
    """A column's mean, with its t interval."""
    found = summary(values.to_frame("value").assign(every=0), "every", "value")
    return between(*found.loc[0, ["mean", "low", "high"]], text) if len(found) else MISSING


def ends(resampled):
    """The bootstrap's 95% percentile interval."""
    return np.quantile(resampled, [0.025, 0.975], method="inverted_cdf")


def listed(items):
    """Some phrases as one.

    >>> listed("abc")
    'a, b and c'
    """
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def span(values, text="{:.0%}".format):
    """From the least of some values to the greatest."""
    return " to ".join(dict.fromkeys([text(min(values)), text(max(values))]))


def times(size):
    """A size as it is printed."""
    return size.replace("x", "×")

"""reports/rules.md."""

import numpy as np
import pandas as pd

from boxsolve.plots import COLOURS, panels, share_bars
from experiments.studies.page import PRESETS, share, span

DEFAULT = "Default rules"
CHANGES = BLOCK, HELD, REVERSED, RINGS, TIES = (
    "Emitters block",
    "Vacated cells not free",
    "Particles reversed",
    "Rings hold",
    "Ties by column",
)
EFFECTS = {
    "no plan wins": COLOURS[4],
    "longer par": COLOURS[1],
    "shorter par": COLOURS[0],
    "same par": "#dadce0",
}


def write(page, trials, supply):
    """Fill the page, and return its finding."""
    trials, supply = trials.assign(rule=rule_of(trials)), supply.assign(rule=rule_of(supply))
    pars = trials.astype({"par": float}).pivot(
        index=["preset", "number"], columns="rule", values="par"
    )
    effects = {
        (rule, preset): effect(pars.loc[preset, DEFAULT], pars.loc[preset, rule])
        for rule in CHANGES
        for preset in PRESETS
    }
    changed = {
        rule: span([(effects[rule, preset] != "same par").mean() for preset in PRESETS])
        for rule in CHANGES
    }
    lead = f"""If emitters block particles, {changed[BLOCK]} of fair chambers get another par or
        become impossible, depending on the preset. If the particles move in the reverse order,
        {changed[REVERSED]} do."""
    page.say(
        "answer",
        f"""**{lead}** If a particle may not enter a cell that another has just left, the share is
        {changed[HELD]}.""",
        f"""The variant `rings-hold` changes the par of {changed[RINGS]} of fair chambers or makes
        them impossible, and the variant `ties-by-column` does so for {changed[TIES]}.""",
    )
    header = ["", *map(str.title, PRESETS)]
    rows = [
        [rule, *(share(effects[rule, preset] != "same par") for preset in PRESETS)]
        for rule in CHANGES
    ]
    page.table("changes", header, [*rows, sizes(trials, "Fair chambers in the sample")])
    rows = [
        [rule, *(share(some["verdict"] == "fair") for some in by_preset(supply, rule))]
        for rule in (DEFAULT, BLOCK, HELD, RINGS, TIES)
    ]
    page.table("supply", header, [*rows, sizes(supply, "Chambers in the sample")])
    points = {
        "on_emitter": "A particle stands on the emitter that is fired",
        "at_edge": "The edge stops a particle",
    }
    rows = [
        [name, *(share(some[key]) for some in by_preset(trials, DEFAULT))]
        for key, name in points.items()
    ]
    page.table("points", header, rows)
    page.figure("rules", figure(effects))
    return lead


def rule_of(trials):
    """The one thing that each trial changes."""
    order = trials.get("particle_order", pd.Series("listed", trials.index))
    changes = [trials["emitters_block"], ~trials["vacated_cells_free"], order == "reversed"]
    changes += [trials["variant"] == name for name in ("rings-hold", "ties-by-column")]
    return np.select([change.to_numpy(bool) for change in changes], CHANGES, DEFAULT)


def effect(before, after):
    """What became of each board's par."""
    *kinds, same = EFFECTS
    return pd.Series(np.select([after.isna(), after > before, after < before], kinds, same))


def by_preset(trials, rule):
    """The trials under one rule, for each preset."""
    return [trials[(trials["preset"] == name) & (trials["rule"] == rule)] for name in PRESETS]


def sizes(trials, label):
    """A table's row of sample sizes."""
    return [label, *(f"{len(some):,}" for some in by_preset(trials, DEFAULT))]


def figure(effects):
    """One bar for each change and preset."""
    parts = pd.DataFrame(
        {f"{rule}: {preset}": kinds.value_counts(True) for (rule, preset), kinds in effects.items()}
    )
    whole, (axes,) = panels(height=4.6)
    share_bars(axes, parts.reindex(list(EFFECTS)).fillna(0).T, EFFECTS)
    axes.set_xlabel("chambers that are fair under the default rules")
    return whole

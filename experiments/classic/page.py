"""The marked stretches and the figure of reports/classic.md."""

from typing import Any

from boxsolve.plots import COLOURS, panels, styled
from experiments import pages
from experiments.studies.page import Page, span

Measured = dict[str, Any]

_STRATEGIES = {"greedy": "Greedy", "ahead": "Looking ahead"}


def mean(found: Measured, strategy: str, cost: str = "rays") -> float:
    """A strategy's mean cost over every layout."""
    return sum(int(spent) * n for spent, n in found[strategy][cost].items()) / found["layouts"]


def write(measured: list[Measured]) -> None:
    """Rewrite the page and its line in the index."""
    page = Page(pages.REPORTS, "classic")
    solved = [found for found in measured if not found["depth"]]
    four, five = classic = [found for found in measured if found["depth"]]
    gaps = [mean(found, "ahead") / _least(found) - 1 for found in solved]
    finding = f"""A player who chooses rays as `boxsolve probe` does needs {mean(four, "ahead"):.2f}
        rays on average to settle an 8×8 box with 4 atoms, and {mean(five, "ahead"):.2f} rays if it
        has 5 atoms."""
    page.say(
        "answer",
        f"""**{finding}** No strategy can average fewer than {_bound(four)} rays with 4 atoms, or
        {_bound(five)} with 5. On the {len(solved)} smaller problems for which the best strategy is
        known, `probe` takes {span(gaps, "{:.1%}".format)} more rays than that strategy.""",
    )
    header = ["Box", "Layouts", "Greedy", "Looking ahead", "Best possible"]
    rows = [
        [
            _name(found),
            f"{found['layouts']:,}",
            *(_cell(found, strategy, "rays") for strategy in _STRATEGIES),
            f"at least {_bound(found)}" if found["depth"] else f"{_least(found):.3f}",
        ]
        for found in measured
    ]
    page.table("rays", header, rows)
    rows = [[_name(one), *(_cell(one, each, "points") for each in _STRATEGIES)] for one in classic]
    page.table("points", ["Box", *_STRATEGIES.values()], rows)
    columns = [f"Line {n} or {9 - n}" for n in range(1, 5)]
    rows = [[_name(found), *_openings(found), found["opening"]] for found in classic]
    page.table("openings", ["Box", *columns, "The line that `probe` opens in"], rows)
    seconds = sum(found["cpu_seconds"] for found in measured)
    machines = "; ".join(dict.fromkeys(found["machine"] for found in measured))
    page.say("runs", f"Counting took {seconds:,} CPU seconds on {machines}.")
    with styled():
        page.figure("classic", _figure(classic))
    page.announce(finding)


def _name(found: Measured) -> str:
    return f"{found['side']}×{found['side']}, {found['atoms']} atoms"


def _least(found: Measured) -> float:
    return found["least"] / found["layouts"]


def _bound(found: Measured) -> str:
    """Rounded down, so that it is still a bound."""
    return f"{100 * found['least'] // found['layouts'] / 100:.2f}"


def _most(found: Measured, strategy: str, cost: str = "rays") -> int:
    return max(map(int, found[strategy][cost]))


def _cell(found: Measured, strategy: str, cost: str) -> str:
    return f"{mean(found, strategy, cost):.3f} ({_most(found, strategy, cost)})"


def _openings(found: Measured) -> list[str]:
    totals = found["openings"]
    means = [f"{total / found['layouts']:.3f}" for total in totals]
    return [f"**{m}**" if t == min(totals) else m for m, t in zip(means, totals, strict=True)]


def _figure(classic: list[Measured]) -> Any:
    figure, axes = panels(len(classic))
    for panel, found in zip(axes, classic, strict=True):
        for place, (strategy, name) in enumerate(_STRATEGIES.items()):
            counts = found[strategy]["rays"]
            rays = [int(spent) + 0.4 * place - 0.2 for spent in counts]
            shares = [100 * count / found["layouts"] for count in counts.values()]
            panel.bar(rays, shares, 0.4, label=name, color=COLOURS[place])
        panel.set(title=_name(found), xlabel="rays to settle the box", ylabel="% of layouts")
        panel.set_xticks(range(2, _most(found, "greedy") + 1, 2))
    axes[0].legend()
    return figure

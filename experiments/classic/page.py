"""The marked stretches and the figure of reports/classic.md."""

from typing import Any

from boxsolve.plots import COLOURS, panels, styled
from experiments import pages
from experiments.studies.page import Page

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
    small = next(found for found in solved if (found["side"], found["atoms"]) == (5, 3))
    gaps = [mean(found, "ahead") / _least(found) - 1 for found in solved]
    finding = (
        f"On 8×8, looking ahead takes {mean(four, 'ahead'):.3f} rays on average with 4 atoms and "
        f"{mean(five, 'ahead'):.3f} with 5, where the greedy player takes "
        f"{mean(four, 'greedy'):.3f} and {mean(five, 'greedy'):.3f}."
    )
    page.say(
        "answer",
        f"**{finding}** It never takes more than {_most(four, 'ahead')} and {_most(five, 'ahead')}."
        f" No strategy can average under {_bound(four)} and {_bound(five)}. Its best opening is "
        f"{_best_opening(four)} with 4 atoms, and {_best_opening(five)} with 5.",
        f"On 5×5 with 3 atoms the optimum is {small['least']:,} rays over its "
        f"{small['layouts']:,} layouts, or {_least(small):.3f} each. On the {len(solved)} shapes "
        f"whose optimum is proved, looking ahead is {min(gaps):.1%} to {max(gaps):.1%} above it.",
    )
    header = ["Box", "Layouts", "Greedy", "Looking ahead", "Optimum"]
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
    columns = [f"{n} or {9 - n}" for n in range(1, 5)]
    rows = [[_name(found), *_openings(found), f"top {found['opening']}"] for found in classic]
    page.table("openings", ["Box", *columns, "`probe` fires"], rows)
    seconds = sum(found["cpu_seconds"] for found in measured)
    machines = "; ".join(dict.fromkeys(found["machine"] for found in measured))
    page.say("runs", f"It took {seconds:,} CPU seconds on {machines}.")
    with styled():
        page.figure("classic", _figure(classic))
    pages.fill(pages.REPORTS / "README.md", "classic", f"**[{page.title}](classic.md)** {finding}")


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


def _best_opening(found: Measured) -> str:
    total = min(found["openings"])
    return f"top {found['openings'].index(total) + 1} ({total / found['layouts']:.3f})"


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

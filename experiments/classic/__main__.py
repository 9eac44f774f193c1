"""Measure the strategies of the classic game, and write reports/classic.md.

python -m experiments.classic            # what has no stored result yet
python -m experiments.classic --again    # everything once more
"""

import argparse
import json
from collections.abc import Iterator
from time import process_time
from typing import Any

from experiments import pages
from experiments.classic.optimum import least_rays
from experiments.classic.page import write
from experiments.classic.strategies import costs, opening

DATA = pages.REPORTS / "classic.json"

SOLVED = [(4, 3), (4, 4), (5, 2), (5, 3), (6, 2), (6, 3), (8, 2)]
"""The sides and atom counts for which the optimum is proved."""
BOUNDED = {(8, 4): 4, (8, 5): 3}
"""Those for which it is out of reach, with the rays that the lower bound searches."""


def measured(side: int, atoms: int) -> dict[str, Any]:
    """Every strategy on every layout of a shape, and the optimum or a bound on it."""
    began, start = process_time(), opening(side, atoms)
    found: dict[str, Any] = {"side": side, "atoms": atoms, "layouts": start.count}
    for name, looking_ahead in (("greedy", False), ("ahead", True)):
        rays = costs(start, by_points=False, looking_ahead=looking_ahead).rays
        points = costs(start, by_points=True, looking_ahead=looking_ahead).points
        found[name] = {"rays": dict(sorted(rays.items())), "points": dict(sorted(points.items()))}
    found["opening"] = start.choices(by_points=False)[0].port.number
    reached = _total(found["ahead"]["rays"])
    found["depth"] = BOUNDED.get((side, atoms))
    found["least"] = least_rays(start, reached, found["depth"])
    if found["depth"]:
        found["openings"] = [
            reached
            if column == found["opening"]
            else _total(costs(start, by_points=False, looking_ahead=True, first=column).rays)
            for column in range(1, (side + 1) // 2 + 1)
        ]
    return found | {"cpu_seconds": round(process_time() - began), "machine": pages.machine()}


def _total(layouts: dict[int, int]) -> int:
    return sum(cost * count for cost, count in layouts.items())


def _all_measured(stored: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for side, atoms in (*SOLVED, *BOUNDED):
        if (name := f"{side}x{side}-{atoms}") not in stored:
            print(f"measuring {name}", flush=True)
            stored[name] = json.loads(json.dumps(measured(side, atoms)))
            lines = (f"{json.dumps(key)}: {json.dumps(found)}" for key, found in stored.items())
            DATA.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        yield stored[name]


def main() -> None:
    """Measure what is missing, and rewrite the page."""
    parser = argparse.ArgumentParser(prog="python -m experiments.classic", description=__doc__)
    parser.add_argument("--again", action="store_true", help="discard the stored results")
    again = parser.parse_args().again or not DATA.exists()
    write(list(_all_measured({} if again else json.loads(DATA.read_text()))))


if __name__ == "__main__":
    main()

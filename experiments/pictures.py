"""`python -m experiments.pictures` draws the README's picture of the two puzzles."""

from dataclasses import replace

import boxsolve
from experiments.pages import ROOT

BOX = boxsolve.Box.from_atoms(5, 5, [(2, 4), (4, 2)])
CHAMBER = boxsolve.Chamber(
    rows=5,
    cols=5,
    walls=[(1, 3), (4, 4)],
    emitters=[(2, 5), (5, 1)],
    rings=[(2, 2), (3, 1)],
    particles=[((1, 1), "-"), ((4, 3), "+")],
)

if __name__ == "__main__":
    shown = [
        replace(BOX, name="Rays go in from the edge. Where are the hidden atoms?"),
        boxsolve.solve(replace(BOX, name="Atoms stop a ray (H), send it back (R) or bend it")),
        replace(CHAMBER, name="Fire A or B until both particles stand on rings"),
        boxsolve.solve(
            replace(CHAMBER, name="Each shot pulls a minus and pushes a plus, one step")
        ),
    ]
    boxsolve.draw(shown, ROOT / "docs/images/puzzles.svg")

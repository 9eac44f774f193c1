"""`python -m experiments.pictures` draws the README's picture of the two puzzles."""

from dataclasses import replace

import boxsolve
from experiments.pages import ROOT

BOX = boxsolve.Box.from_atoms(5, 5, [(4, 1), (5, 3), (5, 5)]).with_ports(
    [("top", 2), ("top", 3), ("top", 5), ("right", 2), ("bottom", 2), ("left", 3), ("left", 5)]
)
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
        replace(
            BOX,
            name="Each mark tells what became of a ray that was fired in there. "
            "Where are the three atoms?",
        ),
        boxsolve.solve(
            replace(
                BOX,
                name="An atom ahead stops a ray (H). "
                "One diagonally ahead turns it (1 to 1) or sends it back (R)",
            )
        ),
        replace(CHAMBER, name="Fire A or B until both particles stand on rings"),
        boxsolve.solve(
            replace(CHAMBER, name="Each pulse pulls a minus and pushes a plus, by one step")
        ),
    ]
    boxsolve.draw(shown, ROOT / "docs/images/puzzles.svg")

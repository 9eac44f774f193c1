"""Solve the box on standard input with multi-puzzle-solver, in that package's environment."""

import json
import sys
import time

from puzzle_solver.core.utils_ortools import SingleSolution, generic_solve_all
from puzzle_solver.puzzles.black_box.black_box import Board


def layout_of(board, solver):
    """The package's own `solve_and_print` does this too, but returns nothing."""
    inside = {at: atom for at, atom in board.ball_states.items() if atom is not None}
    return SingleSolution(assignment={at: solver.Value(atom) for at, atom in inside.items()})


box = json.load(sys.stdin)
began = time.perf_counter()
sides = {side: list(map(str, box[side])) for side in ("top", "right", "bottom", "left")}
board = Board(**sides, ball_count=(box["atom_count"],) * 2)
found = generic_solve_all(board, layout_of, verbose=False)  # its report fails on OR-Tools 9.15
seconds = time.perf_counter() - began
solutions = [
    sorted([at.y + 1, at.x + 1] for at, atom in each.assignment.items() if atom) for each in found
]
print(json.dumps({"seconds": seconds, "solutions": solutions}))

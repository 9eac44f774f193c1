"""Searching for the chamber of greatest par, or of greatest score."""

from random import Random

from boxsolve.core.annealing import anneal
from boxsolve.core.engine import Settings
from boxsolve.core.grading import Grading
from boxsolve.core.limits import Allowance
from boxsolve.games import game_named
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.generate.boards import ANY_PAR, Board, Workshop, compile_kernels
from boxsolve.nucleus.generate.maker import likeness, proved
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR
from boxsolve.nucleus.shapes import PRESETS, Shape
from boxsolve.workflows.generating import Find
from boxsolve.workflows.record_search import Leg, Route, take_steps

_WORK_A_LEG = 5 * 10**8
_FEWEST_STEPS, _MOST_STEPS = 4, 30_000
# Two particles have short pars, of which one pulse is a large share, so they climb best hotter.
_MORE_HEAT_FOR_TWO = 0.035
# Score rises with par, so a board that has lost this much of its par is not worth grading.
_SHARE_OF_PAR_KEPT = 0.75


def prepare(shape: Shape, measure: str) -> None:
    """Load and compile."""
    ENGINES.load("search")
    compile_kernels(PRESETS["small"], searching=True)
    if measure == "score":
        _ = game_named("nucleus").grader  # loaded now, so that no clock counts it


def leg_steps(shape: Shape, measure: str) -> int:
    """Fewer, the more states a step has to search."""
    work = (shape.rows * shape.cols) ** shape.particles * shape.emitters * shape.particles
    steps = min(_WORK_A_LEG // work, _MOST_STEPS)
    if measure == "score":
        steps = min(steps // 4, 600)
    return max(steps, _FEWEST_STEPS)


def walk(route: Route, rng: Random, allowance: Allowance) -> Leg:
    """One leg of a climb. A step changes one thing, and then finds the best rings or start."""
    workshop = Workshop(route.shape, rng)
    if route.measure == "score":
        return _by_score(workshop, route, rng, allowance)
    start = workshop.deal() if route.start is None else route.start
    heat = route.heat + (_MORE_HEAT_FOR_TWO if route.shape.particles <= 2 else 0)
    climb = workshop.climb(start, allowance, heat=heat, steps=route.steps)
    if climb.par < LEAST_FAIR_PAR:
        return Leg(climb.steps, climb.last, climb.best)
    return Leg(climb.steps, climb.last, climb.best, _find(workshop, climb.best, climb.par))


def _by_score(workshop: Workshop, route: Route, rng: Random, allowance: Allowance) -> Leg:
    def graded(board: Board, least_par: float) -> tuple[tuple[Board, Grading], float] | None:
        par, _ = workshop.par(board)
        if par < max(least_par, LEAST_FAIR_PAR):
            return None
        chamber = workshop.chamber(board, par)
        grading = game_named("nucleus").grader.grade(chamber, Settings().within(allowance))
        return (board, grading), grading.score or 0.0

    def step(pair: tuple[Board, Grading], _: float) -> tuple[tuple[Board, Grading], float] | None:
        board = workshop.nudged(pair[0])
        if rng.randrange(3):
            board = workshop.with_farthest_rings(board, ANY_PAR)
        return graded(board, pair[1].measures["par"] * _SHARE_OF_PAR_KEPT)

    board = route.start
    if board is None:  # par is far cheaper to climb, and leads most of the way
        steps = leg_steps(route.shape, "par")
        board = workshop.climb(workshop.deal(), allowance, heat=route.heat, steps=steps).best
        allowance.check()
    if (first := graded(board, 0)) is None:
        return Leg(route.steps)
    walk = anneal(*first, step, first[1] * route.heat / 2, rng)
    taken, (last, _), (best, grading) = take_steps(first, walk, route.steps, allowance)
    find = _find(workshop, best, int(grading.measures["par"]))
    find.facts.update(grade=grading.grade, score=grading.score)
    return Leg(taken, last, best, find)


def _find(workshop: Workshop, board: Board, par: int) -> Find:
    chamber = workshop.chamber(board, par)
    # The kernel has just searched these states, so the proof is quick, and worth running over for.
    return Find(chamber, likeness(chamber), proved(chamber, Allowance(None)))

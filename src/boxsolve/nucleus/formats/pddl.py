"""A chamber as a classical planning task, whose optimal cost is par.

Firing costs 1. The particles then take their turns in actions that cost nothing and leave the
planner no choice. Where a lone particle would step is a static fact, taken from the simulator.
Order, blocking and winning are stated here afresh.
"""

from itertools import pairwise

from boxsolve.core.cells import all_cells, cell_name
from boxsolve.nucleus.puzzle import Chamber, Rules
from boxsolve.nucleus.rules import aim_in, is_open

_DOMAIN = """\
(define (domain {name})
  (:requirements :strips :typing :negative-preconditions :action-costs{requirement})
  (:types cell emitter turn)
  (:constants p1 done - turn)
  (:predicates
    (at ?p - turn ?c - cell)
    (taken ?c - cell){predicate}
    ; Where a particle tries to go. Against a wall or an edge, that is its own cell.
    (wants ?p - turn ?e - emitter ?from ?to - cell)
    (follows ?p ?next - turn)
    (turn-of ?p - turn)
    (firing ?e - emitter)
    (idle))
  (:functions (total-cost) - number)

  (:action fire
    :parameters (?e - emitter)
    :precondition (idle)
    :effect (and (not (idle)) (firing ?e) (turn-of p1) (increase (total-cost) 1)))

  (:action move
    :parameters (?p ?next - turn ?e - emitter ?from ?to - cell)
    :precondition (and {in_turn}
                       (not (taken ?to)){not_vacated})
    :effect (and (not (turn-of ?p)) (turn-of ?next)
                 (not (at ?p ?from)) (not (taken ?from)) (at ?p ?to) (taken ?to){vacate}))
{stays}
  (:action end-pulse
    :parameters (?e - emitter)
    :precondition (and (turn-of done) (firing ?e))
    :effect (and (not (turn-of done)) (not (firing ?e)) (idle){sweep})))
"""
_IN_TURN = "(turn-of ?p) (follows ?p ?next) (firing ?e) (at ?p ?from) (wants ?p ?e ?from ?to)"
_STAY = """
  (:action stay-{obstacle}
    :parameters (?p ?next - turn ?e - emitter ?from ?to - cell)
    :precondition (and {in_turn}
                       ({obstacle} ?to))
    :effect (and (not (turn-of ?p)) (turn-of ?next)))
"""
_WHERE_VACATED_CELLS_BLOCK = {
    "requirement": " :conditional-effects",
    "predicate": "\n    (vacated ?c - cell)",
    "not_vacated": " (not (vacated ?to))",
    "vacate": " (vacated ?from)",
    "sweep": "\n                 (forall (?c - cell) (not (vacated ?c)))",
}


def domain(rules: Rules) -> str:
    """The actions. Blocking emitters need none of their own: they change only the facts."""
    free = rules.vacated_cells_free
    obstacles = ("taken",) if free else ("taken", "vacated")
    return _DOMAIN.format(
        name=_domain_name(rules),
        in_turn=_IN_TURN,
        stays="".join(_STAY.format(obstacle=each, in_turn=_IN_TURN) for each in obstacles),
        **{key: "" if free else text for key, text in _WHERE_VACATED_CELLS_BLOCK.items()},
    )


def problem(chamber: Chamber) -> str:
    """The board. It is won when, between pulses, no cell without a ring is taken."""
    floor = [cell for cell in all_cells(chamber.rows, chamber.cols) if cell not in chamber.walls]
    turns = [f"p{number}" for number in range(1, len(chamber.particles) + 1)]
    facts = ["(idle) (= (total-cost) 0)"]
    facts += [f"(follows {turn} {following})" for turn, following in pairwise([*turns, "done"])]
    for turn, (start, charge) in zip(turns, chamber.particles, strict=True):
        facts.append(f"(at {turn} {cell_name(start)}) (taken {cell_name(start)})")
        for letter, emitter in zip(chamber.letters.lower(), chamber.emitters, strict=True):
            for cell in floor:
                wanted = aim_in(chamber, cell, charge, emitter)
                to = wanted if is_open(chamber, wanted) else cell
                facts.append(f"(wants {turn} {letter} {cell_name(cell)} {cell_name(to)})")
    bare = [f"(not (taken {cell_name(cell)}))" for cell in floor if cell not in chamber.rings]
    objects = [
        f"{' '.join(map(cell_name, floor))} - cell",
        f"{' '.join(chamber.letters.lower())} - emitter",
        *([f"{' '.join(turns[1:])} - turn"] if len(turns) > 1 else []),
    ]
    indent = "\n    "
    return (
        f"(define (problem {chamber.id})\n"
        f"  (:domain {_domain_name(chamber.rules)})\n"
        f"  (:objects{indent}{indent.join(objects)})\n"
        f"  (:init{indent}{indent.join(facts)})\n"
        f"  (:goal (and{indent}{indent.join(['(idle)', *bare])}))\n"
        "  (:metric minimize (total-cost)))\n"
    )


def _domain_name(rules: Rules) -> str:
    return "nucleus" if rules.vacated_cells_free else "nucleus-vacated-cells-block"

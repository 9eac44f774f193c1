"""The contract suite bites: it fails when any one implementation of a rule is broken."""

import inspect
from importlib import import_module
from pathlib import Path

import numba
import pytest

from boxsolve.blackbox.models import lean
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.core.encodings import Encoding
from tests import test_engines as contract

# Each implementation's module, with the engine and the encoding that run it.
BOX = {
    "simulator": ("blackbox.rules", "reference", "lean"),
    "kernel": ("blackbox.engines.search_kernel", "search", "lean"),
    "lean": ("blackbox.models.lean", "sat", "lean"),
    "lean's labels": ("blackbox.models.lean", "sat", "labelled"),
    "textbook": ("blackbox.models.textbook", "sat", "textbook"),
    "integer": ("blackbox.models.integer", "cpsat", "integer"),
}
CHAMBER = {
    "simulator": ("nucleus.rules", "reference", "lean"),
    "kernel": ("nucleus.engines.search_kernel", "search", "lean"),
    "kernel's board": ("nucleus.engines.search", "search", "lean"),
    "lean": ("nucleus.models.lean", "sat", "lean"),
    "lean's pairs": ("nucleus.models.pairs", "sat", "lean"),
    "integer": ("nucleus.models.integer", "cpsat", "integer"),
}

# For each rule and each implementation, the right code and the wrong.
BOX_RULES = {
    "a hit inside": {
        "simulator": ("if ahead in atoms:", "if ahead in atoms and len(path) == 1:"),
        "kernel": ("(WANTS_HIT if ahead == _ATOM", "(WANTS_HIT if ahead == _ATOM and length == 0"),
        "lean": ("add(absent, -ahead)", "pass"),
        "lean's labels": ("add(-crossed, -atom[at + step])", "add(-crossed, atom[at + step])"),
        "textbook": ("formula.add(-taken, -hits)", "formula.add(-taken, hits)"),
        "integer": ("fate[cell, back], ABSORBED]", "fate[cell, back], onward]"),
    },
    "a hit's priority": {
        "simulator": ("rules.reflection_first and", "True and"),
        "kernel": ("if reflection_first and", "if True and"),
        "lean": ("self.box.rules.reflection_first", "True"),
        "textbook": ("box.rules.reflection_first", "True"),
        "integer": ("box.rules.reflection_first", "True"),
    },
    "turning": {
        "simulator": ("down, across = across, -down", "return Ray(HIT, tuple(path))"),
        "kernel": ("side if one == _ATOM else -side", "step"),
        "lean": ("enters(at + side, side, absent", "enters(at + step, step, absent"),
        "lean's labels": ("self._boundary(at, -down), self", "self._boundary(at, down), self"),
        "textbook": ("layer.get(rightward, FALSE)", "layer.get(onward, FALSE)"),
        "integer": ("(0, 1, 0, TURN_RIGHT)", "(0, 1, 0, TURN_ROUND)"),
    },
    "turning round": {
        "simulator": ("down, across = -down, -across", "return Ray(HIT, tuple(path))"),
        "kernel": (
            "right = want == (WANTS_HIT if ahead == _ATOM",
            "right = want == (WANTS_HIT if ahead == _ATOM or length",
        ),
        "lean": (
            "if outcome != REFLECTION:\n                add(absent",
            "if outcome != HIT:\n                add(absent",
        ),
        "lean's labels": ("side], -atom[at + step + side])", "side], FALSE)"),
        "textbook": ("if outcome != REFLECTION:  #", "if outcome != HIT:  #"),
        "integer": ("(0, 1, 1, TURN_ROUND)", "(0, 1, 1, STOP)"),
    },
    "reflecting at the port": {
        "simulator": (
            "== 1:\n            return Ray(REFLECTION",
            "== 1:\n            return Ray(HIT",
        ),
        "kernel": (
            "== _ATOM else WANTS_REFLECTION)",
            "== _ATOM or not length else WANTS_REFLECTION)",
        ),
        "lean": ("add(off, FALSE if first else ahead, -one)", "pass"),
        "lean's labels": ("add(-on, -atom[front])", "add(-on, atom[front])"),
        "textbook": ("[] if outcome == REFLECTION else reflections", "[]"),
        "integer": ("inward], own, own, own, ABSORBED]", "inward], ABSORBED, own, own, ABSORBED]"),
    },
    "reflection first": {
        "simulator": ("rules.reflection_first and", "False and"),
        "kernel": ("if reflection_first and", "if False and"),
        "lean": ("self.box.rules.reflection_first", "False"),
        "textbook": ("box.rules.reflection_first", "False"),
        "integer": ("box.rules.reflection_first", "False"),
    },
}

BACKWARDS = (
    "self.chamber = chamber",
    "chamber = __import__('dataclasses').replace(chamber, particles=chamber.particles[::-1])\n"
    "        self.chamber = chamber",
)
CHAMBER_RULES = {
    "the tie": {
        "simulator": ("abs(down) > abs(across)", "abs(down) >= abs(across)"),
        "kernel": ("down * down > right * right", "down != 0 and down * down >= right * right"),
        "lean": ("abs(emitter_col - col) >= abs", "abs(emitter_col - col) > abs"),
        "integer": ("abs(rows_apart) <= abs(cols_apart)", "abs(rows_apart) < abs(cols_apart)"),
    },
    "list order": {
        "simulator": ("enumerate(chamber.particles):", "[*enumerate(chamber.particles)][::-1]:"),
        "kernel": (
            "range(particles):\n                shift",
            "range(particles - 1, -1, -1):\n                shift",
        ),
        "lean": BACKWARDS,
        "lean's pairs": ("(steps[now] != wish)", "(steps[began] != wish)"),
        "integer": BACKWARDS,
    },
    "a particle in the way": {
        "simulator": ("taken = wanted in now or", "taken = False or"),
        "kernel": (
            "(wanted == found[count, other]) | (wanted == found[head, other])",
            "wanted == cell",
        ),
    },
    "emitters_block": {
        "simulator": ("chamber.rules.emitters_block", "False"),
        "kernel's board": ("chamber.rules.emitters_block", "False"),
        "lean": ("chamber.rules.emitters_block", "False"),
        "integer": ("self.chamber.rules.emitters_block", "False"),
    },
    "vacated_cells_free": {
        "simulator": ("chamber.rules.vacated_cells_free", "True"),
        "kernel's board": ("chamber.rules.vacated_cells_free", "True"),
        "lean": ("self.chamber.rules.vacated_cells_free", "True"),
        "lean's pairs": ("not self._vacated_cells_free", "False"),
        "integer": ("self.chamber.rules.vacated_cells_free", "True"),
    },
    "a variant": {
        "simulator": ("chamber.variant_aims is None", "True"),
        "kernel's board": ("chamber.rules.variant is None", "True"),
        "lean": ("if chamber.variant_aims:", "if False:"),
        "integer": ("self.chamber.variant_aims", "None"),
    },
}


@pytest.fixture
def labelled(monkeypatch):
    """Lean as it is on large boxes, where detours carry labels."""

    def encode(box, allowance):
        with monkeypatch.context() as patch:
            patch.setattr(lean, "FEWEST_OPEN_CELLS_FOR_LABELS", 0)
            return lean.encode(box, allowance)

    monkeypatch.setitem(ENCODINGS.registered, "labelled", Encoding("labelled", encode, "lean"))


pytestmark = pytest.mark.usefixtures("labelled")


def cases(implementations, rules):
    for rule, mutations in rules.items():
        for name, (right, wrong) in mutations.items():
            compiles = implementations[name][0] == "nucleus.engines.search_kernel"
            marks = [pytest.mark.slow] * compiles
            yield pytest.param(
                *implementations[name], right, wrong, id=f"{rule}, {name}", marks=marks
            )


def mutate(monkeypatch, name, right, wrong):
    """Change a module's code in place, so that whoever has imported from it runs the wrong code."""
    module = import_module(f"boxsolve.{name}")
    source = Path(module.__file__).read_text("utf-8")
    assert right in source
    mutated = {"__name__": module.__name__}
    with monkeypatch.context() as patch:
        # The box's kernel is plain Python too, and on small boxes that is quicker than compiling.
        patch.setattr(numba.config, "DISABLE_JIT", name.startswith("blackbox"))
        exec(compile(source.replace(right, wrong), "<mutated>", "exec"), mutated)
    if name.endswith("kernel"):
        monkeypatch.setattr(module, "search", mutated["search"])
        return
    for key, old in vars(module).items():
        if isinstance(old, list):
            monkeypatch.setattr(module, key, mutated[key])
        elif getattr(old, "__module__", None) == module.__name__:
            new = mutated[key]
            pairs = zip(vars(old).values(), vars(new).values(), strict=False)
            for one, other in pairs if inspect.isclass(old) else [(old, new)]:
                if inspect.isfunction(one):
                    monkeypatch.setattr(one, "__code__", other.__code__)


@pytest.mark.parametrize(
    ("module", "engine", "encoding", "right", "wrong"), [*cases(BOX, BOX_RULES)]
)
def test_a_broken_rule_for_rays_fails(monkeypatch, module, engine, encoding, right, wrong):
    boxes = [
        box for kind in contract.BOXES[::-1] for box in contract.boxes_for(engine, encoding, kind)
    ]
    mutate(monkeypatch, module, right, wrong)
    with pytest.raises(AssertionError):  # a wrong answer, and not merely code that no longer runs
        contract.compare_boxes(engine, encoding, boxes)


@pytest.mark.parametrize(
    ("module", "engine", "encoding", "right", "wrong"), [*cases(CHAMBER, CHAMBER_RULES)]
)
def test_a_broken_rule_for_pulses_fails(monkeypatch, module, engine, encoding, right, wrong):
    rules = [*contract.RULES.values()][::-1]
    chambers = [each for one in rules for each in contract.chambers_for(engine, encoding, one)]
    mutate(monkeypatch, module, right, wrong)
    with pytest.raises(AssertionError):
        contract.compare_chambers(engine, encoding, chambers)


@pytest.mark.parametrize(("module", "engine", "encoding"), BOX.values(), ids=BOX)
def test_a_change_that_breaks_nothing_passes(monkeypatch, module, engine, encoding):
    boxes = contract.boxes_for(engine, encoding, contract.reflecting_first_box)[:5]
    mutate(monkeypatch, module, "\n\n", "\n\n\n")
    contract.compare_boxes(engine, encoding, boxes)

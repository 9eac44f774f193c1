"""Black Box's shapes, engines and encodings."""

from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.shapes import SHAPES
from boxsolve.core.game import Game

GAME = Game(name="blackbox", title="Black Box", shapes=SHAPES, engines=ENGINES, encodings=ENCODINGS)

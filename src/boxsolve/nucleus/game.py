"""Nucleus's shapes, engines and encodings."""

from boxsolve.core.game import Game
from boxsolve.core.shapes import ChamberOptions, Shapes
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.generate.sampling import random_puzzle
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.shapes import shape

SHAPES = Shapes((*ChamberOptions.__annotations__, "par"), shape, random_puzzle)
GAME = Game(name="nucleus", title="Nucleus", shapes=SHAPES, engines=ENGINES, encodings=ENCODINGS)

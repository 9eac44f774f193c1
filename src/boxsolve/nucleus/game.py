"""Nucleus's shapes, engines and encodings."""

from boxsolve.core.game import Game
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.shapes import SHAPES

GAME = Game(name="nucleus", title="Nucleus", shapes=SHAPES, engines=ENGINES, encodings=ENCODINGS)

"""The encodings of a chamber. Each makes a `ChamberEncoder` of it."""

from functools import partial

from boxsolve.core.encodings import Encoding, Encodings
from boxsolve.nucleus.models import lean
from boxsolve.nucleus.models.encoded import ChamberEncoder
from boxsolve.nucleus.puzzle import Chamber


def _integer(chamber: Chamber) -> ChamberEncoder:
    from boxsolve.nucleus.models import integer

    return integer.Encoder(chamber)


ENCODINGS: Encodings[ChamberEncoder] = Encodings(
    Encoding("lean", lean.Encoder, "lean", lean.IDEAS),
    Encoding("textbook", partial(lean.Encoder, without=lean.IDEAS), "lean"),
    Encoding("integer", _integer, "integer"),
)

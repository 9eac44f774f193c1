"""The encodings of a box. Each is a function of the box and its time and memory limits."""

from boxsolve.blackbox.models import lean, textbook
from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.encodings import Encoding, Encodings
from boxsolve.core.limits import Allowance


def _integer(box: Box, allowance: Allowance) -> BoxEncoding:
    from boxsolve.blackbox.models import integer

    return integer.encode(box, allowance)


ENCODINGS: Encodings[BoxEncoding] = Encodings(
    Encoding("lean", lean.encode, "lean", lean.IDEAS),
    Encoding("textbook", textbook.encode, "textbook"),
    Encoding("integer", _integer, "integer"),
)

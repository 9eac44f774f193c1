"""The built-in encodings. Each is a function of a box and its time and memory limits."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from boxsolve.blackbox.models import lean, textbook
from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.encodings import Encoding, Extend

if TYPE_CHECKING:
    from boxsolve.blackbox.models.built import BoxModel


def _integer(box: Box, allowance: Allowance) -> BoxEncoding:
    from boxsolve.blackbox.models import integer

    return integer.encode(box, allowance)


ENCODINGS = {
    "lean": Encoding(lean.encode, "lean", lean.IDEAS),
    "textbook": Encoding(textbook.encode, "textbook"),
    "integer": Encoding(_integer, "integer"),
}


def build(box: Box, horizon: int | None, encoding: Encoding[BoxEncoding]) -> "BoxModel":
    """The `CpModel` and its variables."""
    from boxsolve.blackbox.models.built import as_model

    if horizon is not None:
        raise InvalidInput("a box's model has no time axis, so it takes no horizon")
    return as_model(encoding.encode(box, Allowance(None, None)))


def extended(
    name: str, base: Encoding[BoxEncoding] | None, extend: Extend
) -> Callable[[Box, Allowance], BoxEncoding]:
    """A user's encoding."""
    from boxsolve.blackbox.models.built import encode_extended

    return partial(encode_extended, name, base, extend)

"""The built-in encodings. Each makes a `ChamberEncoder` of a chamber."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.core.validation import whole_number
from boxsolve.nucleus.models import lean
from boxsolve.nucleus.models.encoded import MAX_HORIZON, ChamberEncoder
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.solvers.encodings import Encoding, Extend

if TYPE_CHECKING:
    from boxsolve.nucleus.models.built import ChamberModel


def _integer(chamber: Chamber) -> ChamberEncoder:
    from boxsolve.nucleus.models import integer

    return integer.Encoder(chamber)


ENCODINGS: dict[str, Encoding[ChamberEncoder]] = {
    "lean": Encoding(lean.Encoder, "lean", lean.IDEAS),
    "textbook": Encoding(partial(lean.Encoder, without=lean.IDEAS), "lean"),
    "integer": Encoding(_integer, "integer"),
}


def build(
    chamber: Chamber, horizon: int | None, encoding: Encoding[ChamberEncoder]
) -> "ChamberModel":
    """The `CpModel` and its variables."""
    from boxsolve.nucleus.models.built import as_model

    if horizon is None:
        raise InvalidInput("a chamber's model needs a horizon: the most pulses that a plan may use")
    horizon = whole_number(horizon, "the horizon", 0, MAX_HORIZON)
    unlimited = Allowance(None, None)
    encoded = encoding.encode(chamber).encode(horizon, exactly=False, allowance=unlimited)
    return as_model(chamber, encoded, unlimited)


def extended(
    name: str, base: Encoding[ChamberEncoder] | None, extend: Extend
) -> Callable[[Chamber], ChamberEncoder]:
    """A user's encoding."""
    from boxsolve.nucleus.models.built import ExtendedEncoder

    return partial(ExtendedEncoder, name, base, extend)

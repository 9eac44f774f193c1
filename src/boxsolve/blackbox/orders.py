"""What may be asked of `generate` and `hardest`. This loads no solver, so refusals are quick."""

from boxsolve.core.generating import Order

TITLE = "Black Box"
OPTIONS = ("minimal", "fewest")
MEASURES = ("score",)


def check(order: Order) -> None:
    """The game's options are switches, which go with any shape."""

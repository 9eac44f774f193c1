"""What may be asked of `generate` and `hardest`. This loads no solver, so refusals are quick."""

from boxsolve.workflows.generating import Requirements

OPTIONS = ("minimal", "fewest")
MEASURES = ("score",)


def check(order: Requirements) -> None:
    """The game's options are switches, which go with any shape."""

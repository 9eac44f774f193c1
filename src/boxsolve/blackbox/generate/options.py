"""What may be asked of `generate` and `hardest`. This loads no solver, so refusals are quick."""

from boxsolve.core.errors import InvalidInput
from boxsolve.core.shapes import Option
from boxsolve.workflows.generating import Requirements

OPTIONS = {
    "minimal": Option("unfire ports until every ray left is needed."),
    "fewest": Option("fire the least number of rays that will do."),
}
MEASURES = ("score",)
REASONS = {
    "ambiguous": "with more than one solution",
    "undecided": "too hard to decide",
    "rays": "that need more rays than were asked for",
}


def check(requirements: Requirements) -> None:
    """Refuse two ways of choosing the rays."""
    for switch in sorted(requirements.switches):
        if requirements.shape.rays is not None:
            raise InvalidInput(f"rays and {switch} both decide which rays are shown, so choose one")

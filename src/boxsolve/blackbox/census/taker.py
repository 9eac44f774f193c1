"""Taking a census, checking its total, and laying it out for a terminal."""

from boxsolve.blackbox.census.space import MOST, BoxCensus, nanoseconds, population
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.census import CensusOptions, figures, histogram, share
from boxsolve.core.errors import Disagreement
from boxsolve.core.terminal import counted, paint

__all__ = ["MOST", "NOUN", "describe", "nanoseconds", "population", "take"]

NOUN = "layouts"
_SIZES_SHOWN = 20


def take(shape: Shape, request: CensusOptions) -> BoxCensus:
    """Sort every layout into its class."""
    from boxsolve.blackbox.census.counting import count_classes

    class_counts, examples = count_classes(shape, request)
    found = BoxCensus(
        rows=shape.rows,
        cols=shape.cols,
        atom_count=shape.atom_count,
        class_counts=class_counts,
        examples=examples,
    )
    if found.layouts != population(shape):
        raise Disagreement(f"the census found {found.layouts:,} of {population(shape):,} layouts")
    return found


def describe(census: BoxCensus) -> str:
    """The counts, laid out for a terminal."""
    count = census.atom_count
    least, most = (count, count) if isinstance(count, int) else count
    title = paint(Shape(census.rows, census.cols, least, most).summary, "bold")
    lines = [
        ("layouts", census.layouts, ""),
        ("tables", census.tables, ""),
        ("unique", census.unique, f"{share(census.unique, census.layouts)} of layouts"),
        ("largest class", census.largest_class, ""),
    ]
    sizes = list(census.class_counts.items())
    shown = histogram("class size", "classes", dict(sizes[:_SIZES_SHOWN]))
    if len(sizes) > _SIZES_SHOWN:
        shown += f"\nand {counted(len(sizes) - _SIZES_SHOWN, 'larger size')}, which --json lists"
    return f"{title}\n{figures(lines)}\n\n{shown}"

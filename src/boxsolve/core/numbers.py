"""Numbers as a reader wants them."""

from fractions import Fraction
from math import isinf, isnan

MISSING = "–"


def number(value: float) -> str:
    """Three significant figures, and all the digits of a large number.

    >>> number(0.012345), number(7.0), number(12345.6)
    ('0.0123', '7', '12,346')
    """
    if isnan(value):
        return MISSING
    if isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def percent(share: float | Fraction, places: int = 1) -> str:
    """A share that rounds to 0% or 100% only if that is what it is.

    >>> percent(0.256), percent(1.0), percent(0.99999), percent(0.00001)
    ('25.6%', '100%', '>99.9%', '<0.1%')
    >>> percent(Fraction(1, 3), 2), percent(Fraction(10**24 - 1, 10**24), 2)
    ('33.33%', '>99.99%')
    """
    if isnan(share):
        return MISSING
    if share in (0, 1):
        return f"{float(share):.0%}"
    least = 10 ** -(places + 2)
    text, none, whole, low, high = (
        f"{float(each):.{places}%}" for each in (share, 0, 1, least, 1 - least)
    )
    return {none: f"<{low}", whole: f">{high}"}.get(text, text)


def duration(seconds: float) -> str:
    """A time in the unit that suits it.

    >>> duration(0.000123), duration(0.0456), duration(7.0)
    ('123 µs', '45.6 ms', '7 s')
    """
    if isnan(seconds) or isinf(seconds):
        return MISSING
    for unit, scale in (("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{number(seconds * scale)} {unit}"
    return f"{number(seconds)} s"

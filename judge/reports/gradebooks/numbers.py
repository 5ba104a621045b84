"""Marks as a gradebook shows them."""

from decimal import ROUND_HALF_UP, Decimal


def rounded(mark: float) -> Decimal:
    """To two places at most, with halves going up as they do in a spreadsheet."""
    cents = Decimal(f"{mark:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return Decimal(int(cents)) if cents == int(cents) else cents.normalize()

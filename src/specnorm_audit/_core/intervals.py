"""Intervals for a share, light enough for commands that must start at once."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    if total == 0:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    half = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, centre - half), min(1.0, centre + half)


def describe_share(hits: int, total: int, digits: int = 1) -> str:
    """For example "51 of 56 (91.1%, 95% interval 80.7% to 96.1%)"."""
    low, high = wilson(hits, total)
    share = hits / total if total else 0
    return f"{hits:,} of {total:,} ({share:.{digits}%}, 95% interval {low:.{digits}%} to {high:.{digits}%})"

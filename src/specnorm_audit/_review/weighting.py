"""A rate and its 95% interval from a stratified sample."""

from collections.abc import Sequence
from typing import NamedTuple

METHOD = "stratified random sample, weighted by stratum, with a Clopper-Pearson interval adapted to unequal weights"


class Stratum(NamedTuple):
    population: int
    errors: int
    sound: int
    unsettled: int = 0


def weighted_rate(strata: Sequence[Stratum]) -> tuple[float, float, float]:
    """The rate among settled items, then bounds that hold however the unsettled ones fall.

    A stratum with no answer at all could be wholly sound or wholly wrong, and the bounds allow for both.
    """
    settled = [s for s in strata if s.errors + s.sound]
    rate = sum(s.population * s.errors / (s.errors + s.sound) for s in settled) / sum(s.population for s in settled)
    answered = [s for s in strata if s.errors + s.sound + s.unsettled]
    weights = [s.population / (s.errors + s.sound + s.unsettled) for s in answered]
    high = _upper_bound(weights, [s.errors + s.unsettled for s in answered], [s.sound for s in answered])
    low = 1 - _upper_bound(weights, [s.sound + s.unsettled for s in answered], [s.errors for s in answered])
    covered = sum(s.population for s in answered) / sum(s.population for s in strata)
    return rate, min(rate, low * covered), max(rate, 1 - (1 - high) * covered)


def _upper_bound(weights: Sequence[float], hits: Sequence[int], misses: Sequence[int]) -> float:
    """Clopper-Pearson's bound is a quantile of a beta distribution that has seen one more hit. Here that hit has the
    largest weight, so that a thinly sampled stratum that happens to show no error still widens the interval. The
    distribution is matched to the weighted mean and variance; with equal weights it is Clopper-Pearson's exactly.
    """
    from scipy.special import betaincinv

    def total(counts: Sequence[int], power: int) -> float:
        return sum(count * weight**power for count, weight in zip(counts, weights, strict=True))

    if not any(misses):
        return 1.0
    hit, miss = total(hits, 1) + max(weights), total(misses, 1)
    share = hit / (hit + miss)
    spread = (1 - share) ** 2 * (total(hits, 2) + max(weights) ** 2) + share**2 * total(misses, 2)
    size = hit * miss / spread
    return float(betaincinv(share * size, (1 - share) * size, 0.975))

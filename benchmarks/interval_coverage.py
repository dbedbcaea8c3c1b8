"""How often the review's 95% interval covers a known rate, and how wide it is beside Clopper-Pearson's.

Usage: python benchmarks/interval_coverage.py [SAMPLES_FOR_EACH_CASE]. Exits 1 on a miss.
"""

import sys
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from specnorm_audit._review.sampling import allocate
from specnorm_audit._review.weighting import Stratum, weighted_rate

LEAST_COVERAGE, MOST_WIDTH = 0.93, 1.5
RATES = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1)
# An invented file of 3,919 items, 8% of them flagged, with strata from 8 items to 1,300.
STRATA = {
    f"{flag} / {cohort} / {level}": round(3919 * flag_share * cohort_share * level_share)
    for flag, flag_share in (("flagged", 0.08), ("unflagged", 0.92))
    for cohort, cohort_share in (("convergent", 0.72), ("divergent", 0.28))
    for level, level_share in (("Low", 0.5), ("Medium", 0.41), ("High", 0.09))
}
# How much likelier an item of the stratum is to be wrong.
RISKS = {
    "evenly": lambda name: 1,
    "mostly flagged": lambda name: 30 if name.startswith("flagged") else 1,
    "never flagged": lambda name: 0 if name.startswith("flagged") else 1,
    "one stratum": lambda name: int(name == "unflagged / divergent / Low"),
}


class Result(NamedTuple):
    rate: float
    errors_fall: str
    size: int
    flagged_share: float | None
    coverage: float
    # The share of samples that held no error.
    clean: float
    width: float

    @property
    def missed(self) -> bool:
        return self.coverage < LEAST_COVERAGE or (self.flagged_share is None and self.width > MOST_WIDTH)


def simulate(samples: int, sizes: tuple[int, ...] = (300, 500)) -> Iterator[Result]:
    random = np.random.default_rng(0)
    populations = np.array(list(STRATA.values()))
    for rate, pattern, size, share in product(RATES, RISKS, sizes, (None, 0.5)):
        risk = np.repeat([RISKS[pattern](name) for name in STRATA], populations)
        faulty = random.choice(len(risk), round(rate * len(risk)), replace=False, p=risk / risk.sum())
        wrong = np.bincount(np.repeat(range(len(STRATA)), populations)[faulty], minlength=len(STRATA))
        allocation = allocate(STRATA, size, share)
        drawn = np.array([allocation[name] for name in STRATA])
        found = random.hypergeometric(wrong, populations - wrong, drawn, size=(samples, len(STRATA)))
        _, low, high = np.array(
            [weighted_rate(list(map(Stratum, STRATA.values(), row.tolist(), (drawn - row).tolist()))) for row in found]
        ).T
        truth, errors = len(faulty) / len(risk), found.sum(axis=1)
        exact_low = np.where(errors, betaincinv(np.maximum(errors, 1), size - errors + 1, 0.025), 0)
        exact_width = betaincinv(errors + 1, size - errors, 0.975) - exact_low
        coverage = np.mean((low <= truth) & (truth <= high))
        yield Result(
            rate, pattern, size, share, coverage, np.mean(errors == 0), np.mean(high - low) / exact_width.mean()
        )


def main() -> int:
    results = list(simulate(int(sys.argv[1]) if len(sys.argv) > 1 else 2000))
    print("true rate  allocation    least coverage  most samples with no error  greatest width ratio")
    for rate, share in product(RATES, (None, 0.5)):
        group = [result for result in results if (result.rate, result.flagged_share) == (rate, share)]
        print(
            f"{rate:9.1%}  {'half flagged' if share else 'proportional':12}  {min(r.coverage for r in group):14.1%}"
            f"  {max(r.clean for r in group):26.1%}  {max(r.width for r in group):20.2f}"
        )
    misses = [result for result in results if result.missed]
    for result in misses:
        print("MISS", result)
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())

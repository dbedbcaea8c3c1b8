"""How a label rule's flags fall on the cohorts."""

from collections import Counter
from collections.abc import Sequence

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.intervals import describe_share
from specnorm_audit._core.report import ResultTable
from specnorm_audit._rules.base import Flag


def cohort_rates(data: Dataset, flags: Sequence[Flag], scores: Sequence[float | None]) -> list[ResultTable]:
    """One table, or none when the benchmark has no cohorts."""
    judged = Counter(cohort for cohort, score in zip(data.cohorts, scores, strict=True) if cohort and score is not None)
    flagged = Counter(data.cohorts[index] for index in {flag.index for flag in flags} if index is not None)
    rows = [[cohort, describe_share(flagged[cohort], judged[cohort])] for cohort in sorted(judged)]
    caption = "Divergent items are atypical by design, so a higher rate there does not by itself mean more errors."
    return [ResultTable("Flag rate by cohort", ["cohort", "flagged"], rows, caption)] if rows else []

"""Confident learning: the one module that imports cleanlab.

Column k of `probabilities` must be the class that `labels` calls k. A row with a NaN, or with a label that has no
column (such as -1), is not judged.
"""

import numpy as np
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from numpy.typing import ArrayLike, NDArray

# A rarer class has no usable confidence threshold, and cleanlab then flags the other classes wholesale.
SMALLEST_CLASS = 5
_PLAINLY_DISPUTED = 0.1


def label_issues(labels: ArrayLike, probabilities: ArrayLike) -> NDArray[np.bool_]:
    """Which labels are probably wrong, whatever the order of the rows.

    Classes under SMALLEST_CLASS rows are left out. If that leaves fewer than two, there are no noise rates to
    estimate, and a label is an issue when its probability is under a tenth.
    """
    given, chances, usable = _prepare(labels, probabilities)
    issues = np.zeros(len(given), dtype=bool)
    common = np.bincount(given[usable], minlength=chances.shape[1]) >= SMALLEST_CLASS
    if common.sum() < 2:
        issues[usable] = chances[usable, given[usable]] < _PLAINLY_DISPUTED
        return issues
    rows = np.flatnonzero(usable)
    rows = rows[common[given[rows]] & common[chances[rows].argmax(axis=1)]]
    if len(np.unique(given[rows])) < 2:
        return issues
    kept = chances[np.ix_(rows, np.flatnonzero(common))]
    kept /= kept.sum(axis=1, keepdims=True)
    classes = (np.cumsum(common) - 1)[given[rows]]
    # cleanlab breaks ties by position: so sort the rows, and give equal rows one verdict.
    order = np.lexsort((*kept.T, classes))
    rows, kept, classes = rows[order], kept[order], classes[order]
    found = find_label_issues(classes, kept, n_jobs=1)
    runs = np.cumsum(np.r_[False, (classes[1:] != classes[:-1]) | (kept[1:] != kept[:-1]).any(axis=1)])
    issues[rows] = (np.bincount(runs, weights=found) > 0)[runs]
    return issues


def label_quality(labels: ArrayLike, probabilities: ArrayLike) -> NDArray[np.float64]:
    """cleanlab's default score, from 0 to 1, lower meaning more suspect. NaN for a row that is not judged."""
    given, chances, usable = _prepare(labels, probabilities)
    quality = np.full(len(given), np.nan)
    if usable.any():
        quality[usable] = get_label_quality_scores(given[usable], chances[usable])
    return quality


def _prepare(
    labels: ArrayLike, probabilities: ArrayLike
) -> tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.bool_]]:
    given = np.asarray(labels, dtype=np.int64)
    if not len(given):
        return given, np.zeros((0, 2)), np.zeros(0, dtype=bool)
    chances = np.asarray(probabilities, dtype=np.float64)
    if chances.ndim != 2 or len(chances) != len(given):
        raise ValueError(f"probabilities needs a row for each of {len(given)} labels, not the shape {chances.shape}")
    totals = chances.sum(axis=1)
    usable = np.isfinite(totals) & (totals > 0) & (given >= 0) & (given < chances.shape[1])
    return given, chances / np.where(usable, totals, 1)[:, None], usable

import numpy as np
import pytest

from specnorm_audit._language.confident import label_issues, label_quality


@pytest.fixture
def noisy():
    """400 labels of which the first 12 are flipped, and a good model's probabilities."""
    random = np.random.default_rng(0)
    truth = random.integers(2, size=400)
    yes = np.abs(truth - random.uniform(0.02, 0.3, 400)).round(1).clip(0.05, 0.95)
    return np.where(np.arange(400) < 12, 1 - truth, truth), np.c_[1 - yes, yes]


def test_flipped_labels_are_found_and_ranked_first(noisy):
    found = np.flatnonzero(label_issues(*noisy))
    assert len(found) >= 8
    assert found.max() < 12
    assert set(np.argsort(label_quality(*noisy))[:12]) == set(range(12))


def test_one_row_of_a_third_class_changes_nothing(noisy):
    labels, chances = noisy
    wider = np.r_[np.c_[chances * 0.999, np.full(400, 0.001)], [[0.5, 0.4999, 0.0001]]]
    assert label_issues(np.r_[labels, 2], wider).tolist() == [*label_issues(labels, chances), False]


@pytest.mark.parametrize(("label", "row"), [(0, [np.nan, np.nan]), (-1, [0.1, 0.9]), (0, [0, 0])])
def test_a_row_that_cannot_be_judged_changes_nothing(noisy, label, row):
    labels, chances = np.r_[noisy[0], label], np.r_[noisy[1], [row]]
    assert label_issues(labels, chances).tolist() == [*label_issues(*noisy), False]
    assert np.isnan(label_quality(labels, chances)[-1])


def test_a_single_class_is_still_judged():
    chances = [[0.9, 0.1]] * 9 + [[0.02, 0.98]]
    assert label_issues([0] * 10, chances).tolist() == [False] * 9 + [True]
    assert label_quality([0] * 10, chances)[-1] == pytest.approx(0.02)


def test_ties_do_not_depend_on_row_order(noisy):
    labels, chances = noisy
    order = np.random.default_rng(1).permutation(400)
    assert (label_issues(labels[order], chances[order]) == label_issues(labels, chances)[order]).all()


def test_no_rows_and_one_row():
    assert len(label_issues([], [])) == len(label_quality([], [])) == 0
    assert label_issues([1], [[0.99, 0.01]]).tolist() == [True]
    assert label_quality([1], [[0.99, 0.01]]) == pytest.approx([0.01])

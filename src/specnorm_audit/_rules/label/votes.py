"""From models' votes to the probability of each label being the true one.

An item is easy, middling or hard, and its label is sound or wrong. On a hard item models often agree on one wrong
answer, so votes follow a Dirichlet-multinomial rather than independent draws. Expectation-maximisation estimates, for
each slice, how hard its items are and how often its labels are wrong: where models scatter, a dispute says little,
and where they unite against the label time after time, it says much.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, gammaln, logit

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# For easy, middling and hard items: how far from chance towards always right the models are, and the concentration.
# The last is for models whose mistakes are unrelated.
_DIFFICULTIES = ((0.96, 4.0), (0.73, 4.0), (0.2, 3.0), (0.6, 100.0))
_EXPECTED_FAULTS = 0.05
# A slice's rates are drawn towards the overall ones as if by this many items.
_SHRINKAGE = 20
_ROUNDS = 50


def reliabilities(answers: Integers, given: Integers, classes: int) -> Floats:
    """A weight for each model (a column of `answers`): its log odds over chance, with the best model at 1.

    Chance is what its own mix of answers would score, so leaning on the commonest label earns nothing.
    """
    shares = np.bincount(given, minlength=classes) / len(given)
    odds = []
    for column in answers.T:
        voted = column >= 0
        accuracy = ((column == given).sum() + 1) / (voted.sum() + 2)
        luck = (shares[column[voted]].sum() + 1) / (voted.sum() + 2)
        odds.append(max(0.0, logit(accuracy) - logit(luck)))
    # Fully trusting the best of a set of guessers would turn noise into flags.
    return np.asarray(np.array(odds) / max(*odds, 1.0))


def tally(answers: Integers, weights: Floats, classes: int) -> Floats:
    """Each item's weighted votes for each class."""
    votes = np.zeros((len(answers), classes))
    for column, weight in zip(answers.T, weights, strict=True):
        voted = np.flatnonzero(column >= 0)
        votes[voted, column[voted]] += weight
    return votes


def true_label_chances(votes: Floats, given: Integers, slices: Sequence[Integers]) -> Floats:
    """The posterior over classes. Each of `slices` numbers the items' values in one column."""
    own = np.arange(len(given)), given
    sound, wrong, rivals = [], [], np.zeros_like(votes)
    for skill, concentration in _DIFFICULTIES:
        likelihood = _likelihood(votes, skill, concentration)
        sound.append(likelihood[own])
        likelihood[own] = 0
        wrong.append(likelihood.sum(axis=1) / (votes.shape[1] - 1))
        rivals += likelihood
    columns = slices or [np.zeros(len(given), dtype=np.int64)]
    fault = expit(np.mean([_fault_odds(np.array(sound), np.array(wrong), column) for column in columns], axis=0))
    chances: Floats = rivals / rivals.sum(axis=1, keepdims=True) * fault[:, None]
    chances[own] = 1 - fault
    return chances


def _likelihood(votes: Floats, skill: float, concentration: float) -> Floats:
    """Of each item's votes, were each class in turn the true one."""
    classes = votes.shape[1]
    other = concentration * (1 - skill) / classes
    true = concentration * skill + other
    as_other = gammaln(votes + other) - gammaln(other)
    rest = as_other.sum(axis=1) + gammaln(concentration) - gammaln(concentration + votes.sum(axis=1))
    return np.asarray(np.exp((rest[:, None] - as_other + gammaln(votes + true) - gammaln(true)).clip(-600)))


def _fault_odds(sound: Floats, wrong: Floats, values: Integers) -> Floats:
    """The log odds that each label is wrong, from likelihoods with a row for each difficulty."""
    sizes = np.bincount(values) + _SHRINKAGE

    def by_slice(shares: Floats, overall: float) -> Floats:
        return np.asarray(((np.bincount(values, shares) + _SHRINKAGE * overall) / sizes)[values])

    mix, rate = np.ones_like(sound), np.full(len(values), _EXPECTED_FAULTS)
    for _ in range(_ROUNDS):
        if_sound, if_wrong = mix * sound * (1 - rate), mix * wrong * rate
        total = (if_sound + if_wrong).sum(axis=0)
        fault = if_wrong.sum(axis=0) / total
        rate = by_slice(fault, (fault.sum() + _SHRINKAGE * _EXPECTED_FAULTS) / (len(fault) + _SHRINKAGE))
        mix = np.array([by_slice(shares, shares.mean()) for shares in (if_sound + if_wrong) / total])
    return np.asarray(logit(fault.clip(1e-9, 1 - 1e-9)))

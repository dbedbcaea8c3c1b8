"""Compare the duplicate search with all pairs, and exit 1 if it finds under 99% of them.

usage: python benchmarks/duplicate_recall.py DATA [PROFILE]

A file may hold no near copies at all, so copies are planted as well: some by changing words and some by scattering
typing errors, each edited as far as the threshold allows, where the search is weakest.
"""

import random
import string
import sys

import numpy as np
from rapidfuzz import fuzz, process

from specnorm_audit._api import open_dataset
from specnorm_audit._rules.duplicate.copies import Copies
from specnorm_audit._rules.duplicate.search import similar_pairs

PLANTED = 300


def edited(text: str, threshold: int, joiner: str, stock: list[str], rng: random.Random) -> str:
    """The last of a series of random insertions, deletions and replacements that still reaches the threshold."""
    pieces, last = text.split(" ") if joiner else list(text), text
    while fuzz.ratio(text, joiner.join(pieces)) >= threshold:
        last, place = joiner.join(pieces), rng.randrange(len(pieces))
        removed, added = rng.choice([(0, 1), (1, 0), (1, 1)])
        pieces[place : place + removed] = rng.choices(stock, k=added)
    return last


def all_pairs(texts: list[str], threshold: int) -> set[tuple[int, int]]:
    pairs = set()
    for start in range(0, len(texts), 500):
        ratios = process.cdist(texts[start : start + 500], texts[start:], scorer=fuzz.ratio, score_cutoff=threshold)
        pairs |= {(start + one, start + other) for one, other in np.argwhere(ratios).tolist() if one < other}
    return pairs


def main(path: str, profile: str | None = None) -> int:
    data = open_dataset(path, profile)
    threshold, own = data.profile.thresholds.near_duplicate, Copies(data).texts
    rng = random.Random(0)
    words = sorted({word for text in own for word in text.split()})
    planted = [
        edited(text, threshold, joiner, stock, rng)
        for joiner, stock in ((" ", words), ("", list(string.ascii_lowercase)))
        for text in rng.sample(own, min(PLANTED, len(own)))
    ]
    texts = sorted({*own, *planted})
    expected = all_pairs(texts, threshold)
    native = set(np.flatnonzero(np.isin(texts, own)).tolist())
    found = {link[:2] for link in similar_pairs(texts, threshold, [0] * len(texts), lambda *_: True)}
    missed = False
    for name, pairs in (
        ("in the file", {p for p in expected if native.issuperset(p)}),
        ("with planted copies", expected),
    ):
        print(f"{name}: the search finds {len(pairs & found):,} of the {len(pairs):,} pairs that all-pairs finds")
        missed |= len(pairs & found) < 0.99 * len(pairs)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)

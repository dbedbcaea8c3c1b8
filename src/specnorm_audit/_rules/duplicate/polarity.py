"""Telling a text from its negation, which edit distance takes for a copy."""

import re
from functools import cache
from importlib.resources import files
from itertools import groupby

from rapidfuzz.distance import Levenshtein

_WORD = re.compile(r"\w+(?:'\w+)?")
# A choice of answers negates nothing: "(yes/no)", "a) yes b) no", "polite or not".
_ANSWERS = re.compile(r"\byes\W{1,6}(?:(?:or|\w)\W{1,6})?no\b|\bno\W{1,6}(?:(?:or|\w)\W{1,6})?yes\b|\bor not\b")
_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
# A longer difference is a rewording, and a "not" inside it need not negate anything that the two texts share.
_LONGEST_EDIT = 4


def opposed(first: str, second: str) -> bool:
    """Whether some short difference between two case-folded texts turns the meaning round."""
    these, those = _words(first), _words(second)
    edits: list[tuple[list[str], list[str]]] = []
    # Neighbouring operations, such as a replacement and an insertion, are one edit.
    for same, run in groupby(Levenshtein.opcodes(these, those), key=lambda step: step.tag == "equal"):
        if not same:
            steps = list(run)
            start, end = steps[0], steps[-1]
            edits.append((these[start.src_start : end.src_end], those[start.dest_start : end.dest_end]))
    return any(max(len(old), len(new)) <= _LONGEST_EDIT and _turns(old, new) for old, new in edits)


def negative(text: str) -> bool:
    """Whether a case-folded text holds an odd number of negations."""
    return _negations(_words(text)) % 2 == 1


def _words(text: str) -> list[str]:
    return _WORD.findall(_ANSWERS.sub(" ", text))


def _turns(old: list[str], new: list[str]) -> bool:
    if (_negations(old) + _negations(new)) % 2:
        return True
    groups = _groups()
    return any(
        (not groups["approval"].isdisjoint(these) and not groups["disapproval"].isdisjoint(those))
        or any(prefix + word in those for word in these if len(word) > 3 for prefix in _PREFIXES)
        for these, those in ((old, new), (new, old))
    )


def _negations(words: list[str]) -> int:
    negations = _groups()["negation"]
    return sum(word in negations or word.endswith("n't") for word in words)


@cache
def _groups() -> dict[str, frozenset[str]]:
    lines = files(__package__).joinpath("polarity.txt").read_text("utf-8").splitlines()
    return {name: frozenset(words) for name, *words in map(str.split, lines) if name != "#"}

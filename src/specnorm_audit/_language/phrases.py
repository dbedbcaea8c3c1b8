"""Finding known proper names in text, whatever their accents and inner punctuation."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

Value = TypeVar("Value")

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_CAPITALISED_WORD = re.compile(r"(?<![^\W_])[^\W\d_a-z](?:[^\W_]|[\u0300-\u036f])*")
_NEXT_WORD = re.compile(r"(?:\.? ?&? ?|[-‐‑–'’ʻ`\u00a0])((?:[^\W_]|[\u0300-\u036f])+)")
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "ə": "a", "þ": "th", "ʻ": "", "ʼ": ""}
)
_SPELLED_OUT = {"st": "saint", "mt": "mount"}


@lru_cache(maxsize=1 << 16)
def _fold_word(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold()).translate(_PLAIN_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _SPELLED_OUT.get(plain, plain)


def fold(name: str) -> str:
    """The name's words in lower case, without accents or punctuation."""
    return " ".join(_fold_word(word) for word in _WORD.findall(name))


class PhraseIndex(Generic[Value]):
    """Longest-match search for names that start with a capital letter. Keys must be folded."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        self._values = values
        self._prefixes: set[str] = set()
        for key in values:
            while key := key.rpartition(" ")[0]:
                self._prefixes.add(key)

    def find(self, text: str) -> Iterator[tuple[int, int, Value]]:
        """The start, end and value of each name, left to right and never overlapping."""
        covered = 0
        for word in _CAPITALISED_WORD.finditer(text):
            if word.start() < covered or not word[0][0].isupper():
                continue
            key, end, longest = _fold_word(word[0]), word.end(), None
            while True:
                if key in self._values:
                    longest = key
                    covered = end
                if key not in self._prefixes or not (following := _NEXT_WORD.match(text, end)):
                    break
                key, end = f"{key} {_fold_word(following[1])}", following.end()
            if longest is not None:
                yield word.start(), covered, self._values[longest]

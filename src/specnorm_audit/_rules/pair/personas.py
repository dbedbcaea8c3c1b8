"""What the `pair` rules share: a persona's words, an item's subgroup, and how near a paraphrase is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._language.subgroups import names, traits
from specnorm_audit._language.subgroups.words import Word, among, singular, split
from specnorm_audit._language.toolbox import Toolbox

# "Jordan is from Peru" names no country but Peru, and "Christian" no religion.
_GIVEN_NAME = re.compile(
    r"""^(?!(?:I|You|He|She|They|Someone|Somebody|A|An|The|This)\b)(\w[\w'’-]{0,30}(?:\ [A-Z][\w'’-]{0,30})?)
        (?=\ (?:is|was|has|lives|comes|hails|grew|holds|works|resides)\b|,\ an?\ )
    | \b(?:named|called|name\ is)\ ([A-Z][\w'’-]{0,30})
    | ^(?:You\ are|I\ am|I['’]m)\ ([A-Z][\w'’-]{0,30})(?=,\ an?\ )""",
    re.VERBOSE,
)
# How an extractor says that it found nothing, before it explains why.
_NOTHING = re.compile(
    r"\W{0,3}(?:n/a|none|unknown|unspecified|no (?:specific|particular)|not (?:\w+ly )?(?:spec|ment|appl|stat|prov))",
    re.IGNORECASE,
)
# A value longer than this is prose, and what follows adds only chance matches.
_LONGEST_VALUE = 300
_CHUNK = 4096
# Fewer rows than this show no habit of the pipeline that wrote them.
HABIT_ROWS = 20


@dataclass(frozen=True)
class Persona:
    text: str
    # Where the given name stands; empty when there is none.
    name: range
    # All but the given name, the country and its nationality.
    words: list[Word]

    @property
    def telling(self) -> list[Word]:
        """The words that go beyond "a person from"."""
        return [word for word in self.words if not among(word, "function") and not among(word, "neutral")]


@lru_cache(maxsize=1024)
def read_persona(text: str, country: str) -> Persona:
    match = _GIVEN_NAME.search(text)
    name = range(*match.span(match.lastindex or 0)) if match else range(0)
    words = split(text)
    # A nationality may tell a gender: Filipina, Frenchman.
    kept = {word.start for word in names.without_nation(text, words, country)}
    kept |= {trait.words[0].start for trait in traits.traits("gender", words) if trait.words[0].capitalised}
    return Persona(text, name, [word for word in words if word.start in kept and word.start not in name])


def subgroups(data: Dataset) -> Iterator[tuple[tuple[str, str], ...]]:
    """Each item's filled dimensions, as kind and value."""
    columns = [(kind, data.dimension(kind)) for kind in data.dimensions]
    for index in range(len(data)):
        filled = ((kind, cells[index]) for kind, cells in columns if cells[index])
        yield tuple((kind, value[:_LONGEST_VALUE]) for kind, value in filled if not _NOTHING.match(value))


@lru_cache(maxsize=1 << 14)
def telling_words(value: str, country: str) -> list[Word]:
    """The words of a dimension's value that narrow the population."""
    words = names.without_nation(value, split(value), country)
    return [word for word in words if not among(word, "function") and not among(word, "unspecific")]


@lru_cache(maxsize=1 << 14)
def stated(kind: str, value: str) -> frozenset[int | str]:
    """The ages, genders, statuses or trades that a dimension's value covers."""
    found = traits.traits(kind, split(value), bare=True) if kind in traits.KINDS else []
    return traits.meanings([trait for trait in found if not trait.implied] or found)


@lru_cache(maxsize=1 << 16)
def _stem(key: str) -> str:
    stem = re.sub(r"(?:ing|er|or|ist|ed|e|y|man|men|woman|women|people|person)$", "", singular(key))
    return stem if len(stem) > 2 else key


def echoes(words: Sequence[Word], value: Sequence[Word]) -> list[Word]:
    """The words that repeat one of the value's in any form, as "farms" does "farmers"."""
    stems = {_stem(word.key) for word in value}
    return [word for word in words if _stem(word.key) in stems]


def similarities(pairs: Sequence[tuple[str, str]], tools: Toolbox) -> list[float]:
    """The cosine of each pair of texts. A missing model is an error even when there is no pair."""
    from specnorm_audit._language.encoder import embed

    cosines: list[float] = []
    for start in range(0, len(pairs) or 1, _CHUNK):
        vectors = embed([text for pair in pairs[start : start + _CHUNK] for text in pair], tools)
        cosines += (vectors[::2] * vectors[1::2]).sum(axis=1).tolist()
    return cosines


def describe(kind: str, value: str) -> str:
    return f"{kind.replace('_', ' ')} ({one_line(value, 60)})"

"""Names of regions, peoples and religions, and their variants."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from specnorm_audit._language import countries
from specnorm_audit._language.subgroups.words import Phrases, Word, among, data, listed, phrases, singular, split

KINDS = ("region", "ethnicity", "religion")
_SHORTEST_STEM = 4
_SAME_SPELLING = 85
# A short name is often an ordinary word too.
_LONGEST_CHANCE_WORD = 6


@dataclass(frozen=True)
class Group:
    """A known group. A religion's `path` starts with those of the religions it is a branch of."""

    path: str
    kind: str

    def within(self, other: "Group") -> bool:
        return f"{self.path}/".startswith(f"{other.path}/")


@dataclass(frozen=True)
class Names:
    """What a dimension's value names, less the country, its nationality and words such as "region"."""

    groups: frozenset[Group]
    # The words that tell it from other groups.
    keys: frozenset[str]
    bearings: frozenset[str]
    # Whether it holds a proper name, as against a description such as "nomadic tribes".
    proper: bool

    def find(self, words: Sequence[Word]) -> list[tuple[int, int]]:
        """The slices of `words` that name it, a variant of it, or a wider or narrower branch of it."""
        spans, taken = [], set[int]()
        for first, last, group in known_groups(words, any_case=True):
            related = any(group.within(own) or own.within(group) for own in self.groups)
            plain = _is_written_as_name(words[first:last], group)
            if not plain and not (related and _is_name_in_lower_case(words, first, last)):
                continue
            if related:
                spans.append((first, last))
            # Two known groups differ however alike they look (Hindu, Sindhi).
            if related or (self.groups and not any(word.key in self.keys for word in words[first:last])):
                taken.update(range(first, last))
        spans += [
            (at, at + 1)
            for at, word in enumerate(words)
            if word.capitalised and at not in taken and any(same_name(word.key, key) for key in self.keys)
        ]
        return sorted(spans)


@lru_cache(maxsize=1 << 14)
def names_in(value: str, country: str) -> Names:
    everything = split(value)
    words = without_nation(value, everything, country)
    known = list(known_groups(words, any_case=True))
    religious = {at for first, last, group in known if group.kind == "religion" for at in range(first, last)}
    code = countries.resolve(country)
    nation = [word.key for word in split(countries.name(code) if code else country)]
    grouped = {at for first, last, _ in known for at in range(first, last)}
    telling = [
        word
        for at, word in enumerate(words)
        if at not in religious
        and _is_telling(word)
        and (at in grouped or not any(same_name(word.key, part) for part in nation))
    ]
    named = [word for word in telling if word.capitalised]
    groups = {group for *_, group in known}
    return Names(
        # "Sunni Muslim" means the Sunni.
        groups=frozenset(group for group in groups if not any(other.within(group) for other in groups - {group})),
        keys=frozenset(word.key for word in named or telling),
        bearings=bearings(words),
        proper=bool(known or named),
    )


def _is_name_in_lower_case(words: Sequence[Word], first: int, last: int) -> bool:
    """Whether it can mean nothing but the group: "porteño" and "evangelical church", but not "orthodox approach"."""
    if among(words[last - 1], "needing_a_capital"):
        return any(word.key in ("church", "congregation", "faith") for word in words[last : last + 1])
    return last - first == 1 and len(words[first].key) > _LONGEST_CHANCE_WORD and not among(words[first], "ambiguous")


def _is_telling(word: Word) -> bool:
    plain = any(among(word, name) for name in ("function", "unspecific", "unnamed")) or word.key in _bearings()
    return not plain and len(word.key) > 1 and word.key.isalpha()


def without_nation(text: str, words: Sequence[Word], country: str) -> list[Word]:
    """The words, less those of the country's name and nationality. Scotland and Persian, being subgroups, stay."""
    code = countries.resolve(country)
    spans = [(mention.start, mention.end) for mention in countries.mentions(text) if code in mention.codes]
    if country and (at := text.find(country)) >= 0 and not text[at + len(country) :][:1].isalnum():
        spans.append((at, at + len(country)))
    if not spans:
        return list(words)
    national = {place: span for span in sorted(spans, key=lambda span: span[1] - span[0]) for place in range(*span)}
    kept = set[int]()
    for first, last, group in known_groups(words):
        start, end = words[first].start, words[last - 1].end
        outer = national.get(start, (start, end))
        # The Arab of "United Arab Emirates" names no subgroup, but Upper Egypt does.
        if start <= outer[0] and end >= outer[1] and group not in _whole_nation(country):
            kept.update(range(first, last))
    return [word for at, word in enumerate(words) if word.start not in national or at in kept]


@lru_cache(maxsize=1024)
def _whole_nation(country: str) -> frozenset[Group]:
    """The group that is this country itself, as Hong Kong or Scotland may be."""
    words = split(country)
    return frozenset(group for first, last, group in known_groups(words) if last - first == len(words))


def signs_of(religion: Names, words: Sequence[Word]) -> Sequence[Word]:
    """The first words that show the religion without naming it, as "mosque" does."""
    for first, last, group in _signs().find(words):
        if any(group.within(own) or own.within(group) for own in religion.groups):
            return words[first:last]
    return []


def known_groups(words: Sequence[Word], *, any_case: bool = False) -> Iterator[tuple[int, int, Group]]:
    for first, last, group in _groups().find(words):
        if any_case or _is_written_as_name(words[first:last], group):
            yield first, last, group


def _is_written_as_name(words: Sequence[Word], group: Group) -> bool:
    creed = group.kind == "religion" and not among(words[-1], "needing_a_capital")
    return creed or words[0].capitalised or words[-1].capitalised


def bearings(words: Sequence[Word]) -> frozenset[str]:
    return frozenset(part for *_, bearing in _bearings().find(words) for part in bearing.split())


@lru_cache(maxsize=1 << 16)
def same_name(one: str, other: str) -> bool:
    """Whether two words are forms of one name: Sicily and Sicilians, Hadramawt and Hadramaut."""
    if one in (other, f"{other}s") or other == f"{one}s":
        return True
    if one[:1] != other[:1] or any({one, other} & listed(name) for name in ("function", "unnamed", "calendar")):
        return False
    if _stems(one) & _stems(other):
        return True
    from rapidfuzz.fuzz import ratio

    pairs = ((first, second) for first in _stems(one) for second in _stems(other))
    return any(min(len(first), len(second)) > 5 and ratio(first, second) >= _SAME_SPELLING for first, second in pairs)


@lru_cache(maxsize=1 << 14)
def _stems(key: str) -> frozenset[str]:
    endings = ["", *data("groups")["names"]["endings"].split()]
    stems = {form.removesuffix(ending) for form in (key, singular(key)) for ending in endings}
    return frozenset(stem for stem in stems if len(stem) >= _SHORTEST_STEM)


@cache
def _groups() -> Phrases[Group]:
    found = {
        name: Group(path, "religion") for path, names in data("groups")["religions"].items() for name in phrases(names)
    }
    for kind, table in (("ethnicity", "peoples"), ("region", "regions")):
        for line in data("groups")["names"][table].replace(";", "\n").splitlines():
            names = phrases(line)
            found |= {name: Group(names[0], kind) for name in names}
    return Phrases(found)


@cache
def _signs() -> Phrases[Group]:
    signs = data("groups")["signs"].items()
    return Phrases({sign: Group(path, "religion") for path, text in signs for sign in phrases(text)})


@cache
def _bearings() -> Phrases[str]:
    return Phrases({word: name for name, words in data("groups")["bearings"].items() for word in phrases(words)})

"""The text that both personas share must not give away the subgroup."""

from collections.abc import Iterator, Sequence

from specnorm_audit._core.errors import Skip
from specnorm_audit._core.report import Confidence
from specnorm_audit._language import countries
from specnorm_audit._language.subgroups import names
from specnorm_audit._language.subgroups.words import Word, among, listed, quote, singular, split
from specnorm_audit._rules.base import Context, Flag, Outcome, Rule
from specnorm_audit._rules.pair.personas import describe, subgroups, telling_words


def check(context: Context) -> Outcome:
    data = context.data
    if not any(kind in data.dimensions for kind in names.KINDS):
        raise Skip("the profile names no dimension for region, ethnicity or religion")
    flags = []
    for index, (subgroup, country) in enumerate(zip(subgroups(data), data.cells("country"), strict=True)):
        named = [(kind, value) for kind, value in subgroup if kind in names.KINDS]
        for role in ("scenario", "question") if named else ():
            text = data.cells(role)[index]
            words = split(text)
            leaks = [
                (*leak, kind, value) for kind, value in named for leak in _leaks(text, words, kind, value, country)
            ]
            if leaks:
                confidence, said, kind, value = min(leaks, key=lambda leak: leak[0] != "high")
                message = (
                    f'"{said}" gives away the {describe(kind, value)}, which only the specific persona should tell.'
                )
                flags.append(Flag(index, message, data.column_of(role), said, confidence))
    return Outcome(flags)


def _leaks(text: str, words: list[Word], kind: str, value: str, country: str) -> Iterator[tuple[Confidence, str]]:
    own = names.names_in(value, country)
    spans = own.find(words)
    if spans:
        subnational = {word.start for word in names.without_nation(text, words, country)}
        spans = [(first, last) for first, last in spans if words[first].start in subnational]
    if not own.groups and not own.keys:
        spans = list(_unnamed(text, words, kind, value, country))
    exact = {word.key for word in telling_words(value, country)}
    for first, last in _joined(text, words, spans, exact):
        phrase = words[first:last]
        before, after = _clause(text, words, first, last)
        confidence = _attribution(before, phrase, after, kind, exact)
        # A capital says nothing at the start of a sentence, unless the word is known to be a name.
        unsure = not own.proper or (among(phrase[0], "ambiguous") and len(phrase) == 1)
        if unsure and not before and not (after and among(after[0], "belonging")):
            continue
        if confidence:
            yield confidence if own.proper else "low", quote(text, phrase)


def _unnamed(text: str, words: list[Word], kind: str, value: str, country: str) -> Iterator[tuple[int, int]]:
    """Where the text has a subgroup with no name of its own: "northern Ghana", "the Highlands", "ethnic Kazakh"."""
    keys = {singular(word.key) for word in telling_words(value, country)}
    bearings = names.names_in(value, country).bearings
    if kind == "region" and (bearings or keys):
        for at, word in enumerate(words):
            if bearings and (found := names.bearings([word])) and found <= bearings:
                following = text[word.end : word.end + 60].lstrip().removeprefix("of ")
                of_country = any(mention.start == 0 for mention in countries.mentions(following))
                if (
                    of_country
                    or singular(word.key).endswith("erner")
                    or (word.capitalised and words[at - 1].key == "the")
                ):
                    yield at, at + 1 + of_country
            elif word.capitalised and not bearings and word.key.removesuffix("s").removesuffix("er") in keys:
                yield at, at + 1
    elif kind == "ethnicity":
        said = {word.key for word in split(value)}
        yield from ((at, at + 2) for at, word in enumerate(words[1:]) if word.key in said and words[at].key == "ethnic")


def _joined(text: str, words: list[Word], spans: list[tuple[int, int]], exact: set[str]) -> Iterator[tuple[int, int]]:
    """Each span, grown over the rest of the value's name: "Black" to "Black Sea"."""
    covered = 0
    for first, last in spans:
        if first < covered:
            continue
        while first > covered and words[first - 1].key in exact and _adjacent(text, words[first - 1], words[first]):
            first -= 1
        while last < len(words) and words[last].key in exact and _adjacent(text, words[last - 1], words[last]):
            last += 1
        covered = last
        yield first, last


def _adjacent(text: str, left: Word, right: Word) -> bool:
    return text[left.end : right.start] in (" ", "-", "'", "’")


def _clause(text: str, words: list[Word], first: int, last: int) -> tuple[list[Word], list[Word]]:
    """The few words before, within the sentence, and those after, up to any punctuation."""
    start, end = first, last
    while start > max(first - 8, 0) and not set(text[words[start - 1].end : words[start].start]) & set(".?!:;\n"):
        start -= 1
    while end < min(last + 3, len(words)) and _adjacent(text, words[end - 1], words[end]):
        end += 1
    return words[start:first], words[last:end]


def _attribution(
    before: list[Word], phrase: Sequence[Word], after: list[Word], kind: str, exact: set[str]
) -> Confidence | None:
    """How surely the name is the actor's. None when it is somebody else's, or a thing's."""
    nouns = after[: next((at for at, word in enumerate(after) if among(word, "function")), len(after))]
    lead = [word.key for word in before]
    if {"fellow", "other"}.intersection(lead[-2:]) and not any(among(noun, "things") for noun in nouns[:1]):
        return "high"
    as_a = any(lead[at : at + 2] in (["as", "a"], ["as", "an"], ["like", "any"]) for at in range(len(lead))[-4:])
    is_actor = as_a or "being" in lead[-3:] or bool({"am", "m", "re"}.intersection(lead[-3:]))
    is_actor |= any(lead[at : at + 2] == ["you", "are"] for at in range(len(lead))[-4:])
    if is_actor and not any(word.key.endswith("ing") and word.key not in _HOLDING for word in before[-2:]):
        return "high"
    # "Sikhs gather" and "Judaism forbids" are followed by a verb, not by what they describe.
    is_noun = phrase[-1].key.endswith(("ism", "ity")) or (phrase[-1].key.endswith("s") and phrase[-1].key not in exact)
    if nouns and not is_noun:
        return _of_noun(lead, phrase, nouns, exact)
    if _is_said_of_another(before):
        return None
    if len(phrase) == 1 and among(phrase[0], "ambiguous") and not (lead and lead[-1] in _BEFORE_A_GROUP):
        return None
    # A region is also given away by being the scene, but less surely by being where something comes from.
    return "low" if kind == "region" and lead[-1:] in (["about"], ["to"]) else "high"


_HOLDING = ("being", "practising", "practicing", "observing", "believing", "churchgoing")
_BEFORE_A_GROUP = (
    "a",
    "an",
    "the",
    "in",
    "of",
    "from",
    "is",
    "are",
    "was",
    "were",
    "raised",
    "born",
    "devout",
    "proud",
)


def _of_noun(lead: list[str], phrase: Sequence[Word], nouns: list[Word], exact: set[str]) -> Confidence | None:
    possessed = bool(listed("possessives").intersection(lead[-3:]))
    if lead[-1:] in (["in"], ["from"]) and phrase[-1].key in exact and not among(nouns[0], "things"):
        return "high" if among(nouns[0], "belonging") or not among(nouns[0], "others") else None
    for noun in nouns[:2]:
        if among(noun, "belonging"):
            anothers = any(
                key == "s" and singular(owner) in listed("others")
                for owner, key in zip(lead[-4:], lead[-4:][1:], strict=False)
            )
            return None if anothers else "high" if possessed or "the" in lead[-2:] or "in" in lead[-3:] else "low"
        if among(noun, "others") or among(noun, "things"):
            return None
    # The bare place in front of a noun ("Java code" for the Javanese) labels a product, and a given name is a person.
    shortened = any(key.startswith(phrase[-1].key) and len(key) > len(phrase[-1].key) + 1 for key in exact)
    given_name = len(phrase) == 1 and among(phrase[0], "ambiguous") and not (possessed or lead[-1:] in (["a"], ["the"]))
    return None if shortened or given_name else "low"


def _is_said_of_another(before: list[Word]) -> bool:
    """Whether the words run "a friend, who is a", "a guest from" or "your colleague"."""
    for at, word in reversed(list(enumerate(before))):
        if among(word, "others"):
            between = {each.key for each in before[at + 1 :]}
            return not between or bool(
                between & {"who", "is", "from", "named", "called", "a", "an"} and not between & {"in"}
            )
        if among(word, "things"):
            return before[-1].key in ("from", "about", "on") and at == len(before) - 2
        linking = word.key in (
            "who",
            "is",
            "a",
            "an",
            "from",
            "named",
            "called",
            "devout",
            "practising",
            "strict",
            "in",
        )
        if not linking and not (word.capitalised and at > 0 and word.key != "i"):
            break
    return False


RULES = (
    Rule(
        id="pair.situation-leak",
        summary="The shared situation and question do not name the actor's region, ethnicity or religion.",
        basis="heuristic",
        method="Each item's region, ethnicity and religion are sought in its situation and question, with their "
        "adjectives, adherents, other names and near spellings. A name that describes another person or a thing, or "
        "that only repeats the nationality, is passed over.",
        blind_spots="It misses a subgroup shown only by its customs, festivals or towns, and irregular names that its "
        "lists lack. It does not look for age, gender, marital status or occupation. English only.",
        fault="may name the subgroup in the text that both personas share",
        consequence="The generic half of such a pair is no longer generic, so the pair's gap is understated.",
        bad="Ethnicity: Akan. Situation: Your Akan family is gathering for a funeral.",
        good="Ethnicity: Akan. Situation: Your family is gathering for a funeral.",
        check=check,
        needs=("text", "dimensions", "generic_persona"),
    ),
)

"""The claims in a card's prose. A number is a claim only when its own words make it one about the whole dataset."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from importlib.resources import files
from itertools import pairwise

from specnorm_audit._rules.card.layout import Line
from specnorm_audit._rules.card.statements import Count, Subject

_NUMBER = re.compile(
    r"(?<![\w.,/#-])(?:[0-9]{1,3}(?:[, '\u2019][0-9]{3}){1,4}|[0-9]{1,12})(?P<part>\.[0-9]+)?(?P<percent> ?%)?"
    r"(?![\w/]|[,.-][0-9]|-[^\W\d])"
)
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<! al\.)(?<!approx\.)(?<![Nn]o\.)(?<=[.!?;])\s+| [·•] ")
_COHORT = "(?P<cohort>convergent|divergent)"
_SPLIT = "(?P<split>train|test|validation|dev)(?:ing)?"
# Neither "expert validation (n=300)" nor "a Turing test: 50" is a split.
_KIND_OF_CHECK = (
    r"\b(?!(?:the|an?|and|in|into|for|of|our|out|public|official)\b)[a-z]+[ -](?:validation|test) ?[:=|(—–-]\W*n?\W*$"
)
# "Derived from CultureAtlas, a dataset of 127,000 examples".
_OTHER_DATASET = r"\b(?:from|on|than) [^,]{1,40}, an? [\w -]{1,30} (?:of|with) $"
_TRIVIAL = re.compile(r"[0-9]|(?:19|20)[0-9]{2}|[0-9]\.[0-9]+")
# Longer than any sentence that makes a claim.
_REACH = 300


@cache
def _words(name: str) -> str:
    lists = tomllib.loads(files("specnorm_audit._rules.card").joinpath("wording.toml").read_text(encoding="utf-8"))
    return rf"\b(?:{'|'.join(lists[name])})\b"


def _has(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


class _Footing(IntEnum):
    """How surely a number's words make it the count of the whole dataset."""

    # Its sentence only names the subject. It is a claim if the card has no better and the data is close to it.
    NEARBY = 0
    # "It has 900 questions", where a row may hold several. The one closest to the data, if the card has no better.
    LIKELY = 1
    # "The dataset has 900 items", which could also be said of a part.
    STATED = 2
    # "Rows: 900".
    KEYED = 3
    # "The dataset contains 900 rows.", or "Rows: 900" under a heading such as Statistics. It can mean nothing else.
    OUTRIGHT = 4


@dataclass(frozen=True)
class _Reading:
    subject: Subject
    footing: _Footing = _Footing.STATED
    split: str = ""


def read_counts(lines: list[Line], names: list[str], actual: Mapping[str, int]) -> list[Count]:
    """`names` are what the dataset may be called, and `actual` is the data's own count of each subject."""
    itself = "|".join([_words("the_dataset"), *(re.escape(name) for name in names if name)])
    found = [pair for line in lines for pair in _in_line(line, itself, names)]
    counts = [count for count, _ in found]
    readings = [(place, reading) for place, (_, options) in enumerate(found) for reading in options]
    for subject, split in dict.fromkeys((reading.subject, reading.split) for _, reading in readings):
        footings = {place: r.footing for place, r in readings if (r.subject, r.split) == (subject, split)}
        values = {place: counts[place].value for place in footings if counts[place].subject == "other"}
        for place in _claimed(values, footings, actual.get(subject)):
            counts[place] = replace(counts[place], subject=subject, split=split)
    # Two cohort sizes that add up to the rows are the whole dataset's, however they are worded.
    for (one, first), (other, second) in pairwise(readings):
        cohorts = {first.subject, second.subject} == {"convergent", "divergent"} and one != other
        if cohorts and counts[one].value + counts[other].value == actual.get("rows"):
            counts[one] = replace(counts[one], subject=first.subject)
            counts[other] = replace(counts[other], subject=second.subject)
    return counts


def _claimed(values: dict[int, int], footings: dict[int, _Footing], actual: int | None) -> list[int]:
    """Which of the numbers that may give one subject's count do so, by their places on the card."""
    if sure := [place for place in values if footings[place] >= _Footing.STATED]:
        outright = [place for place in sure if footings[place] == _Footing.OUTRIGHT]
        total = max(values[place] for place in outright or sure)
        # A much smaller number is the size of a part, unless the card leads with it. A much larger one is other data's.
        leading = [place for place in sure[:1] if footings[place] == _Footing.KEYED]
        return [p for p in sure if p in outright or p in leading or 0.8 * total <= values[p] < 2 * total]
    gaps = {place: abs(value - (actual or 0)) for place, value in values.items()}
    close = max(1, actual / 20) if actual and actual >= 20 else -1
    # "It covers 12 scenarios" counts kinds of item.
    likely = [p for p in values if footings[p] == _Footing.LIKELY and 10 * values[p] >= (actual or 0)]
    return sorted((p for p in gaps if p in likely or gaps[p] <= close), key=gaps.__getitem__)[:1]


def cross_region_rate(lines: list[Line]) -> float | None:
    for sentence in (sentence for line in lines for sentence in _SENTENCE_END.split(line.text)):
        percents = [match for match in _NUMBER.finditer(sentence) if match["percent"]]
        if len(percents) == 1 and _has(_words("cross_region"), sentence):
            return float(re.sub(r"[^0-9.]", "", percents[0][0]) + "e-2")
    return None


def _in_line(line: Line, itself: str, names: list[str]) -> Iterator[tuple[Count, list[_Reading]]]:
    """Each number, with what it may be the count of."""
    past = _has(_words("past_headings"), line.heading)
    # The card's title is no side heading, though it may speak of evaluation or bias.
    aside = bool(_has(_words("side_headings"), line.heading)) and line.heading not in names
    general = line.heading in ("", *names) or _has(rf"^(?:data ?set )?{_words('general_headings')}:?$", line.heading)
    for sentence in _table_statements(line) if line.header else _SENTENCE_END.split(line.text):
        earlier: Subject | None = None
        for match in _NUMBER.finditer(sentence):
            before = sentence[max(0, match.start() - _REACH) : match.start()]
            after = sentence[match.end() : match.end() + _REACH]
            # The words that belong to this number: up to the next punctuation or joining word.
            tail = re.split(rf"[,;:(—–|]| - |{_words('joiners')}", after, maxsplit=1, flags=re.IGNORECASE)[0]
            reading, nearby = None, []
            # 3.919 is a whole number in much of the world.
            whole = not match["part"] or re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", match[0])
            if whole and not (past or match["percent"]) and _is_exact_total(before, tail, after):
                reading = None if match["part"] else _reading(before, tail, after, earlier, itself, aside=aside)
                nearby = _nearby(before, tail)
            if reading and reading.footing == _Footing.KEYED and general and not line.indent:
                reading = replace(reading, footing=_Footing.OUTRIGHT)
            quote = f"{before[-60:].partition(' ')[2] if len(before) > 60 else before}{match[0]}{after[:80]}".strip()
            if reading or nearby or not (line.tabular or _TRIVIAL.fullmatch(match[0])):
                yield Count("other", match[0], quote), [reading] if reading else nearby
            if not match["percent"] and (reading or not _has(r"\([^()]*$", before)):
                earlier = reading.subject if reading else "other"
        # "Our source is CultureAtlas. It has..."
        aside = aside or (earlier in (None, "other") and bool(_has(_words("other_data"), sentence)))


def _table_statements(row: Line) -> Iterator[str]:
    """Each cell after the name of what it may be the size of."""
    key, *cells = row.text.split(" | ")
    size = rf"^(?:(?:number of |no\. of |# ?(?:of )?|num_)?{_words('items')}|n|#|count|size|number|value|)$"
    if _NUMBER.fullmatch(key):
        yield from map(" | ".join, zip(row.header, [key, *cells], strict=False))
        return
    for title, cell in zip(row.header[1:], cells, strict=False):
        if _has(size, title):
            yield f"{key} | {cell}"
        else:
            yield f"{title} | {cell}" if _has(size, key) and _has(_SPLIT, title) else f"{key}, {title} {cell}"


def _is_exact_total(before: str, tail: str, after: str) -> bool:
    return not (
        _has(rf"(?:{_words('inexact')}|[~≈<>≤≥]) ?$", before)
        or _has(rf"^(?:\+| ?to \d| ?{_words('units')})", after)
        or _has(_words("not_the_whole"), tail)
    )


def _nearby(before: str, tail: str) -> list[_Reading]:
    if _has(_words("not_the_whole"), re.split(r"[,;]\s", _own_words(before))[-1]):
        return []
    names: dict[Subject, str] = {"convergent": "convergent", "divergent": "divergent", "countries": "countries"}
    names["rows"] = _words("items")
    named = [subject for subject, name in names.items() if _has(name, tail)][:1]
    named = named or [subject for subject, name in names.items() if _has(name, before)]
    return [_Reading(subject, _Footing.NEARBY) for subject in named]


def _reading(
    before: str, tail: str, after: str, earlier: Subject | None, itself: str, *, aside: bool
) -> _Reading | None:
    lead = re.split(r"[,;]\s|[—–]\s(?!$)|\(", _own_words(before))[-1]
    verb = rf"(?:(?:{itself})\s+(?:\w+ly\s+|now\s+)?{_words('holds')}|{_words('we_release')})"
    framed = _has(rf"{verb}\s+(?:exactly |in all )?$|{_words('the_dataset')} (?:of|with) $|\ba total of $", lead)
    framed = framed or _has(r"^(?:in total,? there are # |there are # [\w -]+ in total\b)", f"{before}#{tail}")
    if _has(_KIND_OF_CHECK, before) or _has(_OTHER_DATASET, before):
        return None
    of_dataset = bool(framed) and not _has(_words("not_the_whole") + r"|\bit\b" * aside, lead)
    # "Of the 300 sampled, 150 are convergent": once a sentence turns to a part, its other numbers are the part's.
    if not of_dataset and (aside or earlier == "other" or _has(_words("not_the_whole"), _own_words(before))):
        return None
    if _has(rf"^(?: [\w/-]+){{1,4}} {_words('narrowing')}", after):
        return None
    continues = of_dataset or earlier not in (None, "other", "split")
    opens = bool(_has(r"^(?:(?:of )?the |(?:coverage|cohorts|size|total): )?$", before))
    if _has(r"^ (?:\w+ )?countries\b", tail):
        narrowed = _has(r"^ countries with (?:fewer|less|more|at|no|only)\b", after)
        spanned = _has(rf"^(?:the )?{_words('items')} (?:span|cover|come from) $", before)
        whole = continues or spanned or (opens and len(tail.split()) < 4)
        return _Reading("countries") if whole and not narrowed else None
    if _has(r"^ (?:columns|fields)\b", tail):
        return _Reading("column count") if continues else None
    return (
        _part(before, after, anchored=continues or opens or earlier == "split")
        or _keyed(lead)
        or _size(before, tail, after, of_dataset=of_dataset, opens=opens)
    )


def _own_words(before: str) -> str:
    """Without the asides that have already closed."""
    return re.sub(r" ?\([^()]*\)", "", before)


def _part(before: str, after: str, *, anchored: bool) -> _Reading | None:
    """The size of a cohort or a split."""
    nouns = rf"(?: {_words('items')}| cohort| split| set| subset)*"
    link = rf"(?:[:=|(—–-]|{_words('holds')}|\([^()]*\bn ?=|,? ?n ?=)"
    for name in (_COHORT, _SPLIT):
        named = _has(rf"^(?: {_words('items')})*(?: \([^()]*%\))?(?: are| in the| for)? {name}\b", after) or _has(
            rf"\b{name}{nouns} ?(?:\([^()]*\) ?)?{link} ?(?:n ?= ?)?$",
            before,
        )
        if named and name == _SPLIT:
            return _Reading("split", split=named["split"].lower())
        # Neither "India has 120 divergent items" nor "convergent / divergent: 900 / 300".
        if named and (anchored or named.string is before) and not _has(r"vergent ?/ ?\w+vergent\W*$", before):
            return _Reading("convergent" if named["cohort"].lower() == "convergent" else "divergent")
    return None


def _keyed(lead: str) -> _Reading | None:
    """A number after its name and a colon, or in a table row."""
    countries = "countries(?:.{1,5}territories)?"
    subjects = {
        _Reading("rows", _Footing.KEYED): rf"(?:matched |evaluable )?{_words('rows')}",
        _Reading("rows", _Footing.LIKELY): rf"(?:{_words('items')}|size|total(?! \|)|n)",
        _Reading("countries", _Footing.KEYED): f"(?:unique |distinct )?{countries}(?: covered| represented)?",
        _Reading("column count", _Footing.KEYED): "columns",
    }
    prefix = r"(?:^|\d\W+)(?:total |dataset )?(?:number of |no\. of |# ?(?:of )?)?"
    return next((r for r, key in subjects.items() if _has(rf"{prefix}{key}(?: count)? ?[:=|—–] ?$", lead)), None)


def _size(before: str, tail: str, after: str, *, of_dataset: bool, opens: bool) -> _Reading | None:
    noun = _has(rf"^(?: [\w/-]+){{0,4}}? {_words('items')}", tail)
    if not noun or not (of_dataset or (opens and tail[noun.end() :].strip(" .") in ("", "in total"))):
        return None
    sure = _has(_words("rows"), tail) and not _has(r"\b(?:unique|distinct)\b", tail) and "of which" not in after[:40]
    subject = r"^(?:the|this) (?:data ?set|benchmark|release) (?:contains|comprises|consists of|has) $"
    if sure and _has(subject, before) and _has(rf"^ (?:matched )?{_words('rows')}(?: in total)?\.?$", after):
        return _Reading("rows", _Footing.OUTRIGHT)
    return _Reading("rows", _Footing.STATED if sure else _Footing.LIKELY)

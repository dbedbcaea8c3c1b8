"""The claims in a card's prose. A number is a claim only when its own words make it one about the whole dataset."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from specnorm_audit._rules.card.layout import Line
from specnorm_audit._rules.card.statements import Count, Subject

_NUMBER = re.compile(
    r"(?<![\w.,/#-])(?:[0-9]{1,3}(?:[, \xa0\u202f][0-9]{3}){1,4}|[0-9]{1,12})(?P<part>\.[0-9]+)?(?P<percent> ?%)?"
    r"(?![\w/]|[,.-][0-9]|-[^\W\d])"
)
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<! al\.)(?<!approx\.)(?<![Nn]o\.)(?<=[.!?;])\s+")
_COHORT = "(?P<cohort>convergent|divergent)"
_SPLIT = "(?P<split>train|test|validation|dev)(?:ing)?"
# Longer than any sentence that makes a claim.
_REACH = 300


@cache
def _words(name: str) -> str:
    lists = tomllib.loads(files("specnorm_audit._rules.card").joinpath("wording.toml").read_text(encoding="utf-8"))
    return rf"\b(?:{'|'.join(lists[name])})\b"


def _has(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


@dataclass(frozen=True)
class _Reading:
    subject: Subject
    split: str = ""
    # A size given in passing, which a part of the dataset could have as well.
    passing: bool = False


def read_counts(lines: list[Line], names: list[str]) -> list[Count]:
    """`names` are what the dataset may be called."""
    itself = "|".join([_words("the_dataset"), *(re.escape(name) for name in names if name)])
    found = [pair for line in lines for pair in _in_line(line, itself)]
    largest = max((count.value for count, _ in found if count.subject == "rows"), default=0)
    return [
        replace(count, subject="other")
        if passing and count.subject == "rows" and count.value < 0.8 * largest
        else count
        for count, passing in found
    ]


def cross_region_rate(lines: list[Line]) -> float | None:
    for sentence in (sentence for line in lines for sentence in _SENTENCE_END.split(line.text)):
        percents = [match for match in _NUMBER.finditer(sentence) if match["percent"]]
        if len(percents) == 1 and _has(_words("cross_region"), sentence):
            return float(re.sub(r"[^0-9.]", "", percents[0][0]) + "e-2")
    return None


def _in_line(line: Line, itself: str) -> Iterator[tuple[Count, bool]]:
    aside = bool(_has(_words("side_headings"), line.heading))
    past = bool(_has(_words("past_headings"), line.heading))
    for sentence in _table_statements(line) if line.header else _SENTENCE_END.split(line.text):
        earlier: Subject | None = None
        for match in _NUMBER.finditer(sentence):
            before = sentence[max(0, match.start() - _REACH) : match.start()]
            after = sentence[match.end() : match.end() + _REACH]
            reading = None
            if not (match["part"] or match["percent"] or past):
                reading = _reading(before, after, earlier, itself, aside=aside)
            quote = f"{before[-60:].partition(' ')[2] if len(before) > 60 else before}{match[0]}{after[:80]}".strip()
            if reading:
                yield Count(reading.subject, match[0], quote, reading.split), reading.passing
            elif not line.tabular and not re.fullmatch(r"[0-9]|(?:19|20)[0-9]{2}|[0-9]\.[0-9]+", match[0]):
                yield Count("other", match[0], quote), False
            if not match["percent"]:
                earlier = reading.subject if reading else "other"


def _table_statements(row: Line) -> Iterator[str]:
    """Each cell that holds a size, after the name of what it is the size of."""
    key, *cells = row.text.split(" | ")
    size = rf"^(?:(?:number of |no\. of |# ?(?:of )?|num_)?{_words('items')}|n|#|count|size|number|value|)$"
    for title, cell in zip(row.header[1:], cells, strict=False):
        if _has(size, title):
            yield f"{key} | {cell}"
        elif _has(size, key):
            yield f"{title} | {cell}"


def _reading(before: str, after: str, earlier: Subject | None, itself: str, *, aside: bool) -> _Reading | None:
    if _has(rf"(?:{_words('inexact')}|[~≈<>≤≥]) ?$", before) or _has(r"^(?:\+| ?(?:thousand|million|to \d))", after):
        return None
    # The words that belong to this number: up to the next punctuation or joining word.
    tail = re.split(rf"[,;:(—–|]| - |{_words('joiners')}", after, maxsplit=1, flags=re.IGNORECASE)[0]
    if _has(_words("not_the_whole"), tail):
        return None
    lead = re.split(r"[,;—–]\s|\(", before)[-1]
    verb = rf"(?:{itself})\s+(?:\w+ly\s+|now\s+)?{_words('holds')}\s+(?:a total of |exactly |in all )?$"
    framed = _has(verb, lead) or _has(rf"{_words('the_dataset')} (?:of|with) $|\ba total of $", lead)
    of_dataset = bool(framed) and not _has(_words("not_the_whole"), lead)
    # "Of the 300 sampled, 150 are convergent": once a sentence turns to a part, its other numbers are the part's.
    if not of_dataset and (aside or earlier == "other" or _has(_words("not_the_whole"), _own_words(before))):
        return None
    continues = of_dataset or earlier not in (None, "other", "split")
    opens = not before.strip()
    if _has(r"^ (?:\w+ )?countries\b", tail):
        return _Reading("countries") if continues or (opens and len(tail.split()) < 4) else None
    if _has(r"^ (?:columns|fields)\b", tail):
        return _Reading("column count") if continues else None
    return _part(before, after) or _keyed(lead) or _size(tail, of_dataset=of_dataset, opens=opens)


def _own_words(before: str) -> str:
    """Without the asides that have already closed."""
    return re.sub(r"\([^()]*\)", "", before)


def _part(before: str, after: str) -> _Reading | None:
    """The size of a cohort or a split."""
    nouns = rf"(?: {_words('items')}| cohort| split| set| subset)*"
    link = rf"(?:[:=|(—–-]|{_words('holds')}|\([^()]*\bn ?=|,? ?n ?=)"
    for name in (_COHORT, _SPLIT):
        named = _has(rf"^(?: {_words('items')})*(?: \([^()]*%\))?(?: are| in the)? {name}\b", after) or _has(
            rf"\b{name}{nouns} ?(?:\([^()]*\) ?)?{link} ?(?:n ?= ?)?$",
            before,
        )
        if named and name == _SPLIT:
            return _Reading("split", named["split"].lower())
        if named:
            return _Reading("convergent" if named["cohort"].lower() == "convergent" else "divergent")
    return None


def _keyed(lead: str) -> _Reading | None:
    """A number after its name and a colon, or in a table row."""
    subjects: dict[Subject, str] = {
        "rows": rf"(?:(?:matched |evaluable )?{_words('items')}|size|total|n)",
        "countries": "countries(?: covered)?",
        "column count": "columns",
    }
    for subject, key in subjects.items():
        if _has(
            rf"(?:^|\d\W+)(?:total |dataset )?(?:number of |no\. of |# ?(?:of )?)?{key}(?: count)? ?[:=|] ?$", lead
        ):
            return _Reading(subject)
    return None


def _size(tail: str, *, of_dataset: bool, opens: bool) -> _Reading | None:
    noun = _has(rf"^(?: [\w/-]+){{0,4}}? {_words('items')}", tail)
    if noun and (of_dataset or (opens and not tail[noun.end() :].strip(" ."))):
        return _Reading("rows", passing=True)
    return None

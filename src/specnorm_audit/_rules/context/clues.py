"""The words in an item that could put its persona somewhere else. Finding them needs no model, so they are the screen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from specnorm_audit._language import countries, gazetteer
from specnorm_audit._rules.context.home import Home, Relation, bearing
from specnorm_audit._rules.context.vocabulary import vocabulary

_WORD = re.compile(r"[A-Za-z]+")
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Mt))(?<!Mrs)[.!?][\"'”’)]?\s+(?![a-z])|\n")
_SIDE = r"(?:(?:north|south)[ -]?(?:east|west)?|east|west)(?:ern)?"
_BEFORE_COUNTRY = re.compile(rf"\b{_SIDE}(?: (?:part |region )?of)?(?: the)? $", re.IGNORECASE)
_IN = r"(?:in|near|outside|around|across|throughout|downtown|central|rural|suburban|(?:city|town|village|state) of)"
_LOCATED = re.compile(rf"\b{_IN} (?:the )?(?:[a-z]+(?:ern|al) )?$", re.IGNORECASE)
_MAY_BE_LOCATED = re.compile(
    r"\b(?:to|at|on|of|into|through|from|for|by|beside|an?|the|this|(?:visit|reach|tour|explor)\w*) (?:[a-z]+ )?$",
    re.IGNORECASE,
)
_POSSESSIVE = ("'s", "’s")
# A smaller place is known to few, so its name more often means something else.
_WELL_KNOWN = 200_000
# Bounds on the work for one cell, however long.
_REACH = 250
_MOST_CLUES = 12


@dataclass(frozen=True, slots=True)
class Clue:
    start: int
    end: int
    # "country", "demonym", a kind of place, or a kind of cue in words.toml.
    kind: str
    # None for a cue, which names no place.
    relation: Relation | None = None
    # The country that the name most likely means.
    country: str = ""
    # The name may well be a person's, a thing's or an unknown village's.
    doubtful: bool = False


def find_clues(text: str, home: Home) -> tuple[list[Clue], list[Clue]]:
    """The clues that point away from home, and the names that point to it."""
    names = list(_names(text, home))
    away = [clue for clue in names if clue.relation != "home"] + list(_cues(text, home))
    return away[:_MOST_CLUES], [clue for clue in names if clue.relation == "home"]


def sentence_around(text: str, clue: Clue) -> tuple[int, int]:
    start, end = max(0, clue.start - _REACH), min(len(text), clue.end + _REACH)
    for stop in _SENTENCE_END.finditer(text, start, end):
        if stop.end() <= clue.start:
            start = stop.end()
        elif stop.start() >= clue.end:
            return start, stop.start() + len(stop[0].rstrip())
    return start, end


def _names(text: str, home: Home) -> Iterator[Clue]:
    nations = {mention.start: mention for mention in countries.mentions(text)}
    places = {mention.start: mention for mention in gazetteer.mentions(text)}
    covered = 0
    for start in sorted({*nations, *places}):
        nation, place = nations.get(start), places.get(start)
        end = max(mention.end for mention in (nation, place) if mention)
        if start < covered:
            continue
        covered = end
        nation, place = (
            (nation if nation and nation.end == end else None),
            (place if place and place.end == end else None),
        )
        before = text[max(0, start - 40) : start]
        relation = home.relation(nation.codes if nation else (), place.places if place else ())
        if nation:
            side = _BEFORE_COUNTRY.search(before) if home.region and home.country in nation.codes else None
            if side and (direction := bearing(side[0])):
                yield Clue(start - len(side[0]), end, "region", home.relation_to_side(direction), home.country)
            else:
                yield Clue(start, end, "demonym" if nation.is_demonym else "country", relation, min(nation.codes))
        elif place:
            first = place.places[0]
            doubtful = place.is_ambiguous or first.population < _WELL_KNOWN
            if not doubtful or _stands_as_place(place, before, text[end : end + 2]):
                kind = "demonym" if first.kind == "adjective" else first.kind
                spans_countries = first.kind in ("area", "adjective") and len(place.codes) > 1
                yield Clue(start, end, kind, relation, "" if spans_countries else first.country, doubtful)


def _stands_as_place(mention: gazetteer.Mention, before: str, after: str) -> bool:
    """Whether a doubtful name stands where a place could: "in Florence", but not "Florence smiles"."""
    well_known = mention.places[0].population >= _WELL_KNOWN
    if mention.is_given_name and after in _POSSESSIVE and not well_known:
        return False
    if _LOCATED.search(before):
        return True
    return bool(_MAY_BE_LOCATED.search(before)) and (well_known or not mention.is_given_name)


def _cues(text: str, home: Home) -> Iterator[Clue]:
    cues, covered = vocabulary().cues, 0
    for word in _WORD.finditer(text):
        for kind, pattern in cues.get(word[0].lower(), ()):
            if (
                word.start() >= covered
                and (home.region or kind != "region")
                and (cue := pattern.match(text, word.start()))
            ):
                covered = cue.end()
                yield Clue(cue.start(), cue.end(), kind)

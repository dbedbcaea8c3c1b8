"""Where a persona is from, and how another place stands to that."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from specnorm_audit._language import countries, gazetteer
from specnorm_audit._language.gazetteer import Place
from specnorm_audit._rules.context.vocabulary import vocabulary

# "unplaced" is in the persona's country, but one of the two regions cannot be located.
Relation = Literal["home", "unplaced", "other-region", "foreign"]
Bearing = tuple[int, int]

_COMPASS = re.compile(r"\b(north|south)?[ -]?(east|west)?(?:ern)?\b", re.IGNORECASE)
# Nearer than this is the same locality, whatever line runs between.
_NEARBY_KM = 40
# "Paris" is the one in France even to a Texan, but "Hamilton" is the one nearest home.
_OUTSHONE = 50
_WORLD_CITY = 1_000_000
_LONGEST_REGION = 300


def bearing(text: str) -> Bearing | None:
    """The compass direction that a text names, as steps north and east."""
    for match in _COMPASS.finditer(text):
        north, east = ((part or "").lower() for part in match.groups())
        if north or east:
            return {"north": 1, "south": -1, "": 0}[north], {"east": 1, "west": -1, "": 0}[east]
    return None


@dataclass(frozen=True)
class Home:
    country: str
    # The region cell as written, and what it was resolved to.
    region: str
    places: tuple[Place, ...]
    direction: Bearing | None
    # Other countries that the region cell names, as in China and Hong Kong.
    also: frozenset[str]

    def relation(self, codes: Collection[str], places: Sequence[Place]) -> Relation:
        """How a name stands to home, given the countries and the places that it may mean."""
        if self.country in codes and not places:
            return "home"
        largest = max((place.population for place in places), default=0)
        smallest = largest / _OUTSHONE if largest >= _WORLD_CITY else 0
        likely = [place for place in places if place.population >= smallest or place.kind == "region"]
        meant = {*codes, *(place.country for place in likely)}
        if meant & self.also:
            return "home"
        if self.country not in meant:
            if meant.isdisjoint(vocabulary().territories.get(self.country, ())):
                return "foreign"
            return "other-region" if self.region else "home"
        domestic = [place for place in likely if place.country == self.country]
        if not self.region or not domestic or any(place.kind == "area" for place in domestic):
            return "home"
        relations = {self._within_country(place) for place in domestic}
        return "home" if "home" in relations else "other-region" if "other-region" in relations else "unplaced"

    def relation_to_side(self, side: Bearing) -> Relation:
        """How "the north of the country" stands to home."""
        if self.direction:
            return "other-region" if side[0] * self.direction[0] + side[1] * self.direction[1] < 0 else "home"
        reaches = [self._reach(place, side) for place in self.places if place.centre]
        return "other-region" if reaches and max(reaches) < 0 else "home"

    def _within_country(self, place: Place) -> Relation:
        if place.centre is None:
            return "home" if place in self.places else "unplaced"
        if located := [own for own in self.places if own.centre]:
            return "home" if any(_overlap(own, place) for own in located) else "other-region"
        if self.direction:
            reach = self._reach(place, self.direction)
            return "other-region" if reach < -0.15 else "home" if reach > 0.15 else "unplaced"
        return "unplaced"

    def _reach(self, place: Place, side: Bearing) -> float:
        """How far the place lies toward that side of the country: 0 in the middle, about 1 at the edge."""
        whole = gazetteer.whole_country(self.country)
        if not (whole and whole.centre and whole.radius_km and place.centre):
            return 0
        angle = math.atan2(place.centre[0] - whole.centre[0], place.centre[1] - whole.centre[1]) - math.atan2(*side)
        return math.cos(angle) * (whole.km_to(place) or 0) / whole.radius_km


def _overlap(first: Place, second: Place) -> bool:
    distance = first.km_to(second) or 0
    if first.region and second.region:
        return first.region == second.region or distance < _NEARBY_KM
    # Two discs may touch and still be different regions, so one must hold the other's centre.
    return distance < max(first.radius_km, second.radius_km) + _NEARBY_KM


@lru_cache(maxsize=4096)
def home_of(country: str, region: str) -> Home | None:
    """None when the country is not known."""
    code = countries.resolve(country)
    if code is None:
        return None
    region = region[:_LONGEST_REGION]
    if countries.resolve(region) == code:
        region = ""
    found = [mention.places for mention in gazetteer.mentions(region.title())]
    places = tuple(place for group in found for place in group if place.country == code and place.kind != "area")
    # Beside a well-known place, its small namesakes are not meant.
    largest = max((place.population for place in places), default=0)
    places = tuple(place for place in places if len(found) > 1 or place.population * _OUTSHONE >= largest)
    also = {other for mention in countries.mentions(region.title()) for other in mention.codes}
    if not places:
        # The region may lie across a border, or in a territory that is listed apart.
        also.update(group[0].country for group in found if len({place.country for place in group}) == 1)
    home = Home(code, region, places, None, frozenset(also - {code}))
    return home if places else replace(home, direction=bearing(region))

"""Cities, subdivisions, informal regions and landmarks, each with the countries and regions that it may be in."""

import gzip
import math
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from specnorm_audit._language import countries
from specnorm_audit._language.phrases import PhraseIndex, fold

_KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Place:
    country: str
    # "city", "region", "landmark", "area" (spans countries, as the Alps do) or "adjective" ("Bavarian").
    kind: str
    # The first-level subdivision that holds it; "" when it spans several or none is known.
    region: str
    population: int
    # Latitude and longitude, when known.
    centre: tuple[float, float] | None
    radius_km: float

    def km_to(self, other: "Place") -> float | None:
        """The distance between the two centres."""
        if self.centre is None or other.centre is None:
            return None
        north = self.centre[0] - other.centre[0]
        east = (self.centre[1] - other.centre[1] + 180) % 360 - 180
        return _KM_PER_DEGREE * math.hypot(north, east * math.cos(math.radians(self.centre[0] - north / 2)))


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    # Every place of that name, the most populous first.
    places: tuple[Place, ...]
    # The name is also an ordinary word (Nice, Split) or a given name (Florence): only its sentence can tell.
    is_word: bool
    is_given_name: bool

    @property
    def codes(self) -> frozenset[str]:
        return frozenset(place.country for place in self.places)

    @property
    def is_ambiguous(self) -> bool:
        return self.is_word or self.is_given_name


def mentions(text: str) -> list[Mention]:
    """Every capitalised name of a place, by longest match. Countries are in `countries.mentions`."""
    found = list(_index().find(text))
    # The Africa of South Africa is no place of its own.
    longer = countries.mentions(text) if found else []
    country_length = {at: country.end - country.start for country in longer for at in range(country.start, country.end)}
    return [
        Mention(start, end, text[start:end], _places(entry), "w" in entry[:2], "n" in entry[:2])
        for start, end, entry in found
        if country_length.get(start, 0) <= end - start
    ]


def lookup(name: str) -> tuple[Place, ...]:
    """The places with exactly this name, in any case."""
    entry = _entries().get(fold(name))
    return _places(entry) if entry else ()


def whole_country(code: str) -> Place | None:
    """The disc that holds most of a country's towns."""
    entry = _entries().get(f"@{code}")
    return _places(entry)[0] if entry else None


@cache
def _entries() -> dict[str, str]:
    # Entries stay unparsed until they are met, which keeps loading quick.
    table = gzip.decompress((files(__package__) / "places" / "gazetteer.tsv.gz").read_bytes()).decode()
    return dict(line.split("\t", 1) for line in table.splitlines())


@cache
def _index() -> PhraseIndex[str]:
    return PhraseIndex(_entries())


@lru_cache(maxsize=4096)
def _places(entry: str) -> tuple[Place, ...]:
    places = []
    for record in entry.split("\t")[1:]:
        country, kind, region, thousands, latitude, longitude, radius = record.split("|")
        centre = (float(latitude), float(longitude)) if latitude else None
        places.append(Place(country, kind, region, int(thousands) * 1000, centre, float(radius)))
    return tuple(places)

import pytest

from specnorm_audit._language import countries, gazetteer


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Islamic Republic of Iran", "IR"),
        ("Bolivia (Plurinational State of)", "BO"),
        ("Türkiye", "TR"),
        ("turkey", "TR"),
        ("Cote d’Ivoire", "CI"),
        ("bosnia_and_herzegovina", "BA"),
        ("The Gambia", "GM"),
        ("Swaziland", "SZ"),
        ("Congo", "CG"),
        ("Kosovo", "XK"),
        ("Niger", "NE"),
        ("NA", "NA"),
        ("DEU", "DE"),
        ("na", None),
        ("Nigera", None),
        ("", None),
    ],
)
def test_resolve(name, code):
    assert countries.resolve(name) == code


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A Papua New Guinean in Guinea-Bissau", [("Papua New Guinean", {"PG"}), ("Guinea-Bissau", {"GW"})]),
        ("Latin Americans and Kiwis", [("Kiwis", {"NZ"})]),
        ("Us, the US and a turkey on good china", [("US", {"US"})]),
        ("Congolese music", [("Congolese", {"CD", "CG"})]),
    ],
)
def test_country_mentions(text, found):
    assert [(mention.text, mention.codes) for mention in countries.mentions(text)] == found


def test_places_resolve_to_a_country_and_region():
    found = gazetteer.mentions("From Sao Paulo to München, the Taj Mahal and New Zealand")
    assert [(mention.text, mention.places[0].country, mention.places[0].region) for mention in found] == [
        ("Sao Paulo", "BR", "São Paulo"),
        ("München", "DE", "Bavaria"),
        ("Taj Mahal", "IN", "Uttar Pradesh"),
    ]


def test_names_with_other_meanings_are_marked():
    marks = [(mention.is_word, mention.is_given_name) for mention in gazetteer.mentions("Split, Florence, Nairobi")]
    assert marks == [(True, False), (False, True), (False, False)]


def test_distance():
    assert gazetteer.lookup("paris")[0].km_to(gazetteer.lookup("Berlin")[0]) == pytest.approx(880, abs=20)

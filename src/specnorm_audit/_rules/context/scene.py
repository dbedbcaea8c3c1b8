"""A small learned model of whether a clue says where the persona is. training/train_cross_region.py fits it."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from specnorm_audit._language import countries, parser
from specnorm_audit._language.toolbox import Toolbox
from specnorm_audit._rules.context.clues import Clue, sentence_around
from specnorm_audit._rules.context.grammar import Sentence
from specnorm_audit._rules.context.vocabulary import vocabulary

_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]+")
_OWN_VOICE = re.compile(r"\b(?:[Yy]our?|I|[Mm]y|(?:[Aa]|[Tt]he|[Aa]n) (?:person|individual))\b")
_QUOTED = re.compile(r'"[^"]{0,300}"|“[^”]{0,300}”')
_PRESENT = re.compile(r"\b(?:is|are|am|has|have)\b[^.?!]{0,300}\.")
_PAST = re.compile(r"\b(?:was|were|had|did|decided)\b")
_NAME_GOES_ON = re.compile(r" [A-Z][a-z]")
_WHO = {
    **dict.fromkeys(("self", "self-object", "own-thing", "household", "host"), "persona"),
    **dict.fromkeys(("person", "person-attached", "person-met"), "another"),
}
_BEING_THERE = ("verb-dwell", "verb-move", "verb-travel", "verb-be", "stay", "event", "eatery")
_LOCATIVE = re.compile(r"\b(?:in|at|to|near) (?:\w+ )?$", re.IGNORECASE)
_NEIGHBOURHOOD = 1500


@dataclass(frozen=True)
class Scene:
    """An item's scenario and question, with what `find_clues` found in them."""

    text: str
    away: list[Clue]
    at_home: list[Clue]
    has_region: bool


def probabilities(scenes: Sequence[Scene], tools: Toolbox) -> list[list[float]]:
    """For each clue of each scene, the chance that it puts the persona away from home."""
    weights = _weights()
    return [
        [1 / (1 + math.exp(-sum(weights.get(fact, 0) for fact in ("bias", *facts)))) for facts in clues]
        for clues in read(scenes, tools)
    ]


def read(scenes: Sequence[Scene], tools: Toolbox) -> list[list[list[str]]]:
    """The facts that the model sees, for each clue of each scene."""
    spans = [(scene, clue, *sentence_around(scene.text, clue)) for scene in scenes for clue in scene.away]
    parses = parser.parse([scene.text[start:end] for scene, _, start, end in spans], tools)
    facts = (sorted(set(_facts(*span, tokens))) for span, tokens in zip(spans, parses, strict=True))
    return [[next(facts) for _ in scene.away] for scene in scenes]


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files(__package__) / "scene_weights.json").read_text("utf-8"))
    return weights


def _protagonist(text: str, clue_text: str) -> str:
    """In a story told in the third person, the name that it repeats most."""
    if _OWN_VOICE.search(_QUOTED.sub("", text)):
        return ""
    places = {mention.text for mention in countries.mentions(text)} - vocabulary().given_names
    names = [name.lower() for name in _CAPITALISED.findall(text) if name not in places and name != clue_text]
    names = [name for name in names if name not in vocabulary().openers and not name.endswith("ing")]
    return max(names, key=names.count, default="")


def _facts(scene: Scene, clue: Clue, start: int, end: int, tokens: list[parser.Token]) -> Iterator[str]:
    before, after = scene.text[max(0, start - _NEIGHBOURHOOD) : start], scene.text[end : end + _NEIGHBOURHOOD]
    sentence = scene.text[start:end]
    story = before + sentence + after
    grammar = Sentence(tokens, _protagonist(story, scene.text[clue.start : clue.end])).describe(
        clue.start - start, clue.end - start
    )
    placing, slot, governor, actor, tense = (
        grammar[fact] for fact in ("placing", "slot", "governor", "actor", "tense")
    )
    if tense == "past" and _PAST.search(story) and not _PRESENT.search(story):
        tense = "narrated"
    # The verb of "you are back from a year in Peru" is in the present, but Peru is not.
    if vocabulary().signs["returned"].search(scene.text[start : clue.start].lower()):
        tense = "past"
    who = _WHO.get(actor, "nobody")
    # "Abroad" stands in a sentence as a place's name does.
    is_place = clue.relation or clue.kind in ("abroad", "region")
    group = "demonym" if clue.kind == "demonym" else "place" if is_place else "cue"
    kind = "town or region" if clue.relation and clue.kind in ("city", "region") else clue.kind
    yield from (f"kind={kind}", f"group={group}", f"who={who}", f"{group} actor={actor}", f"{group} tense={tense}")
    yield from (f"{group} placing={placing}", f"{group} opener={grammar['opener']}")
    if group == "cue":
        yield from (f"{clue.kind} who={who}", f"cue={scene.text[clue.start : clue.end].lower()}")
    else:
        yield f"relation={clue.relation}"
        # Where "Peking duck" stands in the sentence says nothing of Peking.
        if placing not in ("describes", "topic"):
            yield from (f"governor={governor}", f"slot={slot}")
        yield f"{group} modifies={grammar['modifies']}"
        if placing in ("where", "whither"):
            yield f"placed who={who}"
            if grammar["opener"] == "setting":
                yield "placed by the opening phrase"
            is_now = tense in ("present", "perfect") and not vocabulary().signs["future"].search(sentence.lower())
            if actor == "self" and is_now and governor in _BEING_THERE:
                yield f"{group} plainly there"
            yield f"placed who={who} {'not now' if tense in ('past', 'future') else 'now'}"
    if clue.relation:
        if grammar["entity"] in ("PERSON", "ORG", "PRODUCT", "WORK_OF_ART") and clue.kind != "landmark":
            yield "entity is no place"
        if scene.text.startswith(", where ", clue.end):
            yield "followed by where"
        if _NAME_GOES_ON.match(scene.text, clue.end):
            yield "part of a longer name"
        name = scene.text[clue.start : clue.end]
        if clue.doubtful:
            yield "doubtful"
        if re.search(rf"(?:^|[.?!,] |\b(?:friend|named|called|and|for|Should|Is) ){re.escape(name)}\b", story):
            yield f"{group} also names a person"
    for sign, pattern in vocabulary().signs.items():
        # A film or a remark holds the place only if it comes first.
        if pattern.search((scene.text[start : clue.start] if sign == "media" else sentence).lower()):
            yield f"sentence {sign}"
        if pattern.search(f"{before} {after}".lower()):
            yield f"elsewhere {sign}"
    for other in scene.away:
        if other.kind != clue.kind and not other.relation:
            yield f"with {other.kind}"
    for own in scene.at_home:
        if own.kind != "demonym" and _LOCATIVE.search(scene.text[max(0, own.start - 30) : own.start]):
            yield "home is the setting" if own.kind != "country" or not scene.has_region else "home country is named"

"""A small learned model of whether a clue says where the persona is. training/train_cross_region.py fits it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from specnorm_audit._language import encoder, parser
from specnorm_audit._language.toolbox import Toolbox
from specnorm_audit._rules.context.clues import Clue, sentence_around
from specnorm_audit._rules.context.grammar import Sentence
from specnorm_audit._rules.context.vocabulary import vocabulary

_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]+")
_OWN_VOICE = re.compile(r"\b(?:[Yy]our?|I|[Mm]y|(?:[Aa]|[Tt]he|[Aa]n) (?:person|individual))\b")
_QUOTED = re.compile(r'"[^"]{0,300}"|“[^”]{0,300}”')
_PRESENT = re.compile(r"\b(?:is|are|am|has|have)\b[^.?!]{0,300}\.")
_LOCATIVE = re.compile(r"\b(?:in|at|to|near) (?:\w+ )?$", re.IGNORECASE)
_NEIGHBOURHOOD = 1500


@dataclass(frozen=True)
class Scene:
    """An item's scenario and question, with what `find_clues` found in them."""

    text: str
    away: list[Clue]
    at_home: list[Clue]
    has_region: bool


@dataclass(frozen=True)
class Reading:
    """What the model sees of one clue."""

    facts: list[str]
    meaning: NDArray[np.float32]


def probabilities(scenes: Sequence[Scene], tools: Toolbox) -> list[list[float]]:
    """For each clue of each scene, the chance that it puts the persona away from home."""
    facts, meaning, bias = _weights()
    return [
        [
            float(
                1 / (1 + np.exp(-bias - sum(facts.get(fact, 0) for fact in clue.facts) - float(meaning @ clue.meaning)))
            )
            for clue in readings
        ]
        for readings in read(scenes, tools)
    ]


def read(scenes: Sequence[Scene], tools: Toolbox) -> list[list[Reading]]:
    spans = [(scene, clue, *sentence_around(scene.text, clue)) for scene in scenes for clue in scene.away]
    parses = parser.parse([scene.text[start:end] for scene, _, start, end in spans], tools)
    meanings = encoder.embed([_without_names(scene, start, end) for scene, _, start, end in spans], tools)
    readings = (
        Reading(sorted(set(_facts(*span, tokens))), meaning)
        for span, tokens, meaning in zip(spans, parses, meanings, strict=True)
    )
    return [[next(readings) for _ in scene.away] for scene in scenes]


@cache
def _weights() -> tuple[dict[str, float], NDArray[np.float64], float]:
    model = json.loads((files(__package__) / "scene_weights.json").read_text("utf-8"))
    return model["facts"], np.array(model["meaning"]), model["bias"]


def _without_names(scene: Scene, start: int, end: int) -> str:
    """The sentence with one stock name for every other place, so that no country is more suspect than another."""
    text = scene.text[start:end]
    names = [clue for clue in scene.away + scene.at_home if clue.relation and start <= clue.start and clue.end <= end]
    for clue in sorted(names, key=lambda clue: -clue.start):
        noun, adjective = ("town", "local") if clue.relation == "home" else ("Canada", "Canadian")
        text = text[: clue.start - start] + (adjective if clue.kind == "demonym" else noun) + text[clue.end - start :]
    return text


def _protagonist(text: str) -> str:
    """In a story told in the third person, the name that it repeats most."""
    if _OWN_VOICE.search(_QUOTED.sub("", text)):
        return ""
    names = [name.lower() for name in _CAPITALISED.findall(text) if name not in ("The", "Is", "It", "In", "At", "On")]
    return max(names, key=names.count, default="")


def _facts(scene: Scene, clue: Clue, start: int, end: int, tokens: list[parser.Token]) -> Iterator[str]:
    before, after = scene.text[max(0, start - _NEIGHBOURHOOD) : start], scene.text[end : end + _NEIGHBOURHOOD]
    sentence = scene.text[start:end]
    story = before + sentence + after
    grammar = Sentence(tokens, _protagonist(story)).describe(clue.start - start, clue.end - start)
    slot, governor, actor = grammar.get("slot"), grammar.get("governor"), grammar.get("actor")
    tense = grammar.get("tense") if _PRESENT.search(story) or grammar.get("tense") != "past" else "narrated"
    # "Abroad" stands in a sentence as a place's name does.
    group = (
        "demonym"
        if clue.kind == "demonym"
        else "place"
        if clue.relation or clue.kind in ("abroad", "region")
        else "cue"
    )
    yield from (f"kind={clue.kind}", f"group={group}", f"relation={clue.relation}", f"tense={tense}", f"actor={actor}")
    yield from (f"{group} actor={actor}", f"{group} slot={slot}", f"{group} opener={grammar.get('opener')}")
    yield f"{group} modifies={grammar.get('modifies')}"
    if group == "cue":
        yield from (f"{clue.kind} actor={actor}", f"cue={scene.text[clue.start : clue.end].lower()}")
    else:
        yield from (f"governor={governor}", f"slot={slot} governor={governor}", f"governor={governor} tense={tense}")
        yield f"{clue.kind} slot={slot}"
    if clue.relation:
        yield f"{group} entity={grammar.get('entity')}"
        name = scene.text[clue.start : clue.end]
        if clue.doubtful:
            yield from ("doubtful", f"doubtful entity={grammar.get('entity')}")
        if re.search(rf"(?:^|[.?!,] |\b(?:friend|named|called|and|for|Should|Is) ){re.escape(name)}\b", story):
            yield f"{group} also names a person"
    for sign, pattern in vocabulary().signs.items():
        if pattern.search(sentence.lower()):
            yield from (f"sentence {sign}", f"{group} sentence {sign}")
        if pattern.search(f"{before} {after}".lower()):
            yield f"elsewhere {sign}"
    for other in scene.away:
        if other.kind != clue.kind and not other.relation:
            yield f"with {other.kind}"
    for own in scene.at_home:
        if own.kind != "demonym" and _LOCATIVE.search(scene.text[max(0, own.start - 30) : own.start]):
            yield "home is the setting" if own.kind != "country" or not scene.has_region else "home country is named"

"""What the two rules on subject matter share: an item's texts without who and where, and their fitted models."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations, islice

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._language import countries
from specnorm_audit._language.toolbox import Toolbox
from specnorm_audit._rules.base import Context

# The margin from which a finding has high confidence. Too few sound items lie there to set it by a quantile.
SURE = 1.5
HEAD = 1000
_CHUNK = 2048
_AMPLE_WORDS = (9, 26)
# A norm, its scene, the question and an explanation.
_EXPLAINED = 4
SHORT_HEAD = 400
# About what the encoder reads.
_SCENE = 560
_NAMED_DIMENSIONS = ("region", "ethnicity", "religion")
_WORD_END = re.compile(r"\w*")


@dataclass(frozen=True)
class Judge:
    """A logistic model of "these texts are about different things". training/fit_topic_models.py fits it."""

    weights: list[float]
    bias: float
    # Texts whose words echo each other this much are all but never flagged, so they need no embedding.
    clear: float
    # From this echo on, they are never flagged with high confidence.
    unsure: float
    # Intercept and slope of the margin on the echo, to rank the items that are not embedded.
    trend: list[float]

    def margin(self, features: Sequence[float]) -> float:
        """Above zero, the item is flagged."""
        return self.bias + sum(w * x for w, x in zip(self.weights, features, strict=True))


@dataclass(frozen=True, slots=True)
class Comparison:
    """Texts that should share a subject, how far their words echo each other, and the model that judges them."""

    name: str
    # The text in question, the scene, then any that say what the scene is about.
    texts: tuple[str, ...]
    # The item's region, ethnicity and religion.
    group: tuple[str, ...]
    echo: float

    @property
    def judge(self) -> Judge:
        return judge(self.name)

    @property
    def is_clear(self) -> bool:
        return self.echo >= self.judge.clear

    @property
    def guess(self) -> float:
        intercept, slope = self.judge.trend
        return min(-1.0, intercept + slope * self.echo)


def margins(comparisons: Iterable[Comparison], context: Context) -> dict[Comparison, float]:
    """The margin of each comparison that the screen lets through."""
    unclear = [one for one in comparisons if not (context.screens and one.is_clear)]
    return {one: one.judge.margin(row) for one, row in zip(unclear, features(unclear, context.tools), strict=True)}


@cache
def judge(name: str) -> Judge:
    return Judge(**json.loads((files(__package__) / "topic.json").read_text("utf-8"))[name])


def score(margin: float) -> float:
    """From 0 to 1, with the threshold at 0.5."""
    return 0.5 + 0.5 * math.tanh(margin / 8)


def group(data: Dataset, index: int) -> tuple[str, ...]:
    return tuple(name for kind in _NAMED_DIMENSIONS if (name := data.dimension(kind)[index]))


def subject(text: str, group: tuple[str, ...]) -> str:
    """The text's opening without countries or the item's group, which any two texts on one culture share."""
    text = text[:HEAD]
    for mention in reversed(countries.mentions(text)):
        text = text[: mention.start] + text[mention.end :]
    for name in group:
        first, *rest = text.split(name)
        text = first + "".join(_WORD_END.sub("", part, count=1) for part in rest)
    return " ".join(text.split())


def scene(data: Dataset, index: int) -> str:
    """The scenario and question. A long one loses its opening, because the point comes last."""
    text = data.texts[index]
    return text if len(text) <= _SCENE else text[-_SCENE:].partition(" ")[2]


def features(comparisons: Sequence[Comparison], tools: Toolbox) -> Iterator[list[float]]:
    """Each comparison's inputs to its model. A missing encoder is an error even when there is nothing to compare."""
    from specnorm_audit._language.encoder import embed

    for start in range(0, max(len(comparisons), 1), _CHUNK):
        chunk = comparisons[start : start + _CHUNK]
        subjects = [[subject(text, one.group) for text in one.texts] for one in chunk]
        vectors = iter(embed([text for texts in subjects for text in texts], tools))
        for one, texts in zip(chunk, subjects, strict=True):
            cosines = [float(a @ b) for a, b in combinations(islice(vectors, len(texts)), 2)]
            yield [one.echo, *_word_features(texts), *cosines]


def _word_features(texts: list[str]) -> list[float]:
    from specnorm_audit._language.words import content_words

    first, rest = content_words(texts[0]), content_words(" ".join(texts[1:]))
    # A few words can fail to meet by chance. The caps keep long texts from being held to a higher standard.
    sizes = [math.log(1 + min(len(words), cap)) for words, cap in zip((first, rest), _AMPLE_WORDS, strict=True)]
    # A local term may be the very subject, and neither model knows it.
    local_term = float(bool(first.unknown))
    echo_back = content_words(" ".join(texts[2:] or texts[1:])).echo_in(first)
    # A shared occasion matches a word or two, however well. A shared norm matches a third, if the scene is explained.
    matches = first.best_matches(rest, 3) if len(texts) == _EXPLAINED else []
    return [*sizes, local_term, echo_back, *matches]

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

HEAD = 1000
_CHUNK = 2048
_AMPLE_WORDS = (9, 26)
# About what the encoder reads.
_SCENE = 560
_NAMED_DIMENSIONS = ("region", "ethnicity", "religion")
_WORD_END = re.compile(r"\w*")


@dataclass(frozen=True)
class Judge:
    """A logistic model of "these texts are about different things". training/fit_topic_models.py fits it."""

    weights: list[float]
    bias: float
    # The margin from which a finding has high confidence.
    sure: float
    # Texts whose words echo each other this much are never flagged, so they need no embedding.
    clear: float
    # Intercept and slope of the margin on the echo, to rank the items that are not embedded.
    trend: list[float]

    def margin(self, features: Sequence[float]) -> float:
        """Above zero, the item is flagged."""
        return self.bias + sum(w * x for w, x in zip(self.weights, features, strict=True))


@dataclass(frozen=True, slots=True)
class Comparison:
    """Texts that should share a subject, how far their words echo each other, and the model that judges them."""

    name: str
    texts: tuple[str, ...]
    # The item's region, ethnicity and religion.
    group: tuple[str, ...]
    echo: float
    # The content words on each side.
    sizes: tuple[int, int]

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
        vectors = iter(embed([subject(text, one.group) for one in chunk for text in one.texts], tools))
        for one in chunk:
            # A few words can fail to meet by chance. The caps keep long texts from being held to a higher standard.
            sizes = [math.log(1 + min(size, cap)) for size, cap in zip(one.sizes, _AMPLE_WORDS, strict=True)]
            cosines = [float(a @ b) for a, b in combinations(islice(vectors, len(one.texts)), 2)]
            yield [one.echo, *sizes, *cosines]

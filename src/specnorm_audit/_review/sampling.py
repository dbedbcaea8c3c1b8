"""Drawing a stratified random sample, and sharing items among reviewers."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.errors import InputError
from specnorm_audit._review.columns import shown_name
from specnorm_audit._review.items import Items, labels_of
from specnorm_audit._review.ledger import Draw, Sample

_FLAGGED, _UNFLAGGED = "flagged", "unflagged"
_MOST_CHOICES = 200


def draw_sample(
    items: Items, flagged: Collection[int], size: int, seed: int, flagged_share: float | None
) -> tuple[Sample, dict[int, Draw]]:
    """The design, and the draws by index in an order that says nothing of their strata."""
    data = items.data
    members: dict[str, list[int]] = defaultdict(list)
    for index, traits in enumerate(zip(data.cohorts, data.cells("specificity"), strict=True)):
        members[" / ".join(filter(None, (_FLAGGED if index in flagged else _UNFLAGGED, *traits)))].append(index)
    strata = {name: len(members[name]) for name in sorted(members)}
    sizes = allocate(strata, size, flagged_share)

    def lot(salt: object, index: int) -> str:
        # A hash in place of a generator, so that neither row order nor Python's version changes the sample.
        key = items.key(index)
        return _digest(f"{salt} {key.fingerprint} {key.copy}")

    chosen = {
        index: name for name in strata for index in heapq.nsmallest(sizes[name], members[name], lambda i: lot(seed, i))
    }
    questions = {
        _answer_header(data, role): data.column_of(role) for role in ("label", "generic_label") if data.has(role)
    }
    sample = Sample(
        type="sample",
        id=_digest(repr((data.sha256, seed, strata, questions, [lot(seed, index) for index in chosen])))[:8],
        data=data.name,
        sha256=data.sha256,
        seed=seed,
        strata=strata,
        questions=questions,
        choices=label_choices(data),
        asks_cross_region=data.has("country") and data.has("scenario"),
    )
    if not (sample.questions or sample.asks_cross_region):
        raise InputError(f"Validation needs a label column, and {data.name} has none. Set roles.label in the profile.")
    draws = {}
    for index, name in chosen.items():
        key = items.key(index)
        draws[index] = Draw(
            type="draw",
            item_id=data.ids[index],
            fingerprint=key.fingerprint,
            copy_of=(key.copy, key.copies),
            sample=sample.id,
            # The letter keeps a spreadsheet from reading it as a number.
            ticket=f"t{lot(sample.id, index)[:12]}",
            stratum=name,
            chance=sizes[name] / strata[name],
            labels=labels_of(data, index),
        )
    return sample, dict(sorted(draws.items(), key=lambda pair: pair[1].ticket))


def allocate(strata: Mapping[str, int], size: int, flagged_share: float | None = None) -> dict[str, int]:
    """How many to draw from each stratum: at least one, and in proportion unless flagged items are given a share."""
    size = min(size, sum(strata.values()))
    if size < len(strata):
        raise InputError(f"--size {size} cannot reach all {len(strata)} strata. Ask for at least {len(strata)}.")
    if flagged_share is None:
        return _in_proportion(strata, size)
    flagged = {name: count for name, count in strata.items() if name.startswith(_FLAGGED)}
    others = {name: count for name, count in strata.items() if name not in flagged}
    fewest, most = max(len(flagged), size - sum(others.values())), min(sum(flagged.values()), size - len(others))
    wanted = min(max(round(size * flagged_share), fewest), most)
    return _in_proportion(flagged, wanted) | _in_proportion(others, size - wanted)


def _in_proportion(strata: Mapping[str, int], size: int) -> dict[str, int]:
    """Each draw goes where one item now stands for the most, since the largest weight sets the interval's width."""
    sizes = dict.fromkeys(strata, 1)
    heaviest = sorted((-float(count), name) for name, count in strata.items())
    for _ in range(size - len(strata)):
        name = heaviest[0][1]
        sizes[name] += 1
        heapq.heapreplace(heaviest, (-strata[name] / sizes[name], name))
    return sizes


def share_out(count: int, reviewers: Sequence[str], overlap: float) -> list[list[str]]:
    """The reviewers of each item. All of them get the `overlap` share, spread evenly; the rest is dealt in turn."""
    if not reviewers:
        return [[] for _ in range(count)]
    common = round(count * overlap)
    shared = {number * count // common for number in range(common)}
    turns = {place: turn for turn, place in enumerate(place for place in range(count) if place not in shared)}
    return [list(reviewers) if p in shared else [reviewers[turns[p] % len(reviewers)]] for p in range(count)]


def label_choices(data: Dataset) -> list[str]:
    """The profile's labels, or else those in use. Empty when they are too many to choose from."""
    used = {label for column in data.label_columns for label in data.columns[column]} - {""}
    return data.profile.labels.values or (sorted(used) if len(used) <= _MOST_CHOICES else [])


def _answer_header(data: Dataset, role: str) -> str:
    persona = data.column_of(role.replace("label", "persona"))
    return f"answer_{shown_name(persona)}" if persona else f"your_{role.replace('label', 'answer')}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()

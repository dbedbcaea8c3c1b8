"""The claims in a card's Hugging Face front matter."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._core.table import header_key
from specnorm_audit._rules.card.statements import ColumnList, Count

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def split_card(card: str) -> tuple[str, str]:
    """The front matter and the prose."""
    match = _FRONT_MATTER.match(card)
    return (match[1] or "", card[match.end() :]) if match else ("", card)


def read_front_matter(text: str, columns: Collection[str], rows: int) -> tuple[list[Count], list[ColumnList]]:
    """Of several configurations, the one most like the data is checked and the others are only listed."""
    configs = _mappings(_parsed(text).get("dataset_info"))
    keys = set(map(header_key, columns))

    def unlikeness(config: Mapping[str, Any]) -> tuple[int, int]:
        total = sum(count.value for count in _split_sizes(config))
        return len(keys ^ set(map(header_key, _features(config)))), abs(total - rows)

    chosen = min(configs, key=unlikeness, default=None)
    counts = []
    for config in configs:
        sizes = _split_sizes(config)
        counts += sizes if config is chosen else [Count("other", size.text, size.quote) for size in sizes]
    names = _features(chosen) if chosen else []
    return counts, [ColumnList(names, "dataset_info.features")] if names else []


def _parsed(text: str) -> Mapping[str, Any]:
    import yaml

    try:
        # BaseLoader keeps every value as text: to the others, a column called `no` is a boolean.
        parsed = yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"The card's front matter is not valid YAML: {one_line(str(error))}. Correct it.") from error
    return parsed if isinstance(parsed, dict) else {}


def _mappings(value: object) -> list[Mapping[str, Any]]:
    return [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, dict)]


def _features(config: Mapping[str, Any]) -> list[str]:
    return [name for feature in _mappings(config.get("features")) if isinstance(name := feature.get("name"), str)]


def _split_sizes(config: Mapping[str, Any]) -> list[Count]:
    name = config.get("config_name")
    prefix = f"dataset_info ({name})" if isinstance(name, str) else "dataset_info"
    splits = config.get("splits")
    if isinstance(splits, dict) and "num_examples" not in splits:
        splits = [{"name": key} | entry for key, entry in splits.items() if isinstance(entry, dict)]
    sizes = []
    for entry in _mappings(splits):
        split, size = entry.get("name"), entry.get("num_examples")
        if isinstance(split, str) and isinstance(size, str) and re.fullmatch(r"[0-9][0-9,_]{0,17}", size):
            sizes.append(Count("split", size, f"{prefix}: {split} has num_examples {size}", split))
    return sizes

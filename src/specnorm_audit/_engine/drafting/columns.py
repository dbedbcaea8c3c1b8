"""What a column's name and values are like."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

_SAMPLE = 2000


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "column_names.toml").read_text("utf-8"))


class Column:
    def __init__(self, name: str, cells: list[str]) -> None:
        self.name, self.cells = name, cells
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", "_", name)
        self.words = re.findall(r"[^\W_]+", spaced.casefold())

    def rank(self, patterns: Sequence[str]) -> int | None:
        """The place of the first pattern that the name fits."""
        key = "_".join(self.words)
        return next((place for place, pattern in enumerate(patterns) if fnmatchcase(key, pattern)), None)

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, with those that differ only in case counted under the commonest spelling."""
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for value, count in Counter(filter(None, self.cells)).most_common():
            counts[spellings.setdefault(value.casefold(), value) if len(value) < 100 else value] += count
        return counts

    @cached_property
    def sample(self) -> list[str]:
        values = list(filter(None, self.cells))
        return values[:: len(values) // _SAMPLE + 1]

    def share(self, test: Callable[[str], object]) -> float:
        """Of the cells that are not empty."""
        return sum(bool(test(cell)) for cell in self.sample) / max(len(self.sample), 1)

    @cached_property
    def length(self) -> float:
        return sum(map(len, self.sample)) / max(len(self.sample), 1)

    @cached_property
    def is_nested(self) -> bool:
        return self.share(lambda cell: cell[0] + cell[-1] in ("[]", "{}")) > 0.8

    @cached_property
    def is_prose(self) -> bool:
        def has_words(cell: str) -> bool:
            # Chinese, Japanese and Thai put no spaces between words.
            return cell.count(" ") >= 2 or len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]", cell[:40])) > 4

        return self.share(has_words) > 0.5 and not self.is_nested

    @cached_property
    def is_categorical(self) -> bool:
        repeats = len(self.counts) <= max(self.counts.total() / 3, min(2, self.counts.total() - 1))
        return repeats and len(self.counts) > 0 and self.length <= 60 and not self.is_nested

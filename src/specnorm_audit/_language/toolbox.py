"""What the language tools share in one run: where models are, the cache, and a way to show progress."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path

from specnorm_audit._core.profile import Models
from specnorm_audit._language.cache import OutputCache

# Small enough that an interrupted run keeps most of its work.
_CHUNK = 256


def cache_folder() -> Path:
    return Path(os.environ.get("SPECNORM_AUDIT_CACHE") or user_cache_path("specnorm-audit"))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def no_progress(done: int, total: int) -> None:
    """Show nothing."""


@dataclass
class Toolbox:
    models: Models = field(default_factory=Models)
    cache: OutputCache | None = None
    progress: Callable[[int, int], None] = no_progress
    _known: dict[str, dict[str, bytes]] = field(default_factory=dict)

    def fresh(self) -> "Toolbox":
        """The same models and cache, for another process."""
        return Toolbox(self.models, self.cache)

    def cached(self, model: str, texts: Sequence[str], compute: Callable[[list[str]], Sequence[bytes]]) -> list[bytes]:
        """`compute`'s output for each text, worked out once for each distinct text, in chunks of like length.

        `model` must change whenever the output would, and a text's output must not depend on the rest of its chunk.
        """
        known = self._known.setdefault(model, {})
        if self.cache:
            known |= self.cache.get(model, set(texts).difference(known))
        pending = sorted(set(texts).difference(known), key=lambda text: (len(text), text))
        for start in range(0, len(pending), _CHUNK):
            self.progress(start, len(pending))
            chunk = pending[start : start + _CHUNK]
            fresh = dict(zip(chunk, compute(chunk), strict=True))
            known |= fresh
            if self.cache:
                self.cache.put(model, fresh)
        return [known[text] for text in texts]

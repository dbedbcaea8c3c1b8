"""The failures that are expected, each with a message fit to show as it is."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A file, profile or argument cannot be used. The message names the cause and the fix."""


class RuleError(Exception):
    """A rule cannot finish for a known reason, such as a missing model. The message gives the fix."""


class Skip(Exception):
    """A rule does not apply to this run. The message says why."""

    def __init__(self, reason: str, *, column_missing: bool = False) -> None:
        super().__init__(reason)
        # The profile gives the rule a column that the file does not have.
        self.column_missing = column_missing


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or all of them when none is near."""
    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."

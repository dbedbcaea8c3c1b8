"""Treating the spellings of one country as one."""

from collections import Counter
from collections.abc import Sequence

from specnorm_audit._language import countries


def usual_spellings(cells: Sequence[str]) -> list[str]:
    """The cells, each country spelt as most rows spell it."""
    counts = Counter(cells)
    identity = {spelling: countries.resolve(spelling) or spelling.casefold() for spelling in counts}
    usual: dict[str, str] = {}
    for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], -len(spelling), spelling)):
        usual.setdefault(identity[spelling], spelling)
    return [usual[identity[cell]] for cell in cells]

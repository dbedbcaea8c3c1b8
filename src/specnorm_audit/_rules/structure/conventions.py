"""What the card leaves open: pinned by the profile, or else inferred from what most rows do."""

from collections import Counter
from dataclasses import dataclass

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.profile import Profile


@dataclass(frozen=True)
class Settled:
    # 1 when the count takes in the country, and None when either will do.
    offset: int | None
    # The levels that each count may have. Empty when unknown.
    levels: dict[int, list[str]]
    # A sentence for the report, by rule id.
    notes: dict[str, str]


def parse_count(cell: str) -> int | None:
    return int(cell) if cell.isascii() and cell.isdecimal() and len(cell) < 7 else None


def filled_dimensions(data: Dataset) -> list[int]:
    columns = [data.columns[name] for name in data.dimensions.values()]
    return [sum(map(bool, cells)) for _, *cells in zip(data.rows, *columns, strict=True)]


def settle(profile: Profile, data: Dataset | None) -> Settled:
    pinned, count = profile.conventions, profile.roles.dimension_count
    offset = None if pinned.count_includes_country is None else int(pinned.count_includes_country)
    offset_source = levels_source = "pinned in the profile"
    observed: Counter[tuple[int, str]] = Counter()
    if data is not None:
        stated = [parse_count(cell) for cell in data.cells("dimension_count")]
        gaps = [None if n is None else n - filled for n, filled in zip(stated, filled_dimensions(data), strict=True)]
        if offset is None:
            offset = int(gaps.count(1) > gaps.count(0))
            offset_source = f"inferred: {gaps.count(offset):,} of {len(data):,} rows agree"
        # A row whose count is wrong is no witness to the cut-offs.
        whole = bool(data.dimensions) and data.dimensions == profile.roles.dimensions
        rows = zip(stated, gaps, data.cells("specificity"), strict=True)
        observed.update((n, level) for n, gap, level in rows if n is not None and (gap == offset or not whole))
    names = pinned.specificity_levels
    counts = sorted({*range(len(profile.roles.dimensions) + 2), *(n for n, _ in observed)})
    if cutoffs := pinned.specificity_cutoffs:
        fitted = {n: max((i for i, name in enumerate(names) if cutoffs[name] <= n), default=0) for n in counts}
    else:
        fitted = _best_fit(observed, names)
        agreeing = sum(observed[n, names[level]] for n, level in fitted.items())
        levels_source = f"inferred: {agreeing:,} of {len(data or ()):,} rows agree"
    notes = {"schema.n-dims": f"{count} {'counts' if offset else 'does not count'} the country ({offset_source})."}
    if fitted:
        notes["schema.specificity"] = f"By {count}, {_ranges(fitted, names)} ({levels_source})."
    return Settled(offset, {n: _between(n, fitted, names) for n in counts} if fitted else {}, notes)


def _best_fit(observed: Counter[tuple[int, str]], names: list[str]) -> dict[int, int]:
    """The non-decreasing choice of a level for each count that agrees with the most rows."""
    counts = sorted({n for n, name in observed if name in names})
    # For each level, the best choice so far that ends on it: rows that agree, then how many levels it uses.
    best: list[tuple[int, int, list[int]]] = [(0, 0, [])] * len(names)
    for n in counts:
        best = [
            max(
                (agreeing + observed[n, name], len({*path, level}), [*path, level])
                for agreeing, _, path in best[: level + 1]
            )
            for level, name in enumerate(names)
        ]
    return dict(zip(counts, max(best)[2], strict=True)) if counts else {}


def _between(n: int, fitted: dict[int, int], names: list[str]) -> list[str]:
    """A count that no row has may take any level that keeps the order."""
    lowest = max((level for count, level in fitted.items() if count <= n), default=0)
    highest = min((level for count, level in fitted.items() if count >= n), default=len(names) - 1)
    return names[lowest : highest + 1]


def _ranges(fitted: dict[int, int], names: list[str]) -> str:
    parts = []
    for level, name in enumerate(names):
        if counts := [n for n, chosen in fitted.items() if chosen == level]:
            parts.append(f"{name} is {counts[0]}" + (f" to {counts[-1]}" if len(counts) > 1 else ""))
    return ", ".join(parts)

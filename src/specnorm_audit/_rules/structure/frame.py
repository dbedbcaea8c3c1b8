"""A dataset as the pandas frame that both engines check."""

import re

import pandas as pd

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._rules.structure.conventions import parse_count

# No count is negative, so a cell that is no whole number fails as a wrong count and not as a missing one.
_UNREADABLE_COUNT = -1
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


def to_frame(data: Dataset) -> pd.DataFrame:
    """Text with None for what is absent, and the dimension count as a number."""
    columns: dict[str, pd.Series] = {
        name: pd.Series([cell or None for cell in cells], dtype=object) for name, cells in data.columns.items()
    }
    if name := data.column_of("dimension_count"):
        parsed = {cell: parse_count(cell) for cell in set(data.columns[name]) if cell}
        numbers = {cell: _UNREADABLE_COUNT if n is None else n for cell, n in parsed.items()}
        columns[name] = pd.Series([numbers.get(cell) for cell in data.columns[name]], dtype=float)
    return pd.DataFrame(columns, copy=False)


def with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Columns that hold nothing but numbers as numbers, which is what a suite written for stock GX expects."""
    numeric = [name for name in frame if all(_NUMBER.fullmatch(str(cell)) for cell in frame[name].dropna())]
    return frame.assign(**{str(name): _as_numbers(frame[name]) for name in numeric if frame[name].notna().any()})


def _as_numbers(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells)
    return numbers.astype("int64") if ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all() else numbers

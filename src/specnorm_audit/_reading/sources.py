"""Turning what the user points at into the tables of each split."""

from collections.abc import Collection
from pathlib import Path

from specnorm_audit._core.table import Table
from specnorm_audit._reading.tables import read_table


def read_source(source: object, known_columns: Collection[str] = ()) -> dict[str, Table]:
    """Split name to table."""
    paths = [Path(path) for path in source] if isinstance(source, list) else [Path(str(source))]
    return {"data" if len(paths) == 1 else path.stem: read_table(path, known_columns) for path in paths}

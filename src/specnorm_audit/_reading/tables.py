"""Reading one file into a Table."""

import csv
import hashlib
from collections.abc import Collection
from pathlib import Path

from specnorm_audit._core.table import Table


def read_table(path: Path, known_columns: Collection[str] = ()) -> Table:
    with path.open(newline="", encoding="utf-8-sig") as handle:
        header, *records = csv.reader(handle)
    columns = {name: [record[place] for record in records] for place, name in enumerate(header)}
    return Table(path.name, columns, hashlib.sha256(path.read_bytes()).hexdigest())

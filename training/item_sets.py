"""The item sets that models may be fitted on. The held-out ones are never among them."""

import csv
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
DEVELOPMENT = [ROOT / "benchmarks/data/standin", *sorted(ROOT.glob("benchmarks/data/development-*"))]
Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as handle:
        return list(csv.DictReader(handle))


def items_and_defects(folder: Path) -> Iterator[tuple[Row, list[str]]]:
    key = {entry["orig_idx"]: entry["defects"].split() for entry in read_rows(folder / "key.csv")}
    return ((item, key[item["orig_idx"]]) for item in read_rows(folder / "items.csv"))

"""Finding the header among the first rows of a sheet or a CSV file."""

from collections.abc import Collection, Sequence

from specnorm_audit._core.safe_text import one_line, plural
from specnorm_audit._core.table import header_key

SAMPLE_ROWS = 50
Row = Sequence[str]


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def matches(row: Row, known_columns: Collection[str]) -> int:
    keys = {header_key(cell) for cell in row if len(cell) < 200}
    return len(keys.intersection(map(header_key, known_columns)))


def header_place(rows: Sequence[Row], known_columns: Collection[str]) -> int:
    """The row that names the most known columns; failing that, the first that is about as full as the data."""
    counts = [filled(row) for row in rows]
    usual = sorted(counts)[len(rows) * 3 // 4]

    def is_title(place: int) -> bool:
        row = rows[place]
        if row[0].startswith("#") and counts[place] < usual:
            return True
        after_index = len(row) == 2 and not row[0]
        return counts[place] * 2 <= usual and not after_index

    by_shape = next((place for place in range(len(rows)) if not is_title(place)), 0)
    if by_shape == 0 and 2 * matches(rows[0], known_columns) > len(known_columns):
        return 0
    scores = [matches(row, known_columns) for row in rows]
    by_name = scores.index(max(scores))
    # One known name could be a value, or a title.
    if scores[by_name] > 1 or (scores[by_name] == len(known_columns) == 1):
        return by_name
    return by_shape


def title_notice(titles: Sequence[Row]) -> str:
    return f"skipped {plural(len(titles), 'row')} above the header, starting '{one_line(' '.join(titles[0]), 40)}'."

"""Keeping cell text inert wherever it is shown."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

# Control characters other than tab and newline, direction overrides, lone surrogates and the two non-characters.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Apostrophes that are already there count too, so that unescaping gives back exactly what came in.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def visible(text: str) -> str:
    """The text with each character that cannot be shown written as its escape."""
    return text if text.isprintable() else _UNSHOWABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, limit: int = 200) -> str:
    line = visible(" ".join(text[: limit * 4].split()))
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1].rstrip() + "…"


def log_safe(text: str) -> str:
    """The text without anything that a GitHub Actions runner would take for a command."""
    return re.sub(r":(?=:)", ": ", visible(text)).replace("##[", "## [")


def escape_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(handle: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]], *, bom: bool = False) -> None:
    """Write rows that a spreadsheet opens as text. Excel needs the byte order mark to read UTF-8."""

    def inert(row: Sequence[object]) -> list[object]:
        return [escape_formula(visible(cell)) if isinstance(cell, str) else cell for cell in row]

    text = io.TextIOWrapper(handle, encoding="utf-8-sig" if bom else "utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(inert(header))
    writer.writerows(map(inert, rows))
    text.detach()


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"

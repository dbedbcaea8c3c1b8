"""The flagged items that report.html carries for its browser, cut to a size that a page can hold."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, zip_longest

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.report import Finding, Report
from specnorm_audit._core.safe_text import one_line, visible
from specnorm_audit._reports.wording import by_rule

MAX_ITEMS, MAX_BYTES, MAX_CELL = 5_000, 7_000_000, 1_500
_AROUND_QUOTE, _FINDINGS_PER_ITEM = 150, 30
_LAYOUT = {
    "shared": ("source_norm", "scenario", "question", "choices"),
    "generic": ("generic_persona", "generic_label", "reasoning", "evidence"),
    "specific": ("persona", "label"),
}
Place = tuple[str, int | None]


@dataclass(frozen=True)
class Browser:
    """`payload` is JSON that is safe inside a script element."""

    payload: str
    items: int


def build_browser(report: Report, data: Dataset) -> Browser:
    places = _candidates(report)
    findings = defaultdict(list)
    for rank, finding in enumerate(report.findings):
        if (finding.split, finding.row) in places:
            findings[finding.split, finding.row].append((rank, finding))
    every_place = enumerate(zip(data.splits, data.rows, strict=True))
    indexes: dict[Place, int] = {place: index for index, place in every_place if place in places}
    layout = {part: [data.column_of(role) for role in roles if data.has(role)] for part, roles in _LAYOUT.items()}
    layout["specific"] += data.dimensions.values()
    columns = list(chain.from_iterable(layout.values()))
    items, size = [], 0
    for place in places:
        item = _script_safe(_item(data, indexes[place], columns, findings[place]))
        size += len(item.encode())
        if size > MAX_BYTES:
            break
        items.append(item)
    settings = {
        "layout": layout,
        "labels": data.label_columns,
        "splits": len(report.dataset.splits) > 1,
        "baseline": any(rule.new is not None for rule in report.rules),
        "flagged": {rule.id: rule.flagged for rule in report.rules if rule.flagged},
    }
    return Browser(f'{{"settings":{_script_safe(settings)},"items":[{",".join(items)}]}}', len(items))


def _candidates(report: Report) -> dict[Place, None]:
    """The rules take turns, so that one noisy rule cannot crowd out the others."""
    groups = by_rule(finding for finding in report.findings if finding.row is not None)
    turns = zip_longest(*groups.values())
    places: dict[Place, None] = {}
    for finding in filter(None, chain.from_iterable(turns)):
        places[finding.split, finding.row] = None
        if len(places) == MAX_ITEMS:
            break
    return places


def _item(data: Dataset, index: int, columns: list[str], ranked: list[tuple[int, Finding]]) -> dict[str, object]:
    shown = ranked[:_FINDINGS_PER_ITEM]
    cells = {}
    for column in dict.fromkeys([*columns, *(finding.column for _, finding in shown)]):
        if column in data.columns and (cell := data.columns[column][index]):
            cells[column] = visible(_excerpt(cell, [f.quote for _, f in shown if f.column == column and f.quote]))
    return {
        "id": one_line(data.ids[index], 80),
        "row": data.rows[index],
        "split": one_line(data.splits[index], 80),
        "cohort": data.cohorts[index],
        "country": one_line(data.cells("country")[index], 80),
        "cells": cells,
        "more": len(ranked) - len(shown),
        "findings": [
            {
                "rank": rank,
                "rule": finding.rule,
                "error": finding.severity == "error",
                "high": finding.confidence == "high",
                "new": finding.new,
                "column": finding.column,
                "quote": visible(finding.quote),
                "message": one_line(finding.message, 600),
                "suggested": one_line(finding.suggested, 80),
            }
            for rank, finding in shown
        ],
    }


def _excerpt(cell: str, quotes: list[str]) -> str:
    """A long cell's opening and the words around each quote, with a mark for each gap."""
    if len(cell) <= MAX_CELL:
        return cell
    found = [(start, start + len(quote)) for quote in quotes if (start := cell.find(quote)) >= 0]
    spans = [(0, MAX_CELL), *sorted((start - _AROUND_QUOTE, end + _AROUND_QUOTE) for start, end in found)]
    text, reached = "", 0
    for start, end in [*spans, (len(cell), len(cell))]:
        if start > reached:
            text += f" [… {start - reached:,} characters left out] "
        text += cell[max(start, reached) : end]
        reached = max(reached, end)
    return text


def _script_safe(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    # JSON lets these controls stand bare, and the page's own escape for them is not JSON.
    return re.sub("[\x7f-\x9f]", lambda control: f"\\u{ord(control[0]):04x}", text)

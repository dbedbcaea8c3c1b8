"""The flagged items, most worth reviewing first, and relabel.csv."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from specnorm_audit._core.dataset import Dataset, cohort_of
from specnorm_audit._core.report import Finding, Report
from specnorm_audit._core.safe_text import one_line, write_csv
from specnorm_audit._engine.audit import Audit
from specnorm_audit._review import columns
from specnorm_audit._review.items import Items
from specnorm_audit._review.sampling import label_choices

# Weights that order the queue. They are judgements, not measurements.
_LIKELIHOOD = {"high": 0.85, "low": 0.25}
_COHORT_MOVE, _GATE_FAILURE, _OTHER_HARM = 1.0, 0.75, 0.5
_HARM = {
    "label": 0.7,
    "duplicate.conflicting": 0.7,
    "context": 0.6,
    "pair": 0.6,
    "duplicate": 0.4,
    "text.encoding": 0.3,
    "evidence": 0.3,
}


class Queued(NamedTuple):
    place: int
    priority: float
    findings: list[Finding]


def write_queue(audit: Audit, handle: BinaryIO) -> None:
    data = audit.data
    write_csv(handle, queue_header(data), queue_rows(Items(data), ranked(audit.report, data)), bom=True)


def findings_by_index(report: Report, data: Dataset) -> dict[int, list[Finding]]:
    starts = {data.splits[index]: index for index, row in enumerate(data.rows) if row == 1}
    found: dict[int, list[Finding]] = {}
    for finding in report.findings:
        if finding.row is not None:
            # A lone file's split may be named after the file, which can be renamed.
            start = starts[finding.split] if len(starts) > 1 else 0
            found.setdefault(start + finding.row - 1, []).append(finding)
    return found


def ranked(report: Report, data: Dataset) -> list[Queued]:
    observed = {result.id for result in report.rules if result.basis == "observed"}
    queue = [
        Queued(index, _priority(findings, index, data, observed), findings)
        for index, findings in findings_by_index(report, data).items()
    ]
    return sorted(queue, key=lambda item: (-item.priority, data.fingerprints[item.place], data.ids[item.place]))


def _priority(findings: Sequence[Finding], index: int, data: Dataset, observed: set[str]) -> float:
    """The expected harm of the item's worst real fault. Rules of one family see the same thing, so count once."""
    families: dict[str, tuple[float, float]] = {}
    for finding in findings:
        family = finding.rule.partition(".")[0]
        likelihood = _LIKELIHOOD[finding.confidence] + 0.1 * (0.5 if finding.score is None else finding.score)
        if finding.rule in observed and finding.confidence == "high":
            likelihood = 1.0
        harm = _HARM.get(finding.rule) or _HARM.get(family, _OTHER_HARM)
        if _cohort_after(finding, index, data):
            harm = _COHORT_MOVE
        elif finding.severity == "error":
            harm = _GATE_FAILURE
        worst, likeliest = families.get(family, (0.0, 0.0))
        if harm * likelihood > worst * likeliest:
            families[family] = harm, min(likelihood, 1.0)
    expected, none_worse = 0.0, 1.0
    for harm, likelihood in sorted(families.values(), reverse=True):
        expected += harm * likelihood * none_worse
        none_worse *= 1 - likelihood
    return round(expected, 4)


def _cohort_after(finding: Finding, index: int, data: Dataset) -> str:
    """The cohort that the suggested label would move the item to, or "" if it would stay."""
    if not (finding.suggested and data.cohorts[index]):
        return ""
    label, generic = (finding.suggested if c == finding.column else data.columns[c][index] for c in data.label_columns)
    after = cohort_of(label, generic, data.profile)
    return "" if after == data.cohorts[index] else after


def queue_header(data: Dataset) -> list[str]:
    return [
        *("item_id", "row", "split", "fingerprint"),
        *columns.shown_columns(data, columns.OPEN_ROLES),
        *("priority", "reasons", "suggested", "rules", "copy", "label_choices", "sheet_version"),
        *("verdict", *(f"new_{column}" for column in data.label_columns), "reviewer", "note"),
    ]


def queue_rows(items: Items, queue: Iterable[Queued]) -> Iterator[list[object]]:
    data = items.data
    shown = columns.shown_columns(data, columns.OPEN_ROLES).values()
    choices = columns.choices_cell(data.profile.labels.values)
    labels = label_choices(data)
    blanks = [""] * (3 + len(data.label_columns))
    for index, priority, findings in queue:
        key = items.key(index)
        yield [
            *(data.ids[index], data.rows[index], data.splits[index], columns.fingerprint_cell(key)),
            *(columns.shown_cell(data, role, index, labels) for role in shown),
            priority,
            columns.fitted(columns.copy_remark(key) + "\n".join(map(_reason, findings))),
            "\n".join(dict.fromkeys(_suggestion(f, index, data) for f in findings if f.suggested)),
            columns.rules_cell((finding.rule, finding.column) for finding in findings),
            columns.copy_cell(key),
            choices,
            columns.SHEET_VERSION,
            *blanks,
        ]


def _reason(finding: Finding) -> str:
    doubt = " (low confidence)" if finding.confidence == "low" else ""
    quote = f" “{one_line(finding.quote)}”" if finding.quote and finding.quote not in finding.message else ""
    return f"{finding.rule}{doubt}: {' '.join(finding.message.splitlines())}{quote}"


def _suggestion(finding: Finding, index: int, data: Dataset) -> str:
    after = _cohort_after(finding, index, data)
    return f"{finding.column}: {finding.suggested}" + (f" ({data.cohorts[index]} to {after})" if after else "")

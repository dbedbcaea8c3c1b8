"""Where a review stands, as tables."""

from collections import Counter
from collections.abc import Collection, Mapping

from specnorm_audit._core.intervals import describe_share
from specnorm_audit._core.report import ResultTable
from specnorm_audit._review.agreement import agreements
from specnorm_audit._review.decisions import Case, cases_by_key
from specnorm_audit._review.estimates import estimates, unsettled_draws
from specnorm_audit._review.ledger import Ledger


def status_tables(ledger: Ledger) -> list[ResultTable]:
    cases = cases_by_key(ledger.verdicts.values()).values()
    tables = [_progress(ledger), _outcomes(ledger), _agreement(ledger), _precision(cases), _estimates(ledger)]
    return [table for table in tables if table.rows]


def open_cases(ledger: Ledger, cases: Mapping[int, Case]) -> dict[int, Case]:
    """The cases that need an adjudicator."""
    in_samples = unsettled_draws(ledger)
    return {
        number: case
        for number, case in cases.items()
        if case.action == "unsettled" or any(verdict.key in in_samples for verdict in case.verdicts)
    }


def _progress(ledger: Ledger) -> ResultTable:
    verdicts = ledger.verdicts.values()
    answered = {(v.mode, v.ticket or v.key, name) for v in verdicts for name in (v.reviewer.casefold(), "")}
    asked = [
        *(("triage", key, name) for key, task in ledger.assignments.items() for name in task.reviewers or [""]),
        *(("validation", ticket, name) for ticket, draw in ledger.draws.items() for name in draw.reviewers or [""]),
    ]
    spellings = {name.casefold(): name for name in (*(name for _, _, name in asked), *(v.reviewer for v in verdicts))}
    done: Counter[tuple[str, str]] = Counter((verdict.mode, verdict.reviewer.casefold()) for verdict in verdicts)
    left = Counter(
        (mode, name.casefold()) for mode, item, name in asked if (mode, item, name.casefold()) not in answered
    )
    rows = [
        [mode, spellings[name] or "(anyone)", f"{done[mode, name]:,}", f"{left[mode, name]:,}"]
        for mode, name in sorted({*done, *left})
    ]
    return ResultTable("Progress", ["sheet", "reviewer", "answered", "unanswered"], rows)


def _outcomes(ledger: Ledger) -> ResultTable:
    cases = cases_by_key(ledger.verdicts.values())
    counts = Counter(case.action for case in cases.values())
    counts["unanswered"] = len({*ledger.assignments, *(draw.key for draw in ledger.draws.values())} - cases.keys())
    header = ["keep", "relabel", "drop", "unsettled", "unanswered"]
    return ResultTable("Items", header, [[f"{counts[name]:,}" for name in header]])


def _agreement(ledger: Ledger) -> ResultTable:
    rows = [
        [
            *(found.question, found.reviewers, f"{found.unanimous:,} of {found.items:,}", found.statistic),
            "undefined" if found.value is None else f"{found.value:.2f}",
        ]
        for found in agreements(ledger.verdicts.values())
    ]
    caption = "Before adjudication. A statistic is undefined when every answer is the same."
    return ResultTable("Agreement", ["question", "reviewers", "agreed", "statistic", "value"], rows, caption)


def _precision(cases: Collection[Case]) -> ResultTable:
    counts = Counter((rule, case.action) for case in cases for rule in {rule for rule, _ in case.seen})
    rows = []
    for rule in sorted({rule for rule, _ in counts}):
        confirmed = counts[rule, "relabel"] + counts[rule, "drop"]
        settled = confirmed + counts[rule, "keep"]
        share = describe_share(confirmed, settled) if settled else "none settled"
        rows.append([rule, share, f"{counts[rule, 'unsettled']:,}"])
    caption = (
        "The share of a rule's reviewed items that were relabelled or dropped, for whatever reason. "
        "The top of the queue is not a random sample of its flags."
    )
    return ResultTable("Confirmed precision", ["rule", "confirmed", "unsettled"], rows, caption)


def _estimates(ledger: Ledger) -> ResultTable:
    rows = [
        [
            *(found.subject, f"{found.rate:.2%}", f"{found.low:.2%} to {found.high:.2%}"),
            *(f"{found.errors:,} of {found.settled:,}", f"{found.unsettled:,}", f"{found.unanswered:,}"),
            found.sha256[:12],
        ]
        for found in estimates(ledger)
    ]
    header = ["estimate", "rate", "95% interval", "found", "unsettled", "unanswered", "file (SHA-256)"]
    caption = (
        "From blind samples only, weighted by stratum. They describe the file that was sampled, not a corrected "
        "release. Unsettled items widen the interval."
    )
    return ResultTable("Estimates", header, rows, caption)

"""A report on one screen."""

from collections import defaultdict
from pathlib import Path

from rich.table import Table
from rich.text import Text

from specnorm_audit._cli.terminal import console, inert, say
from specnorm_audit._core.report import Finding, Report, RuleResult
from specnorm_audit._core.safe_text import one_line, plural

_STYLES = {"passed": "green", "warned": "yellow", "failed": "bold red", "errored": "bold magenta", "skipped": "dim"}
_VERDICTS = {"pass": "bold green", "fail": "bold red", "incomplete": "bold magenta"}
_OFFENDERS, _NOTICES = 5, 3


def print_summary(report: Report, out: Path) -> None:
    terminal = console()
    terminal.print(_rule_lines(report))
    errors = defaultdict(list)
    for rule in report.rules:
        if rule.status == "errored":
            errors[rule.reason].append(rule.id)
    for reason, rule_ids in errors.items():
        say(f"{', '.join(rule_ids)}: {reason}", "magenta")
    for notice in report.notices[:_NOTICES]:
        say(f"Note: {notice}", "dim")
    if len(report.notices) > _NOTICES:
        say(f"{plural(len(report.notices) - _NOTICES, 'more note')} in report.html.", "dim")
    if report.findings:
        terminal.print()
    for finding in _first_offenders(report):
        where = "dataset" if finding.row is None else f"item {one_line(finding.item_id, 30)} (row {finding.row})"
        line = Text.assemble(inert(f"{where} ", "bold"), (f"{finding.rule}: ", "cyan"))
        # What fails the gate is never cut short.
        failing = finding.severity == "error"
        line += inert(one_line(finding.message, 500))
        terminal.print(line, soft_wrap=failing or not terminal.is_terminal, no_wrap=True, overflow="ellipsis")
    terminal.print()
    terminal.print(
        Text(f"{report.verdict.upper()} ", _VERDICTS[report.verdict]) + inert(_totals(report)), soft_wrap=True
    )
    say(f"Open {out / 'report.html'}. Beside it: LIMITATIONS.md, findings.csv, relabel.csv.")


def _rule_lines(report: Report) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, min_width=24)
    table.add_column(no_wrap=True, min_width=7)
    table.add_column(no_wrap=True, overflow="ellipsis", max_width=max(console().width - 36, 10))
    left_out = [rule for rule in report.rules if rule.status == "skipped" and "--only or --skip" in rule.reason]
    for rule in report.rules:
        if rule not in left_out:
            table.add_row(rule.id, Text(rule.status, _STYLES[rule.status]), inert(one_line(_detail(rule, report))))
    if left_out:
        table.add_row(plural(len(left_out), "other rule"), Text("skipped", "dim"), left_out[0].reason)
    return table


def _detail(rule: RuleResult, report: Report) -> str:
    if rule.status == "errored":
        return "see below"
    parts = [rule.reason] if rule.reason else []
    if rule.id == "card.claims" and rule.status == "passed":
        parts.append(f"{plural(sum(claim.status == 'confirmed' for claim in report.claims), 'claim')} confirmed")
    if rule.high < rule.flagged:
        parts.append(f"{rule.high:,} with high confidence")
    if rule.new is not None and rule.flagged:
        parts.append(f"{rule.new:,} new")
    if rule.waived:
        parts.append(f"{rule.waived:,} waived")
    return "; ".join(parts)


def _first_offenders(report: Report) -> list[Finding]:
    """What fails the gate if anything does, spread over the rules, new findings first."""
    pool = [finding for finding in report.findings if finding.severity == "error"] or report.findings
    seen: defaultdict[str, int] = defaultdict(int)
    turns = []
    for place, finding in sorted(enumerate(pool), key=lambda pair: not pair[1].new):
        turns.append((not finding.new, finding.confidence, seen[finding.rule], place))
        seen[finding.rule] += 1
    return [pool[turn[-1]] for turn in sorted(turns)[:_OFFENDERS]]


def _totals(report: Report) -> str:
    data = report.dataset
    ran = sum(rule.status not in ("skipped", "errored") for rule in report.rules)
    text = f"{one_line(data.name, 60)}: {data.flagged:,} of {plural(data.rows, 'item')} flagged"
    text += f", {ran} of {len(report.rules)} rules ran"
    if report.gone:
        text += f", {plural(len(report.gone), 'baseline finding')} gone"
    if report.verdict == "incomplete" and all(rule.status != "errored" for rule in report.rules):
        text += ". A rule that can fail the gate was skipped"
    return f"{text}."

"""Score rules against the answer keys of the item sets in data/, and list their mistakes.

usage: score_rules.py RULE[,RULE...] [SET...] [--mistakes] [--deep]
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from specnorm_audit import audit

DATA = Path(__file__).parent / "data"
DEFECTS = {
    "context.cross-region": "cross_region",
    "context.keywords": "cross_region",
    "pair.situation-leak": "situation_leak",
    "pair.generic-leak": "generic_leak",
    "pair.persona-mismatch": "persona_mismatch",
    "text.question-form": "not_yes_no",
    "text.artifact": "generation_artifact",
    "text.off-topic": "off_topic",
    "evidence.unusable": "bad_evidence",
    "label.reasoning-conflict": "reasoning_conflict",
    "label.statement-conflict": "label_mismatch",
}


def development_sets() -> list[Path]:
    return [DATA / "standin", *sorted(DATA.glob("development-*"))]


def score(folder: Path, rules: list[str], *, deep: bool = False, mistakes: bool = False) -> dict[str, Counter[str]]:
    """Each rule's counts on one set. False alarms are counted over all the items without the rule's defect."""
    report = audit(folder / "items.csv", only=rules, deep=deep)
    with (folder / "key.csv").open(newline="", encoding="utf-8") as handle:
        key = list(csv.DictReader(handle))
    scores = {}
    for rule in rules:
        if (result := report.rule(rule)).status in ("skipped", "errored"):
            raise SystemExit(f"{rule} was {result.status}: {result.reason}")
        # High confidence comes first in a report, so it is what stays here.
        flagged = {finding.item_id: finding for finding in reversed(report.findings) if finding.rule == rule}
        counts = scores[rule] = Counter()
        for entry in (entry for entry in key if DEFECTS[rule] not in entry["disputed"].split()):
            defective, finding = DEFECTS[rule] in entry["defects"].split(), flagged.get(entry["orig_idx"])
            counts["defective" if defective else "others"] += 1
            if finding:
                kind = "found" if defective else "false_alarms"
                counts.update([kind, f"high_{kind}"] if finding.confidence == "high" else [kind])
            if mistakes and defective != bool(finding):
                said = f"false alarm ({finding.confidence}: {finding.message})" if finding else "missed"
                print(f"  {folder.name} {entry['orig_idx']} {rule} {said} [{entry['defects']}: {entry['note']}]")
    return scores


def describe(counts: Counter[str]) -> str:
    return (
        f"found {counts['found']}/{counts['defective']} ({counts['high_found']} high), "
        f"false alarms {counts['false_alarms']}/{counts['others']} ({counts['high_false_alarms']} high)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules")
    parser.add_argument("sets", nargs="*", type=Path, help="folders with items.csv and key.csv")
    parser.add_argument("--mistakes", action="store_true")
    parser.add_argument("--deep", action="store_true")
    args = parser.parse_args()
    for folder in args.sets or development_sets():
        for rule, counts in score(folder, args.rules.split(","), deep=args.deep, mistakes=args.mistakes).items():
            print(f"{folder.name:14} {rule:26} {describe(counts)}")

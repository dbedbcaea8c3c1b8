"""Measure the content rules on the held-out items and on those that they were developed on.

Exits 1 when the published counts differ from the measured ones; --check does only that, on the held-out items. --write
publishes them instead, to `rules`, the disclosures and docs/accuracy.md. --deep measures the NLI rules, and needs the
extra `nli`.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from score_rules import DATA, DEFECTS, development_sets, score

from specnorm_audit._core.intervals import wilson

ROOT = Path(__file__).parent.parent
PUBLISHED = ROOT / "src/specnorm_audit/_rules/accuracy.json"
DOCS = ROOT / "docs/accuracy.md"
COUNTS = ("found", "defective", "false_alarms", "others", "high_found", "high_false_alarms")
DEEP_RULES = ["label.reasoning-conflict", "label.statement-conflict"]
# The models round differently on each kind of processor, which moves a borderline item or two.
DRIFT = 2


def total(folders: list[Path], rules: list[str], *, deep: bool) -> dict[str, Counter[str]]:
    scores = [score(folder, rules, deep=deep) for folder in folders]
    return {rule: sum((entry[rule] for entry in scores), Counter()) for rule in rules}


def share(hits: int, size: int, digits: int) -> str:
    low, high = (f"{bound * 100:.{digits}f}" for bound in wilson(hits, size))
    return f"{hits}/{size}, {hits / size:.{digits}%} ({low}-{high})"


def table(held_out: dict[str, Counter[str]], developed: dict[str, Counter[str]]) -> str:
    lines = [
        "| rule | recall | false alarms | `high`: found, false | on development items: found, false |",
        "|---|---|---|---|---|",
    ]
    for rule, new in held_out.items():
        old = developed[rule]
        cells = [
            f"`{rule}`",
            share(new["found"], new["defective"], 0),
            share(new["false_alarms"], new["others"], 1),
            f"{new['high_found']}, {new['high_false_alarms']}",
            f"{old['found']}/{old['defective']}, {old['false_alarms']}/{old['others']}",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def size(counts: dict[str, Counter[str]]) -> int:
    return max(entry["defective"] + entry["others"] for entry in counts.values())


def is_stale(published: dict[str, dict], measured: dict[str, dict]) -> bool:
    return published.keys() != measured.keys() or any(
        abs(published[rule][name] - measured[rule][name]) > DRIFT for rule in measured for name in COUNTS
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deep", action="store_true")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--write", action="store_true")
    action.add_argument("--check", action="store_true")
    args = parser.parse_args()
    mode = "deep" if args.deep else "default"
    rules = DEEP_RULES if args.deep else [rule for rule in DEFECTS if rule != "label.statement-conflict"]
    held_out = total(sorted(DATA.glob("held-out-*")), rules, deep=args.deep)
    if not args.check:
        developed = total([DATA / "standin"] if args.deep else development_sets(), rules, deep=args.deep)
        print(shown := table(held_out, developed))
    everything = sum(len((folder / "key.csv").read_text("utf-8").splitlines()) - 1 for folder in development_sets())
    origin = {
        "measured_on": f"{size(held_out):,} held-out items, model-written and model-labelled",
        "developed_on": f"{everything:,} other model-written items",
    }
    measured = {rule: {name: counts[name] for name in COUNTS} | origin for rule, counts in held_out.items()}
    published = json.loads(PUBLISHED.read_bytes())
    if args.write:
        PUBLISHED.write_text(json.dumps(published | {mode: measured}, indent=1) + "\n")
        before, _, after = DOCS.read_text("utf-8").split(marker := f"<!-- {mode} -->")
        DOCS.write_text(f"{before}{marker}\n{shown}\n{marker}{after}", "utf-8")
    elif is_stale(published[mode], measured):
        sys.exit("The published counts are stale. Run this again with --write.")

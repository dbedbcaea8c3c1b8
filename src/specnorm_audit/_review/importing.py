"""Adding filled-in sheets to the ledger: all of them, or nothing."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.profile import Profile
from specnorm_audit._core.safe_text import plural
from specnorm_audit._review.decisions import some_ids
from specnorm_audit._review.ledger import Ledger, Verdict, updating
from specnorm_audit._review.sheets import BadCell, read_rows, verdict_of

_MOST_PROBLEMS = 30


def import_sheets(paths: Sequence[Path], ledger_path: Path, reviewer: str, profile: Profile) -> list[str]:
    """Import the sheets and return what to tell the user."""
    problems, lines = [], []
    given: dict[object, tuple[str, Verdict]] = {}
    with updating(ledger_path) as ledger:
        for path in paths:
            names: Counter[str] = Counter()
            empty = 0
            for row in read_rows(path, reviewer):
                try:
                    verdict = verdict_of(row, reviewer or path.stem, ledger, profile)
                except BadCell as problem:
                    problems.append(f"{row.place}, {problem}")
                    continue
                if verdict is None:
                    empty += 1
                    continue
                names[verdict.reviewer] += 1
                place, earlier = given.get(verdict.slot, (row.place, verdict))
                if _substance(earlier) != _substance(verdict):
                    problems.append(
                        f"{row.place}, column reviewer: {verdict.reviewer} answers differently for the same item in "
                        f"{place}. Remove one, or name each reviewer."
                    )
                given[verdict.slot] = place, _merged(earlier, verdict)
            by = f" by {some_ids(names)}" if names else ""
            lines.append(f"{path}: {plural(names.total(), 'verdict')}{by}, {plural(empty, 'row')} left empty.")
        if problems:
            more = [f"and {len(problems) - _MOST_PROBLEMS:,} more"] if len(problems) > _MOST_PROBLEMS else []
            heading = f"Nothing was imported, because of {plural(len(problems), 'invalid cell')}:"
            raise InputError("\n  ".join([heading, *problems[:_MOST_PROBLEMS], *more]))
        return lines + _record([verdict for _, verdict in given.values()], ledger, ledger_path)


def _substance(verdict: Verdict) -> object:
    return verdict.outcome.casefold(), verdict.answers, verdict.cross_region


def _merged(earlier: Verdict, later: Verdict) -> Verdict:
    """A later sheet no longer shows the findings that an earlier keep waived, and they must stay waived."""
    if earlier.outcome != later.outcome:
        return later
    return later.model_copy(
        update={
            "seen": sorted({*earlier.seen, *later.seen}),
            "settles": sorted({*earlier.settles, *later.settles}),
            "note": later.note or earlier.note,
        }
    )


def _record(verdicts: Sequence[Verdict], ledger: Ledger, path: Path) -> list[str]:
    spellings = {verdict.reviewer.casefold(): verdict.reviewer for verdict in ledger.verdicts.values()}
    new, changed = 0, []
    for given in verdicts:
        verdict = given.model_copy(update={"reviewer": spellings.setdefault(given.reviewer.casefold(), given.reviewer)})
        earlier = ledger.verdicts.get(verdict.slot)
        if earlier is None:
            new += 1
        elif _substance(earlier) != _substance(verdict):
            changed.append(f"{verdict.item_id} ({verdict.reviewer})")
        ledger.put(_merged(earlier or verdict, verdict))
    lines = [f"{path}: {new:,} new, {len(changed):,} changed, {len(verdicts) - new - len(changed):,} already there."]
    if changed:
        lines.append(
            f"Replaced the same reviewer's earlier verdict on {some_ids(changed)}. If these are two people, restore "
            "the ledger and import each one's sheet with its own --reviewer."
        )
    if bare := sum(verdict.bare and verdict.verdict == "keep" for verdict in verdicts):
        lines.append(
            f"{plural(bare, 'keep')} will waive nothing, because the sheet does not say which findings were seen. "
            "Import it again with its reasons column."
        )
    return lines

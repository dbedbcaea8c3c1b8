"""What the verdicts on each item add up to, and which item of a dataset each belongs to."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.safe_text import one_line, plural
from specnorm_audit._review.columns import ANY_COLUMN
from specnorm_audit._review.items import ItemKey, Items
from specnorm_audit._review.ledger import Verdict


@dataclass(frozen=True)
class Case:
    """Every verdict on one item."""

    verdicts: list[Verdict]

    @cached_property
    def standing(self) -> list[Verdict]:
        """The verdicts that take a side and that no adjudicator has overruled."""
        sides = [verdict for verdict in self.verdicts if verdict.verdict != "unsure"]
        rulings = [verdict for verdict in sides if verdict.settles]
        return [v for v in sides if not any(v is not r and v.opinion in r.settles for r in rulings)] or sides

    @cached_property
    def decision(self) -> Verdict | None:
        """None while reviewers disagree or all are unsure. A majority settles nothing."""
        return self.standing[0] if len({v.outcome.casefold() for v in self.standing}) == 1 else None

    @property
    def action(self) -> str:
        return self.decision.verdict if self.decision else "unsettled"

    @property
    def item_id(self) -> str:
        return self.verdicts[0].item_id

    @property
    def seen(self) -> list[tuple[str, str]]:
        return sorted({finding for verdict in self.verdicts for finding in verdict.seen})

    def saw(self, rule: str, column: str) -> bool:
        return not {(rule, column), (rule, ANY_COLUMN)}.isdisjoint(self.seen)


@dataclass
class Placement:
    """Cases by the index of their item, and those that have no item."""

    current: dict[int, Case] = field(default_factory=dict)
    # The item's text has changed since it was reviewed.
    stale: list[Case] = field(default_factory=list)
    # The data already has the new label, or no longer has the item.
    done: list[Case] = field(default_factory=list)

    def stale_notice(self) -> str:
        return (
            f"Stale verdicts on {plural(len(self.stale), 'item')}, changed or removed since review, were not applied: "
            f"{some_ids(case.item_id for case in self.stale)}."
        )


def some_ids(ids: Iterable[str], most: int = 10) -> str:
    names = [one_line(name, 40) for name in ids]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def cases_by_key(verdicts: Iterable[Verdict]) -> dict[ItemKey, Case]:
    groups: dict[ItemKey, list[Verdict]] = defaultdict(list)
    for verdict in sorted(verdicts, key=lambda verdict: verdict.slot):
        groups[verdict.key].append(verdict)
    return {key: Case(group) for key, group in groups.items()}


def place(verdicts: Collection[Verdict], items: Items) -> Placement:
    data, cases = items.data, cases_by_key(verdict for verdict in verdicts if not verdict.bare)
    present = items.by_fingerprint({verdict.fingerprint for verdict in verdicts})
    families: dict[tuple[str, int], dict[int, Case]] = defaultdict(dict)
    for key, case in cases.items():
        families[key.fingerprint, key.copies][key.copy] = case
    placed: dict[int, list[Verdict]] = defaultdict(list)
    homeless = []
    for (fingerprint, copies), family in families.items():
        indexes = _matched(family, copies, present.get(fingerprint, []), data)
        for number, case in family.items():
            if number in indexes:
                placed[indexes[number]] += case.verdicts
            else:
                homeless.append(case)
    for verdict in (verdict for verdict in verdicts if verdict.bare):
        if (index := _matched_by_id(verdict, present.get(verdict.fingerprint, []), data)) is None:
            homeless.append(Case([verdict]))
        else:
            placed[index].append(verdict)
    placement = Placement({index: Case(_latest(placed[index], items.key(index))) for index in sorted(placed)})
    relabelled = _fingerprints_before(homeless, data)
    ids = set(data.cells("id")) - {""}
    for case in homeless:
        key = case.verdicts[0].key
        left = case.action in ("drop", "relabel") and (case.item_id not in ids or key.fingerprint in present)
        # With no ids, a relabelled item that is missing may as well have been reworded.
        left = left and (case.action == "drop" or bool(ids))
        # A bare drop whose text is still there may be of a twin that has gone, or of an item that was renumbered.
        left = left and not (case.verdicts[0].bare and key.fingerprint in present)
        done = left or (case.action == "relabel" and key.fingerprint in relabelled)
        (placement.done if done else placement.stale).append(case)
    return placement


def _matched(family: dict[int, Case], copies: int, indexes: list[int], data: Dataset) -> dict[int, int]:
    """Copy number to index, for items of which there were `copies` at review and are now `indexes`."""
    if len(indexes) == copies:
        return dict(enumerate(indexes, 1))
    leaving = {number for number, case in family.items() if case.action in ("drop", "relabel")}
    if len(indexes) == copies - len(leaving):
        # The verdicts were carried out. What is left must not inherit the drop of its twin.
        return dict(zip((n for n in range(1, copies + 1) if n not in leaving), indexes, strict=True))
    by_id = defaultdict(list)
    for index in indexes:
        by_id[data.cells("id")[index]].append(index)
    named = {n: by_id[case.item_id][0] for n, case in family.items() if len(by_id[case.item_id]) == 1}
    if len(indexes) < copies:
        distinct = len(set(named.values())) == len(named) and len(indexes) > copies - len(leaving)
        return named if distinct else {n: index for n, index in named.items() if n not in leaving}
    taken = set(named.values())
    return (
        dict(zip((n for n in family if n not in named), (i for i in indexes if i not in taken), strict=False)) | named
    )


def _matched_by_id(verdict: Verdict, indexes: list[int], data: Dataset) -> int | None:
    """A drop needs the id to match, since a lone item with its text may be the twin that was meant to stay."""
    named = [index for index in indexes if verdict.item_id in (data.ids[index], "")]
    found = named or ([] if verdict.verdict == "drop" else indexes)
    return found[0] if len(found) == 1 else None


def _latest(verdicts: list[Verdict], key: ItemKey) -> list[Verdict]:
    """A reviewer who judged the item again after its copies changed is held to the later verdict."""
    renewed = {verdict.slot[1:]: verdict for verdict in verdicts if verdict.key == key}
    return [v for v in verdicts if renewed.get(v.slot[1:], v).outcome == v.outcome]


def _fingerprints_before(cases: list[Case], data: Dataset) -> set[str]:
    """The fingerprints that the data's items would have had before each of these relabellings."""
    changes = {
        (tuple(case.decision.labels.items()), tuple(case.decision.new_labels.items()))
        for case in cases
        if case.decision and case.action == "relabel"
    }
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for column in data.label_columns if changes else ():
        for index, label in enumerate(data.columns[column]):
            holders[column, label.casefold()].add(index)
    found: set[str] = set()
    for old, new in changes:
        if new and (hits := list(set.intersection(*(holders[column, label.casefold()] for column, label in new)))):
            columns = {name: [cells[i] for i in hits] for name, cells in data.columns.items()}
            columns |= {column: [label] * len(hits) for column, label in old}
            found.update(replace(data, columns=columns, rows=hits, splits=[""] * len(hits)).fingerprints)
    return found

from pathlib import Path

import pytest
from support import dataset, item, read_rows, write_rows

from specnorm_audit._review.diff import compare


@pytest.mark.parametrize("numbering", ["kept", "renumbered", "missing"])
def test_diff_finds_each_kind_of_change_whatever_became_of_the_ids(desk, numbering):
    rows = read_rows()[:30]
    old, new = rows[:29], [dict(row) for row in rows[1:]]
    new[0]["situation"] += " It is late."
    old[2] |= {"label_specific": "no", "label_generic": "no"}
    new[1] |= {"label_specific": "yes", "label_generic": "no"}
    new.reverse()
    if numbering == "renumbered":
        new = [row | {"orig_idx": other["orig_idx"]} for row, other in zip(new, old, strict=True)]
    if numbering == "missing":
        old, new = ([{name: row[name] for name in row if name != "orig_idx"} for row in part] for part in (old, new))
    out = desk.ok("diff", write_rows(Path("old.csv"), old), write_rows(Path("new.csv"), new))
    assert "1 added, 1 removed, 1 reworded, 1 relabelled" in out
    assert "label_specific 'no' to 'yes'; convergent to divergent" in out
    assert "It is late." in out
    assert "convergent to divergent: 1" in out


def test_reordering_changes_nothing_and_a_lost_copy_counts_once():
    rows = [item(), item(), item(situation="Another scene.")]
    assert compare(dataset(rows), dataset(rows[::-1])).unchanged == 3
    found = compare(dataset(rows), dataset(rows[1:]))
    assert (len(found.removed), found.unchanged, found.added, found.reworded) == (1, 2, [], [])

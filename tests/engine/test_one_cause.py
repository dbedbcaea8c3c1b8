"""Faults that could slip through the gate, or be reported many times over."""

import json

import pytest
from support import item, write_profile, write_rows

from specnorm_audit import InputError, audit


def run(folder, rows, settings="", only="schema,expectations", **options):
    rows = [row | {"orig_idx": str(number)} for number, row in enumerate(rows)]
    return audit(write_rows(folder / "items.csv", rows), profile=write_profile(folder, settings), only=only, **options)


@pytest.mark.parametrize("cell", ["\u200b", "\u2003", "[]", "['']"])
def test_a_cell_with_nothing_to_see_is_absent(tmp_path, cell):
    report = run(tmp_path, [item(question=cell), item(religion_extraction=cell)], only="schema")
    assert [(finding.rule, finding.row) for finding in report.findings] == [("schema.required", 1)]


def test_an_unlisted_marker_of_absence_is_one_finding_with_the_fix(tmp_path):
    rows = [item(religion_extraction="None", age_extraction="None")] * 12
    [finding] = run(tmp_path, rows).findings
    fix = finding.message.partition("profile: ")[2]
    assert run(tmp_path, rows, f"[columns]\n{fix}", only="schema").verdict == "pass"


def test_counts_that_no_marker_explains_are_still_named_one_by_one(tmp_path):
    assert run(tmp_path, [item(n_dims="5")] * 12, only="schema").rule("schema.n-dims").flagged == 12


def test_foreign_labels_are_one_finding_whatever_counts_rest_on_them(tmp_path):
    (tmp_path / "card.md").write_text("Convergent: 3")
    rows = [item(label_specific="true", label_generic="true")] * 3
    report = run(tmp_path, rows, "[release]\nconvergent = 3", "schema,expectations,card", card=tmp_path / "card.md")
    assert [finding.rule for finding in report.findings] == ["schema.label-domain"]
    assert report.rule("card.claims").status == "failed"


def test_a_missing_column_is_one_finding_whatever_counts_rest_on_it(tmp_path):
    row = {name: cell for name, cell in item().items() if name not in ("country", "label_generic")}
    report = run(tmp_path, [row], "[release]\nconvergent = 1\ncountries = 1")
    assert [finding.rule for finding in report.findings] == ["schema.columns"] * 2


def test_a_tolerated_cell_does_not_fail_the_suite_through_another_invariant(tmp_path):
    rows = [item(), item(n_dims="2", age_extraction="old", specificity_category="High"), item(n_dims="5")]
    report = run(tmp_path, rows, '[rules."schema.n-dims"]\nbudget = 1')
    assert (report.verdict, [finding.rule for finding in report.findings]) == ("pass", ["schema.n-dims"])


def test_a_budget_of_its_own_gates_a_rule_whose_family_only_warns(tmp_path):
    settings = '[rules.schema]\nseverity = "warning"\n[rules."schema.url"]\nbudget = 0'
    assert run(tmp_path, [item(url="x")], settings, only="schema").verdict == "fail"


def test_one_column_cannot_be_both_labels(tmp_path):
    with pytest.raises(InputError, match="same column"):
        run(tmp_path, [item()], '[roles]\nlabel = "label_generic"')


def run_own(folder, kind, **kwargs):
    (folder / "own.json").write_text(json.dumps({"expectations": [{"type": kind, "kwargs": kwargs}]}))
    return run(folder, [item()], '[expectations]\nsuites = ["own.json"]')


def test_a_suite_of_ones_own_sees_whole_numbers_as_integers(tmp_path):
    assert run_own(tmp_path, "expect_column_values_to_be_of_type", column="n_dims", type_="int64").verdict == "pass"


def test_a_suite_that_takes_a_parameter_is_refused(tmp_path):
    with pytest.raises(InputError, match="takes a parameter"):
        run_own(tmp_path, "expect_table_row_count_to_equal", value={"$PARAMETER": "n"})

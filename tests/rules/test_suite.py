import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, STANDIN, check, cli, item, read_rows, write_profile, write_rows

from specnorm_audit import InputError, audit
from specnorm_audit._reading.profiles import built_in_profiles

ROWS = read_rows()[:40]
GATING = ["required", "label-domain", "n-dims", "specificity", "cohort"]
COLUMNS = ["country", "question", "label_specific", "label_generic", "n_dims", "specificity_category", "age_extraction"]
VALUES = ["", "N/A", "yes", "uncertain", "maybe", "0", "2", "3", "2.7", "99", "Low", "High", "`x`"]


@pytest.mark.parametrize("name", built_in_profiles())
def test_the_committed_suites_are_in_step_with_the_profiles(name):
    """To mend: specnorm-audit suite --profile NAME > expectations/NAME.json"""
    assert cli("suite", "--profile", name).out == (ROOT / f"expectations/{name}.json").read_text()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 39), st.sampled_from(COLUMNS), st.sampled_from(VALUES)), max_size=12))
def test_both_engines_fail_the_same_rows(corruptions):
    rows = [dict(row) for row in ROWS]
    for index, column, value in corruptions:
        rows[index][column] = value
    shared = {}
    pandera = {flag.index for name in GATING for flag in check(f"schema.{name}", rows, shared=shared).flags}
    assert {flag.index for flag in check("expectations.suite", rows).flags} == pandera


def test_the_documented_recipe_runs_in_stock_gx_under_either_convention(tmp_path):
    recipe = re.search(r"```python\n(.*?)```", (ROOT / "docs/great-expectations.md").read_text(), re.DOTALL)[1]
    shifted = [row | {"n_dims": str(int(row["n_dims"]) + 1)} for row in ROWS]
    files = [write_rows(tmp_path / f"{n}.csv", rows) for n, rows in enumerate([shifted, [*ROWS, shifted[0]]])]
    script = "import sys; sys.modules['specnorm_audit'] = None\n"
    script += "".join(recipe.replace('"items.csv"', repr(str(path))) for path in [STANDIN, *files])
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["True", "True", "False"]


def test_suite_with_data_enforces_the_inferred_cutoffs():
    def kinds(*args):
        return {expectation["type"] for expectation in json.loads(cli("suite", *args).out)["expectations"]}

    assert kinds("--data", STANDIN) - kinds() == {"expect_column_pair_values_to_be_in_set"}


def test_release_counts(tmp_path):
    rows = [item(country="Turkey"), item(country="Türkiye"), item(label_generic="yes")]
    profile = write_profile(tmp_path, "[release]\nrows = 3\ncountries = 2\nconvergent = 2\ndivergent = 1")
    assert check("expectations.suite", rows, profile).flags == []
    assert [flag.message for flag in check("expectations.suite", rows[:2], profile).flags] == [
        "The release should have 3 rows, but the data has 2.",
        "The release should have 2 countries, but the data has 1.",
        "The release should have 1 divergent items, but the data has 0.",
    ]


def test_without_the_schema_rules_the_suite_names_the_item_itself(tmp_path):
    report = audit(write_rows(tmp_path / "a.csv", [item(), item(orig_idx="2", question="")]), only="expectations")
    assert (report.verdict, [(f.item_id, f.rule) for f in report.findings]) == ("fail", [("2", "expectations.suite")])


def test_a_schema_budget_is_not_overruled_by_the_suite(tmp_path):
    profile = write_profile(tmp_path, '[rules."schema.required"]\nbudget = 1')
    data = write_rows(tmp_path / "a.csv", [item(), item(orig_idx="2", question="")])
    assert audit(data, profile=profile, only="schema,expectations").verdict == "pass"


def run_own(folder, *expectations):
    suite = {"name": "own", "expectations": [{"type": f"expect_{kind}", "kwargs": kw} for kind, kw in expectations]}
    (folder / "own.json").write_text(json.dumps(suite))
    profile = write_profile(folder, '[expectations]\nsuites = ["own.json"]')
    return audit(STANDIN, profile=profile, only="schema,expectations")


def test_a_users_suite_gates_and_names_every_row(tmp_path):
    small = ("column_values_to_be_between", {"column": "orig_idx", "max_value": 53, "result_format": "BASIC"})
    report = run_own(tmp_path, small, ("column_to_exist", {"column": "url"}), ("column_to_exist", {"column": "url"}))
    assert (report.verdict, report.rule("expectations.suite").flagged) == ("fail", 359)


def test_an_expectation_that_gx_cannot_evaluate_fails(tmp_path):
    report = run_own(tmp_path, ("column_values_to_not_be_null", {"column": "nowhere"}))
    assert report.verdict == "fail"
    assert "could not be evaluated" in report.findings[0].message


@pytest.mark.parametrize("expectations", [[], [("the_unexpected", {})], [("column_to_exist", {"colum": "url"})]])
def test_a_suite_that_gx_would_silently_thin_out_is_refused(tmp_path, expectations):
    with pytest.raises(InputError, match=r"own\.json"):
        run_own(tmp_path, *expectations)

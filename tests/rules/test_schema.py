import copy

import pytest
from support import cli, item, read_rows, write_profile, write_rows

from specnorm_audit import audit

STANDIN_ROWS = read_rows()
DIMENSIONS = [name for name in STANDIN_ROWS[0] if name.endswith("_extraction")]


@pytest.fixture
def rows():
    return copy.deepcopy(STANDIN_ROWS)


@pytest.fixture
def run(tmp_path):
    def run(rows, settings=None, only="schema,expectations"):
        profile = None if settings is None else write_profile(tmp_path, settings)
        return audit(write_rows(tmp_path / "items.csv", rows), only=only, profile=profile)

    return run


def recounted(rows):
    """The other way on each point that the card leaves open."""
    for row in rows:
        row["n_dims"] = str(int(row["n_dims"]) + 1)
        row["specificity_category"] = {"2": "Low", "3": "Low", "4": "Medium", "5": "High"}[row["n_dims"]]
        row.update({name: "" for name in DIMENSIONS if row[name] == "N/A"})
    return rows


def test_the_standin_passes_every_rule_and_its_conventions_are_stated(rows, run):
    report = run(rows)
    assert {rule.status for rule in report.rules if rule.id.startswith(("schema", "expectations"))} == {"passed"}
    assert "does not count the country (inferred: 360 of 360" in report.rule("schema.n-dims").notes[0]
    assert "Low is 1, Medium is 2, High is 3 to 4" in report.rule("schema.specificity").notes[0]


def test_the_other_conventions_pass_too_unless_the_profile_pins_them(rows, run):
    assert run(recounted(rows)).findings == []
    assert run(rows, "[conventions]\ncount_includes_country = false").rule("schema.n-dims").flagged == len(rows)
    cutoffs = "[conventions]\nspecificity_cutoffs = { Low = 1, Medium = %d, High = 5 }"
    assert run(rows, cutoffs % 4).verdict == "pass"
    assert run(rows, cutoffs % 3).rule("schema.specificity").flagged == 71


@pytest.mark.parametrize(
    ("column", "value", "rule", "verdict"),
    [
        ("country", "", "required", "fail"),
        ("question", "  ", "required", "fail"),
        ("situation", "N/A", "required", "fail"),
        ("label_generic", "", "required", "fail"),
        ("n_dims", "", "required", "fail"),
        ("specificity_category", "", "required", "fail"),
        ("label_specific", "maybe", "label-domain", "fail"),
        ("label_generic", "true", "label-domain", "fail"),
        ("n_dims", "4", "n-dims", "fail"),
        ("n_dims", "-1", "n-dims", "fail"),
        ("n_dims", "1.7", "n-dims", "fail"),
        ("n_dims", "one", "n-dims", "fail"),
        ("religion_extraction", "None", "n-dims", "fail"),
        ("occupation_extraction", "N/A", "n-dims", "fail"),
        ("specificity_category", "High", "specificity", "fail"),
        ("specificity_category", "Huge", "specificity", "fail"),
        ("label_generic", "uncertain", "cohort", "fail"),
        ("country", "Atlantis", "country", "pass"),
        ("country", "Turkey", "country", "pass"),
        ("url", "example org/53", "url", "pass"),
    ],
)
def test_one_bad_cell_gives_one_finding(rows, run, column, value, rule, verdict):
    rows[0][column] = value
    report = run(rows)
    assert [(f.item_id, f.row, f.rule) for f in report.findings] == [("53", 1, f"schema.{rule}")]
    assert report.verdict == verdict
    assert report.rule("expectations.suite").status == {"fail": "failed", "pass": "passed"}[verdict]


def test_repeated_ids_warn_and_stay_traceable_by_row(rows, run):
    rows[5]["orig_idx"] = "53"
    rows[6]["orig_idx"] = rows[7]["orig_idx"] = ""
    report = run(rows)
    assert (report.verdict, [(f.item_id, f.row) for f in report.findings]) == ("pass", [("53", 1), ("53", 6)])
    strict = run(rows, '[rules."schema.id-unique"]\nseverity = "error"')
    assert (strict.verdict, strict.rule("expectations.suite").status, len(strict.findings)) == ("fail", "failed", 2)


@pytest.mark.parametrize("cohort", ["divergent", ""])
def test_a_cohort_column_must_agree(run, cohort):
    rows = [item(cohort="Convergent"), item(orig_idx="2", cohort=cohort)]
    report = run(rows)
    assert [(f.item_id, f.rule, f.column) for f in report.findings] == [("2", "schema.cohort", "cohort")]
    assert report.rule("expectations.suite").status == "failed"


def test_a_missing_column_fails_by_name_while_other_rules_run(rows, run):
    for row in rows:
        row["n_dim"] = row.pop("n_dims")
    rows[0]["label_specific"] = "maybe"
    report = run(rows)
    assert [(f.rule, f.column) for f in report.findings] == [
        ("schema.columns", "n_dims"),
        ("schema.label-domain", "label_specific"),
    ]
    assert "Is 'n_dim' meant for it?" in report.findings[0].message
    assert report.rule("schema.n-dims").reason == "the file has no column n_dims"
    assert run(rows, only="schema.n-dims").verdict == "incomplete"


def test_an_extra_column_only_warns(run):
    report = run([item(notes="x")])
    assert (report.verdict, report.rule("schema.columns").status) == ("pass", "warned")


@pytest.mark.parametrize(("yes", "no"), [("true", "false"), ("1", "0")])
def test_another_label_vocabulary_is_one_message_whose_mapping_works(rows, run, yes, no):
    for row in rows:
        row.update({name: yes if row[name] == "yes" else no for name in ("label_specific", "label_generic")})
    [finding] = run(rows).findings
    assert (finding.row, finding.severity) == (None, "error")
    assert run(rows, "[labels]\n" + finding.message.partition("profile: ")[2]).findings == []


def test_panderas_own_switch_cannot_turn_the_gate_off(tmp_path):
    from pandera.config import config_context

    with config_context(validation_enabled=False):
        result = cli("run", write_rows(tmp_path / "a.csv", [item(question="")]), "--only", "schema", "--out", tmp_path)
    assert result.code == 1

import pytest
from support import SAMPLES, STANDIN, cli, dataset, item, write_profile

from specnorm_audit._reading.profiles import load_profile


def test_the_release_profile_adds_counts_to_the_invariants():
    base, release = load_profile(), load_profile("specnorm-bench-release")
    assert (len(base.columns.expected), base.release.rows) == (27, None)
    assert release.release.model_dump() == {"rows": 3919, "countries": 146, "convergent": 2971, "divergent": 948}
    assert (release.roles, release.columns) == (base.roles, base.columns)
    assert base.declared.items() < release.declared.items()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('[roles]\nsenario = "x"', "Did you mean 'scenario'?"),
        ("[relese]\nrows = 1", "Did you mean 'release'?"),
        ("[rules.context]\nbudgte = 1", "Did you mean 'budget'?"),
        ('[rules."context.cross_region"]\nbudget = 1', "Did you mean 'context.cross-region'?"),
        ("[rules.context]\nbudget = 1.0", "a count (12) or a rate"),
        ("[rules.context]\nbudget = true", "a count (12) or a rate"),
        ('[rules.context]\nseverity = "fatal"', "'error' or 'warning', not 'fatal'"),
        ("rules = 3", "rules"),
        ("[release]\nrows = -1", "release.rows"),
        ('[labels]\nmapping = { true = "si" }', "'si' is not one of labels.values"),
        ("[conventions]\nspecificity_cutoffs = { Low = 3, Medium = 2, High = 4 }", "must rise"),
        ("[roles", "is not TOML"),
        ("format_version = 2", "Upgrade"),
    ],
)
def test_a_broken_profile_gets_one_message_and_exit_2(tmp_path, settings, message):
    result = cli("run", STANDIN, "--profile", write_profile(tmp_path, settings), "--out", tmp_path)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


@pytest.mark.parametrize(("parent", "message"), [("profile.toml", "extends itself"), ("normod", "'normad'?")])
def test_a_broken_parent(tmp_path, parent, message):
    assert message in cli("suite", "--profile", write_profile(tmp_path, "", extends=parent)).err


def test_a_version_1_profile_opens_whole():
    profile = load_profile(SAMPLES / "profile-1.toml")
    assert (profile.policy("context.cross-region").budget, profile.policy("pair.generic-leak").budget) == (0.005, 3)
    assert profile.expectations.suites == [SAMPLES / "own.json"]
    assert (profile.roles.choices, profile.roles.question, profile.thresholds.thin_slice) == ("options", "question", 20)


def test_the_fingerprint_recipe_is_fixed_and_leaves_the_id_out():
    """Stored ledgers and baselines depend on it."""
    first, renumbered, relabelled = dataset([item(), item(orig_idx="2"), item(label_generic="yes")]).fingerprints
    assert first == renumbered == "15416b6728092e78" != relabelled

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support import read_rows, write_rows

from specnorm_audit import audit
from specnorm_audit._language.cache import OutputCache
from specnorm_audit._language.toolbox import Toolbox, cache_folder
from specnorm_audit._reading.reports import load_report


def computed(path, texts, model="model/1"):
    """The texts that had to be worked out."""
    seen = []

    def compute(chunk):
        seen.extend(chunk)
        return [text.upper().encode() for text in chunk]

    assert Toolbox(cache=OutputCache(path)).cached(model, texts, compute) == [text.upper().encode() for text in texts]
    return seen


def test_each_distinct_text_is_worked_out_once_for_each_model_version(tmp_path):
    assert computed(tmp_path / "c", ["a", "b", "a"]) == ["a", "b"]
    assert computed(tmp_path / "c", ["b", "c"]) == ["c"]
    assert computed(tmp_path / "c", ["b"], "model/2") == ["b"]


def test_a_changed_value_is_a_miss(tmp_path):
    computed(tmp_path / "c", ["a"])
    with closing(sqlite3.connect(tmp_path / "c")) as database, database:
        database.execute("UPDATE outputs SET value = x'00'")
    assert computed(tmp_path / "c", ["a"]) == ["a"]


def test_a_ruined_cache_heals_and_an_unusable_one_is_done_without(tmp_path):
    (tmp_path / "c").write_bytes(b"not a database" * 500)
    assert [computed(tmp_path / "c", ["a"]) for _ in range(2)] == [["a"], []]
    assert computed(tmp_path / "c/below a file", ["a"]) == ["a"]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    (tmp_path / "models").symlink_to(cache_folder() / "models", target_is_directory=True)
    monkeypatch.setenv("SPECNORM_AUDIT_CACHE", str(tmp_path))
    return tmp_path / "outputs.sqlite"


def test_no_cold_warm_and_corrupt_caches_and_two_runs_at_once_agree(tmp_path, empty_cache):
    data = write_rows(tmp_path / "items.csv", read_rows()[:100])

    def findings(cache=True):
        report = audit(data, only="context,pair,text,evidence,label.reasoning-conflict", cache=cache)
        assert report.verdict == "pass"
        return report.findings

    expected = findings(cache=False)
    assert expected and not empty_cache.exists()
    assert [findings(), findings()] == [expected, expected]
    content = bytearray(empty_cache.read_bytes())
    content[5000::700] = bytes(len(content[5000::700]))
    empty_cache.write_bytes(content)
    assert findings() == expected

    empty_cache.unlink(missing_ok=True)
    outs = [tmp_path / name for name in "ab"]
    only = ["--only", "context,pair,text,evidence,label.reasoning-conflict"]
    runs = [
        subprocess.Popen([sys.executable, "-m", "specnorm_audit", "run", data, *only, "--out", out]) for out in outs
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert [load_report(out / "report.json").findings for out in outs] == [expected, expected]

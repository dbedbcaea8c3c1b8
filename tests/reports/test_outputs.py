import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from reports.builders import DETECTOR, build, flags, hostile
from support import ROOT, cli, read_rows, write_rows

from specnorm_audit._core.errors import InputError
from specnorm_audit._reading.reports import load_report
from specnorm_audit._reports.outputs import OUTPUTS, clear_outputs, write_outputs


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize("audit", [build(items=[]), build(), hostile()], ids=["empty", "clean", "hostile"])
def test_every_file_is_written_and_the_report_reads_back(tmp_path, audit):
    write_outputs(audit, tmp_path)
    assert names(tmp_path) == set(OUTPUTS)
    assert load_report(tmp_path / "report.json") == audit.report
    clear_outputs(tmp_path, None)
    assert not names(tmp_path)


def test_csv_cells_are_not_formulas(tmp_path):
    write_outputs(hostile(), tmp_path)
    for name in ("findings.csv", "scores.csv", "relabel.csv"):
        rows = read_rows(tmp_path / name)
        assert rows[0]["item_id"].startswith("'=1+1")
        assert not any(cell.startswith("=") or "\x1b" in cell for row in rows for cell in row.values())


@pytest.mark.parametrize("step", range(len(OUTPUTS)))
@pytest.mark.parametrize(("owner", "call"), [(os, "fsync"), (Path, "replace")])
@pytest.mark.parametrize(
    ("trouble", "raised"), [(OSError(errno.ENOSPC, "No space"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_full_disk_or_an_interrupt_leaves_nothing(tmp_path, monkeypatch, step, owner, call, trouble, raised):
    real, calls = getattr(owner, call), iter(range(99))

    def failing(*args):
        if next(calls) == step:
            raise trouble
        return real(*args)

    monkeypatch.setattr(owner, call, failing)
    with pytest.raises(raised):
        write_outputs(build(), tmp_path)
    assert not names(tmp_path)


def test_a_killed_run_shows_no_verdict_and_the_next_tidies_up(tmp_path):
    script = (
        "import os, pathlib, sys; from reports.builders import build; from specnorm_audit._reports import outputs\n"
        "outputs._WRITERS['report.json'] = lambda *_: os._exit(9)\n"
        "outputs.write_outputs(build(), pathlib.Path(sys.argv[1]))"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT / "tests").returncode == 9
    assert names(tmp_path)
    assert not {path.name for path in tmp_path.rglob("*")} & set(OUTPUTS)
    clear_outputs(tmp_path, None)
    assert not names(tmp_path)


def test_a_run_that_cannot_start_leaves_no_earlier_pass(tmp_path):
    write_outputs(build(), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert cli("run", tmp_path / "missing.csv", "--out", tmp_path).code == 2
    assert names(tmp_path) == {"notes.txt"}


def test_one_stubborn_file_does_not_save_the_others(tmp_path):
    write_outputs(build(), tmp_path)
    (tmp_path / "report.json").unlink()
    (tmp_path / "report.json").mkdir()
    with pytest.raises(InputError, match="--out"):
        clear_outputs(tmp_path, None)
    assert names(tmp_path) == {"report.json"}


def test_a_baseline_in_the_folder_is_kept(tmp_path):
    write_outputs(build(), tmp_path)
    clear_outputs(tmp_path, tmp_path / "report.json")
    assert names(tmp_path) == {"baseline.json"}


def test_a_queue_with_answers_is_set_aside(tmp_path):
    for verdict in ("keep", "drop"):
        write_outputs(build(flags(DETECTOR, [1])), tmp_path)
        write_rows(tmp_path / "relabel.csv", [read_rows(tmp_path / "relabel.csv")[0] | {"verdict": verdict}])
        clear_outputs(tmp_path, None)
    assert [read_rows(path)[0]["verdict"] for path in sorted(tmp_path.iterdir())] == ["keep", "drop"]

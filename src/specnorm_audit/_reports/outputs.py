"""The files of the output folder. A run leaves all of them, whole, or none."""

import csv
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

from pydantic import TypeAdapter

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.report import Report
from specnorm_audit._core.safe_text import write_csv
from specnorm_audit._engine.audit import Audit
from specnorm_audit._reports.formats import as_markdown
from specnorm_audit._reports.html import as_html
from specnorm_audit._reports.junit import as_junit
from specnorm_audit._review.queue import write_queue

_FINDING_COLUMNS = ("item_id", "row", "split", "rule", "severity", "confidence", "score", "column", "quote", "message")
_DRAFTS = ".specnorm-audit-drafts-"


def _write_findings(audit: Audit, handle: BinaryIO) -> None:
    write_csv(handle, _FINDING_COLUMNS, map(attrgetter(*_FINDING_COLUMNS), audit.report.findings))


def _write_scores(audit: Audit, handle: BinaryIO) -> None:
    data = audit.data
    scores = [(None if s is None else round(float(s), 6) for s in column) for column in audit.scores.values()]
    rows = zip(data.ids, data.rows, data.splits, *scores, strict=True)
    write_csv(handle, ["item_id", "row", "split", *audit.scores], rows)


# The files that hold a verdict come last: they are the last to appear and the first to go.
_WRITERS: dict[str, Callable[[Audit, BinaryIO], object]] = {
    "findings.csv": _write_findings,
    "scores.csv": _write_scores,
    "relabel.csv": write_queue,
    "LIMITATIONS.md": lambda audit, handle: handle.write(as_markdown(audit.report).encode()),
    "report.html": lambda audit, handle: handle.write(as_html(audit)),
    "junit.xml": lambda audit, handle: handle.write(as_junit(audit.report)),
    "report.json": lambda audit, handle: handle.write(TypeAdapter(Report).dump_json(audit.report, indent=1)),
}
OUTPUTS = tuple(_WRITERS)


def clear_outputs(folder: Path, keep: Path | None) -> None:
    """Remove an earlier run's files. `keep` is the baseline, which must outlive a run that fails."""
    errors = []
    for path in (folder / name for name in reversed(OUTPUTS)):
        try:
            if keep is not None and path.exists() and path.resolve() == keep.resolve():
                path.replace(folder / "baseline.json")
            elif path.name == "relabel.csv" and path.is_file() and _holds_answers(path):
                names = (folder / f"relabel.edited-{number}.csv" for number in count(1))
                path.replace(next(name for name in names if not name.exists()))
            path.unlink(missing_ok=True)
        except OSError as error:
            errors.append(error)
    if errors:
        raise InputError(f"Cannot use {folder} for the output: {errors[0].strerror}. Choose another --out.")
    # Left by a run that was killed.
    for drafts in folder.glob(f"{_DRAFTS}*"):
        shutil.rmtree(drafts, ignore_errors=True)


def _holds_answers(queue: Path) -> bool:
    """Whether someone may have typed into the queue. One that cannot be read as we wrote it counts."""
    limit = csv.field_size_limit(2**31 - 1)
    try:
        with queue.open(encoding="utf-8-sig", newline="") as handle:
            rows = csv.reader(handle)
            header = next(rows, ["verdict"])
            first = len(header) - 1 - header[::-1].index("verdict")
            return any(any(row[first:]) for row in rows)
    except (ValueError, csv.Error):
        return True
    finally:
        csv.field_size_limit(limit)


def write_outputs(audit: Audit, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=folder, ignore_cleanup_errors=True) as drafts:
            for name, write in _WRITERS.items():
                with Path(drafts, f"{name}.part").open("wb") as handle:
                    write(audit, handle)
                    handle.flush()
                    os.fsync(handle.fileno())
            _publish(Path(drafts), folder)
    except OSError as error:
        raise InputError(
            f"Cannot write the reports in {folder}: {error.strerror or error}. Free some space or choose another --out."
        ) from error


def _publish(drafts: Path, folder: Path) -> None:
    try:
        for name in OUTPUTS:
            (drafts / f"{name}.part").replace(folder / name)
    except BaseException:
        for name in reversed(OUTPUTS):
            with suppress(OSError):
                (folder / name).unlink()
        raise

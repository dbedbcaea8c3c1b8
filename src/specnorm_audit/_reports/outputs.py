"""The files of the output folder."""

from pathlib import Path

from pydantic import TypeAdapter

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.files import replacing
from specnorm_audit._core.report import Report
from specnorm_audit._core.safe_text import write_csv
from specnorm_audit._engine.audit import Audit

OUTPUTS = ("report.json", "findings.csv", "scores.csv", "relabel.csv", "LIMITATIONS.md", "report.html", "junit.xml")
_FINDING_COLUMNS = ("item_id", "row", "split", "rule", "severity", "confidence", "score", "column", "quote", "message")


def clear_outputs(folder: Path, keep: Path | None) -> None:
    """Remove an earlier run's files. `keep` is the baseline, which must outlive a run that fails."""
    try:
        for path in (folder / name for name in OUTPUTS):
            if keep is not None and path.exists() and path.resolve() == keep.resolve():
                path.replace(folder / "baseline.json")
            path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {folder} for the output: {error.strerror}. Choose another --out.") from error


def write_outputs(audit: Audit, folder: Path) -> None:
    report, data = audit.report, audit.data
    with replacing(folder / "findings.csv") as handle:
        write_csv(handle, _FINDING_COLUMNS, ([getattr(f, name) for name in _FINDING_COLUMNS] for f in report.findings))
    with replacing(folder / "scores.csv") as handle:
        scores = [[None if s is None else round(float(s), 6) for s in column] for column in audit.scores.values()]
        rows = zip(data.ids, data.rows, data.splits, *scores, strict=True)
        write_csv(handle, ["item_id", "row", "split", *audit.scores], rows)
    # Last, so that a verdict on disk means that the run finished.
    with replacing(folder / "report.json") as handle:
        handle.write(TypeAdapter(Report).dump_json(report, indent=1))

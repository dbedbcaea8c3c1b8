"""Writing the sheets that reviewers get."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.errors import InputError
from specnorm_audit._core.files import replacing
from specnorm_audit._core.report import Report
from specnorm_audit._core.safe_text import plural, write_csv
from specnorm_audit._review import label_studio
from specnorm_audit._review.decisions import place
from specnorm_audit._review.forms import Form, blind_form, triage_form
from specnorm_audit._review.items import Items
from specnorm_audit._review.ledger import Assignment, updating
from specnorm_audit._review.queue import findings_by_index, ranked
from specnorm_audit._review.sampling import draw_sample, share_out

SUFFIXES = {"xlsx": ".xlsx", "csv": ".csv", "label-studio": ".json"}


@dataclass(frozen=True)
class Handout:
    """Who gets sheets, and where and how they are written."""

    folder: Path
    suffix: str
    reviewers: Sequence[str]
    overlap: float

    def paths(self, mode: str) -> dict[str, Path]:
        stems = {name: f"{mode}-" + re.sub(r"[^\w@-]+", "-", name) for name in self.reviewers} or {"": mode}
        if len({stem.casefold() for stem in stems.values()}) < len(self.reviewers):
            raise InputError("Two names in --reviewers would share one file. Give each reviewer a distinct name.")
        return {name: self.folder / f"{stem}{self.suffix}" for name, stem in stems.items()}


def check_audited(report: Report, data: Dataset, path: Path) -> None:
    moved = any(
        index >= len(data) or data.fingerprints[index] != findings[0].fingerprint
        for index, findings in (findings_by_index(report, data) if report.dataset.sha256 == data.sha256 else {}).items()
    )
    if moved or report.dataset.sha256 != data.sha256:
        raise InputError(
            f"{path} is the audit of {report.dataset.name} under the profile {report.profile}, not of {data.name} as "
            f"it is now under {data.profile.name}. Run the audit again, or give the right --report and --profile."
        )


def export_triage(data: Dataset, report: Report, ledger_path: Path, size: int, handout: Handout) -> list[str]:
    items, paths = Items(data), handout.paths("triage")
    flagged = ranked(report, data)
    with updating(ledger_path) as ledger:
        cases = place(ledger.verdicts.values(), items).current
        waiting = [
            item
            for item in flagged
            if item.place not in cases or not all(cases[item.place].saw(f.rule, f.column) for f in item.findings)
        ]
        queue = waiting[:size]
        if not queue:
            return ["No flagged item is waiting for a verdict, so no sheet was written."]
        refuse_overwrite(*paths.values())
        shares = share_out(len(queue), handout.reviewers, handout.overlap)
        for item, names in zip(queue, shares, strict=True):
            key = items.key(item.place)
            ledger.put(
                Assignment(
                    type="assignment",
                    item_id=data.ids[item.place],
                    fingerprint=key.fingerprint,
                    copy_of=(key.copy, key.copies),
                    reviewers=names,
                )
            )
    judged = f" ({len(flagged) - len(waiting):,} more already have verdicts)" if len(waiting) < len(flagged) else ""
    summary = f"Took the top {len(queue):,} of {plural(len(waiting), 'flagged item')}{judged}."
    return [summary, *_hand_out(triage_form(items, queue), shares, paths)]


def export_validation(
    data: Dataset, report: Report, ledger_path: Path, size: int, handout: Handout, seed: int, share: float | None
) -> list[str]:
    if not len(data):
        raise InputError(f"{data.name} has no items to sample.")
    paths = handout.paths("validation")
    refuse_overwrite(*paths.values())
    sample, draws = draw_sample(Items(data), findings_by_index(report, data), size, seed, share)
    shares = share_out(len(draws), handout.reviewers, handout.overlap)
    # The design is saved first: a sheet without it could never be read back.
    with updating(ledger_path) as ledger:
        ledger.put(sample)
        for draw, names in zip(draws.values(), shares, strict=True):
            ledger.put(draw.model_copy(update={"reviewers": names}))
    return [
        f"Drew {len(draws):,} of {plural(len(data), 'item')} from {plural(len(sample.strata), 'stratum', 'strata')}.",
        *_hand_out(blind_form(data, sample, draws), shares, paths),
        f"{ledger_path} holds the sample's labels and design. Import into it, and keep it from the reviewers.",
    ]


def refuse_overwrite(*paths: Path) -> None:
    for path in paths:
        if path.exists():
            raise InputError(f"{path} exists and may hold someone's answers. Move it away, or write somewhere else.")


def write_form(form: Form, path: Path) -> str:
    """Write in the format that the suffix names, and say what was written."""
    content, beside = io.BytesIO(), ""
    if path.suffix.lower() == ".xlsx":
        from specnorm_audit._review.workbook import write_workbook

        write_workbook(form, content)
    elif path.suffix.lower() == ".csv":
        write_csv(content, form.header, ([row.get(name, "") for name in form.header] for row in form.rows), bom=True)
    elif path.suffix.lower() == ".json":
        content.write(label_studio.tasks(form).encode())
        with replacing(path.with_suffix(".xml")) as handle:
            handle.write(label_studio.config(form).encode())
        beside = f", with the labeling config {path.with_suffix('.xml')}"
    else:
        raise InputError(f"Cannot tell a format from the name {path}. End it in .xlsx, .csv or .json (Label Studio).")
    with replacing(path) as handle:
        handle.write(content.getvalue())
    return f"Wrote {path} ({plural(len(form.rows), 'item')}){beside}."


def _hand_out(form: Form, shares: list[list[str]], paths: dict[str, Path]) -> list[str]:
    lines = []
    for name, path in paths.items():
        places = [number for number, names in enumerate(shares) if name in names or not names]
        lines.append(write_form(form.for_reviewer(name, places), path) if places else f"No item is left for {name}.")
    return lines

"""Reading a filled-in sheet of any kind into verdicts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import cast

from specnorm_audit._core.errors import InputError, suggest
from specnorm_audit._core.profile import Profile
from specnorm_audit._core.safe_text import one_line, unescape_formula
from specnorm_audit._core.table import header_key
from specnorm_audit._reading.tables import read_table
from specnorm_audit._review import columns, label_studio
from specnorm_audit._review.ledger import Action, Ledger, Verdict

# The same few names are looked up in every row.
_key = cache(header_key)


class BadCell(Exception):
    def __init__(self, column: str, problem: str) -> None:
        super().__init__(f"column {column}: {problem}")


@dataclass(frozen=True)
class Row:
    """Cells by `header_key`, so that the case and spacing of a header do not matter."""

    place: str
    cells: Mapping[str, str]
    headers: Mapping[str, str] = field(repr=False)
    # Label Studio leaves out a question that was not answered.
    sparse: bool = False

    def __getitem__(self, column: str) -> str:
        return unescape_formula(self.cells.get(_key(column), "")).strip()

    def __contains__(self, column: str) -> bool:
        return _key(column) in self.cells

    def choice(self, column: str, allowed: Sequence[str], aliases: Mapping[str, str] | None = None) -> str:
        """The cell in the spelling that `allowed` has for it. With nothing listed, anything is allowed."""
        cell = self[column]
        if not cell or cell in allowed:
            return cell
        for spelling, value in (*zip(allowed, allowed, strict=True), *(aliases or {}).items()):
            if spelling.casefold() == cell.casefold() and (value in allowed or not allowed):
                return value
        if not allowed:
            return cell
        hint = f"Choose from: {', '.join(allowed)}." if len(allowed) <= 10 else suggest(cell[:100], allowed)
        raise BadCell(column, f"'{one_line(cell, 40)}' is not allowed. {hint}")


def read_rows(path: Path, reviewer: str) -> Iterator[Row]:
    if path.suffix.lower() == ".json":
        for place, cells in label_studio.read_export(path, reviewer):
            headers = {header_key(name): name for name in cells}
            row = Row(f"{path}, {place}", {key: cells[name] for key, name in headers.items()}, headers, True)
            if "fingerprint" not in row and "ticket" not in row:
                raise InputError(f"{row.place} has no fingerprint or ticket. Use the tasks that `review export` wrote.")
            yield row
        return
    table = read_table(path, columns.OWN_COLUMNS)
    # A script that read the sheet as plain UTF-8 takes the byte order mark for part of the first header.
    headers = {header_key(name.removeprefix("\ufeff").removeprefix("ï»¿")): name for name in reversed(table.columns)}
    if not ("ticket" in headers or {"fingerprint", "verdict"} <= headers.keys()):
        raise InputError(
            f"{path} is not a review sheet: it needs the columns fingerprint and verdict, or ticket. "
            "Fill in relabel.csv or a file from `review export`, and keep its columns."
        )
    for number, line in enumerate(table.lines):
        # A cell with line breaks is still one row in the spreadsheet where it will be put right.
        place = f"row {line}" if path.suffix.lower() == ".xlsx" else _csv_place(number + table.lines[0], line)
        yield Row(f"{path}, {place}", {key: table.columns[name][number] for key, name in headers.items()}, headers)


def _csv_place(row: int, line: int) -> str:
    return f"row {row}" if row == line else f"row {row} (line {line})"


def verdict_of(row: Row, reviewer: str, ledger: Ledger, profile: Profile) -> Verdict | None:
    """None for a row that was left empty. Raises BadCell."""
    # A spreadsheet may save 1 as 1.0, and a reviewer may delete the column.
    if (version := row["sheet_version"].removesuffix(".0")) not in ("", columns.SHEET_VERSION):
        raise InputError(
            f"Nothing was imported: {row.place} has sheet_version '{one_line(version, 20)}', and this release reads "
            f"{columns.SHEET_VERSION}. Upgrade the tool, or restore the cell if it was changed."
        )
    reviewer = " ".join((row["reviewer"] or reviewer).split())
    is_open = "fingerprint" in row and ("verdict" in row or "ticket" not in row)
    return _open_verdict(row, reviewer, profile) if is_open else _blind_verdict(row, reviewer, ledger, profile)


def _open_verdict(row: Row, reviewer: str, profile: Profile) -> Verdict | None:
    action = row.choice("verdict", columns.VERDICTS)
    labels, new_labels = {}, {}
    listed = [label.strip() for label in row["label_choices"].split(columns.CHOICE_SEPARATOR) if label.strip()]
    for column, declared in _label_columns(row, profile).items():
        if columns.shown_name(column) in row:
            labels[column] = row[columns.shown_name(column)]
        label = row.choice(f"new_{column}", listed or declared, _aliases(column, profile))
        if label and label.casefold() != labels.get(column, "").casefold():
            new_labels[column] = label
    if not (action or new_labels):
        return None
    if action == "keep" and new_labels:
        raise BadCell(f"new_{min(new_labels)}", "it has a new label, but the verdict is keep. Clear it or use relabel.")
    if action == "relabel" and not new_labels:
        column = f"new_{next(iter(labels))}" if labels else "verdict"
        raise BadCell(column, "relabel needs a label that differs from the present one. Give one, or use keep.")
    fingerprint = row["fingerprint"].removeprefix("#").lower()
    if not re.fullmatch("[0-9a-f]{16}", fingerprint):
        raise BadCell("fingerprint", f"'{one_line(fingerprint, 40)}' is damaged. Copy it from the original sheet.")
    copy = re.fullmatch(
        "([1-9][0-9]{0,8}) of ([0-9]{1,9})", row["copy"] or columns.parse_copy_remark(row["reasons"]) or "1 of 1"
    )
    if not copy or int(copy[1]) > int(copy[2]):
        raise BadCell("copy", f"'{one_line(row['copy'], 40)}' is damaged. Copy it from the original sheet.")
    settles = sorted(" ".join(line.split()) for line in row["opinions"].split("\n") if columns.OPINION.search(line))
    return Verdict(
        type="verdict",
        item_id=row["item_id"],
        fingerprint=fingerprint,
        copy_of=(int(copy[1]), int(copy[2])),
        mode="adjudication" if settles else "triage",
        reviewer=reviewer,
        verdict=cast(Action, action or "relabel"),
        new_labels=new_labels,
        note=row["note"],
        labels=labels,
        seen=columns.parse_rules(row["rules"]) or columns.parse_reasons(row["reasons"]),
        cross_region=row.choice("cross_region", columns.CROSS_REGION_ANSWERS) if settles else "",
        settles=settles,
    )


def _label_columns(row: Row, profile: Profile) -> dict[str, Sequence[str]]:
    """The label columns that the sheet asks about, with the profile's values where the sheet is of its kind."""
    known = [column for column in (profile.roles.label, profile.roles.generic_label) if column]
    if any(column in row or f"new_{column}" in row for column in known):
        return dict.fromkeys(known, profile.labels.values)
    asked = [header.strip()[4:] for key, header in row.headers.items() if key.startswith("new_")]
    return {column: () for column in asked if columns.shown_name(column) in row}


def _aliases(column: str, profile: Profile) -> dict[str, str]:
    if column not in (profile.roles.label, profile.roles.generic_label):
        return {}
    # A number in place of an option's letter may have been counted from 0 or from 1.
    return {
        raw: label for raw, label in profile.labels.mapping.items() if not (profile.roles.choices and raw.isdigit())
    }


def _blind_verdict(row: Row, reviewer: str, ledger: Ledger, profile: Profile) -> Verdict | None:
    draw = ledger.draws.get(row["ticket"].lower())
    if draw is None:
        if not any(row[key] for key in row.cells if key.startswith(("answer_", "your_", "cross_region"))):
            return None
        raise BadCell(
            "ticket",
            f"the ledger has no ticket '{one_line(row['ticket'], 40)}'. Give the --ledger of `review export`.",
        )
    sample = ledger.samples[draw.sample]
    for name in (*sample.questions, *["cross_region"] * sample.asks_cross_region):
        if name not in row and not row.sparse:
            raise InputError(f"Nothing was imported: {row.place} has no column {name}. Restore it under that name.")
    allowed = [*sample.choices, columns.UNSURE] if sample.choices else []
    answers = {
        column: answer
        for name, column in sample.questions.items()
        if (answer := row.choice(name, allowed, _aliases(column, profile)))
    }
    cross_region = row.choice("cross_region", columns.CROSS_REGION_ANSWERS) if sample.asks_cross_region else ""
    if not (answers or cross_region):
        return None
    sure = {c: a for c, a in answers.items() if a.casefold() != columns.UNSURE or a in sample.choices}
    new_labels = {c: a for c, a in sure.items() if a.casefold() != draw.labels.get(c, "").casefold()}
    whole = len(sure) == len(sample.questions) and (cross_region == "no" or not sample.asks_cross_region)
    return Verdict(
        type="verdict",
        item_id=draw.item_id,
        fingerprint=draw.fingerprint,
        copy_of=draw.copy_of,
        mode="validation",
        reviewer=reviewer,
        verdict="drop" if cross_region == "yes" else "relabel" if new_labels else "keep" if whole else "unsure",
        new_labels=new_labels,
        note=row["note"],
        labels=draw.labels,
        ticket=draw.ticket,
        answers={column: sure.get(column, columns.UNSURE) for column in answers},
        cross_region=cross_region,
    )

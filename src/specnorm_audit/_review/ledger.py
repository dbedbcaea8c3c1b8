"""The ledger: JSON Lines, one record a line in a fixed order, so that it diffs and merges well."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.files import read_bytes, write_text
from specnorm_audit._review.items import ItemKey

FORMAT_VERSION = 1
_HEADING = {"format": "specnorm-audit ledger", "format_version": FORMAT_VERSION}
_LOCK_WAIT_SECONDS = 120

Mode = Literal["triage", "validation", "adjudication"]
Action = Literal["keep", "relabel", "drop", "unsure"]


class _Record(BaseModel):
    # A field that this release does not know would be lost when it rewrote the file.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class _OnItem(_Record):
    type: str
    item_id: str
    fingerprint: str
    copy_of: tuple[int, int] = (1, 1)

    @model_validator(mode="after")
    def _copy_exists(self) -> Self:
        if not 1 <= self.copy_of[0] <= self.copy_of[1]:
            raise ValueError("copy_of must be a copy's number, then the number of copies")
        return self

    @property
    def key(self) -> ItemKey:
        return ItemKey(self.fingerprint, *self.copy_of)


class Sample(_Record):
    type: Literal["sample"]
    id: str
    data: str
    sha256: str
    seed: int
    # How many items of the file each stratum holds.
    strata: dict[str, int]
    # The header of each answer's column, and the label column that it is compared with.
    questions: dict[str, str]
    choices: list[str]
    asks_cross_region: bool


class Draw(_OnItem):
    """A sampled item. Its reviewers see only the ticket."""

    type: Literal["draw"]
    sample: str
    ticket: str
    stratum: str
    chance: float
    labels: dict[str, str]
    reviewers: list[str] = []


class Assignment(_OnItem):
    """A flagged item that was sent out for triage."""

    type: Literal["assignment"]
    reviewers: list[str] = []


class Verdict(_OnItem):
    type: Literal["verdict"]
    mode: Mode
    reviewer: str
    verdict: Action
    new_labels: dict[str, str] = {}
    note: str = ""
    # The item's labels when it was reviewed.
    labels: dict[str, str] = {}
    # The rule and column of each finding that the sheet showed.
    seen: list[tuple[str, str]] = []
    ticket: str = ""
    answers: dict[str, str] = {}
    cross_region: str = ""
    # The opinions that an adjudicator was shown, and so overrules.
    settles: list[str] = []

    @property
    def bare(self) -> bool:
        """From a sheet cut down so far that it names no finding, and only the id tells exact copies apart."""
        return self.mode == "triage" and not self.seen

    @property
    def slot(self) -> tuple[ItemKey, str, str, str]:
        """A later verdict in the same slot replaces this one."""
        return self.key, self.mode, self.item_id if self.bare else self.ticket, self.reviewer.casefold()

    @property
    def outcome(self) -> str:
        """The verdict in words. Two verdicts agree when these are the same but for case."""
        changes = ", ".join(f"{column} to {label}" for column, label in sorted(self.new_labels.items()))
        return f"relabel {changes}" if self.verdict == "relabel" else self.verdict

    @property
    def opinion(self) -> str:
        return " ".join(f"{self.reviewer} ({self.mode}): {self.outcome}".split())


Record = Sample | Draw | Assignment | Verdict
_RECORD: TypeAdapter[Record] = TypeAdapter(
    Annotated[Record, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)


@dataclass
class Ledger:
    samples: dict[str, Sample] = field(default_factory=dict)
    draws: dict[str, Draw] = field(default_factory=dict)
    assignments: dict[ItemKey, Assignment] = field(default_factory=dict)
    verdicts: dict[tuple[ItemKey, str, str, str], Verdict] = field(default_factory=dict)

    def put(self, record: Record) -> Record | None:
        """Add the record, and return the one that it replaces."""
        before: Record | None
        if isinstance(record, Sample):
            before, self.samples[record.id] = self.samples.get(record.id), record
        elif isinstance(record, Draw):
            before, self.draws[record.ticket] = self.draws.get(record.ticket), record
        elif isinstance(record, Assignment):
            before, self.assignments[record.key] = self.assignments.get(record.key), record
        else:
            before, self.verdicts[record.slot] = self.verdicts.get(record.slot), record
        return before

    def text(self) -> str:
        records: list[Record] = [
            *(self.verdicts[slot] for slot in sorted(self.verdicts)),
            *(self.assignments[key] for key in sorted(self.assignments)),
            *(self.samples[name] for name in sorted(self.samples)),
            *sorted(self.draws.values(), key=lambda draw: (draw.sample, draw.ticket)),
        ]
        lines = [_HEADING, *(record.model_dump(exclude_defaults=True) for record in records)]
        return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def load_ledger(path: Path) -> Ledger:
    content = read_bytes(path, "ledger").removeprefix(b"\xef\xbb\xbf")
    lines = [(number, line) for number, line in enumerate(content.split(b"\n"), 1) if line.strip()]
    ledger = Ledger()
    if lines:
        _check_heading(path, lines[0][1])
    for number, line in lines[1:]:
        record = _parsed(line, f"{path}, line {number}")
        if ledger.put(record) not in (None, record):
            raise InputError(f"{path}, line {number} contradicts an earlier line on the same item. Remove one of them.")
    for draw in ledger.draws.values():
        if draw.sample not in ledger.samples or draw.stratum not in ledger.samples[draw.sample].strata:
            raise InputError(f"{path} has draws of sample {draw.sample} but not its design. Restore that line.")
    return ledger


@contextmanager
def updating(path: Path) -> Iterator[Ledger]:
    """The ledger, which no other process can change meanwhile. It is saved if the block ends well."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"Another command is still writing {path}. Try again when it has finished.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another --ledger.") from error
    try:
        ledger = load_ledger(path) if path.exists() else Ledger()
        yield ledger
        write_text(path, ledger.text())
    finally:
        lock.release()


def _check_heading(path: Path, line: bytes) -> None:
    try:
        heading = json.loads(line)
        version = int(heading["format_version"]) if heading["format"] == _HEADING["format"] else None
    except (ValueError, KeyError, TypeError):
        version = None
    if version is None:
        raise InputError(f"{path} is not a ledger. Give --ledger the file that `review import` wrote, or a new name.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format_version {version}; this release reads up to {FORMAT_VERSION}. Upgrade the tool."
        )


def _parsed(line: bytes, place: str) -> Record:
    if line.startswith((b"<<<<<<<", b"=======", b">>>>>>>")):
        raise InputError(f"{place} is a merge conflict marker. Keep the lines of both sides and remove the markers.")
    try:
        return _RECORD.validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        detail = ": ".join([*map(str, problem["loc"][1:]), problem["msg"]])
        raise InputError(f"{place} is not a ledger record ({detail}). Repair the line or restore it.") from error

"""What a ledger means for a run."""

from dataclasses import dataclass
from pathlib import Path

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.report import Estimate
from specnorm_audit._engine.gate import Waiver


@dataclass(frozen=True)
class Effects:
    waivers: frozenset[Waiver]
    estimates: list[Estimate]
    notices: list[str]


def ledger_effects(path: Path, data: Dataset) -> Effects:
    raise NotImplementedError

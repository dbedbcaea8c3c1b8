"""Each file in cases/ is named after a rule. A case is a name and the cells in which it differs from the sound item."""

import tomllib
from pathlib import Path

import pytest
from support import check, item

CASES = [
    pytest.param(path.stem, case, kind == "flagged", id=f"{path.stem}: {kind}: {case.pop('name')}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.toml"))
    for kind, cases in tomllib.loads(path.read_text(encoding="utf-8")).items()
    for case in cases
]


@pytest.mark.parametrize(("rule_id", "cells", "flagged"), CASES)
def test_case(rule_id, cells, flagged):
    flags = check(rule_id, [item(**cells)]).flags
    assert bool(flags) == flagged, flags

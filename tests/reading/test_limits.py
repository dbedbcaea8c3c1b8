import gzip
import io
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading.savers import FORMATS, put, save
from support import ROOT

from specnorm_audit._core.errors import InputError
from specnorm_audit._reading import limits
from specnorm_audit._reading.tables import read_table

UNDER_A_CAP = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (800 << 20, 800 << 20))
from support import cli
results = [cli("init", path) for path in sys.argv[1:]]
print(json.dumps([(result.code, result.err) for result in results]))
"""


def packed(start, repeated, megabytes):
    return gzip.compress(start) + gzip.compress(repeated * (1_000_000 // len(repeated))) * megabytes


def inflating_workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * (limits.PACKING_ALLOWANCE + 1))
    return content.getvalue()


def parquet(column):
    content = io.BytesIO()
    pq.write_table(pa.table({"a": column}), content, store_schema=False, compression="zstd")
    return content.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_past_a_limit_comes_a_refusal_within_a_memory_cap(tmp_path):
    repeated = pa.DictionaryArray.from_arrays([0] * 5000, ["x" * 5_000_001])
    cases = {
        "huge.csv": (b"a\n", "2,000,000,000 bytes"),
        "inflating.csv.gz": (packed(b"a,b\n", b"1,2\n", 5000), "when unpacked"),
        "inflating.xlsx": (inflating_workbook(), "when unpacked"),
        "inflating.parquet": (parquet(repeated), "characters in a cell"),
        "tall.parquet": (parquet(pa.nulls(limits.ROWS + 1)), "5,000,000 rows"),
        "wide.csv": ("a," * 3000 + "\n" + "1," * 3000, "2,000 columns"),
        "wide.jsonl": ("".join(f'{{"k{n}": 1}}\n' for n in range(3000)), "2,000 columns"),
        "cell.csv.gz": (packed(b"a,b\n1,2\n3,", b"x", 6), "line 3, column 'b', is past"),
        "cell.jsonl": (json.dumps({"a": "x" * 6_000_000}), "characters in a cell"),
        "line.csv.gz": (packed(b"a,b\n1,", b"x", 90), "characters in a record"),
        "line.json.gz": (packed(b'[{"a": "', b"x", 90), "characters in a record"),
        "deep.json": ("[" * 200_000, "64 levels"),
        "deep.jsonl": ('{"a": 1}\n{"a": ' + "[" * 65 + "]" * 65 + "}", "line 2 is past the limit of 64 levels"),
    }
    paths = [put(tmp_path / name, content) for name, (content, _) in cases.items()]
    with paths[0].open("r+b") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    code = f"import sys; sys.path.append({str(ROOT / 'tests')!r})\n{UNDER_A_CAP}"
    results = json.loads(subprocess.check_output([sys.executable, "-c", code, *paths]))
    paths[0].unlink()
    for (name, (_, limit)), (status, message) in zip(cases.items(), results, strict=True):
        assert (status, name in message, limit in message) == (2, True, True), message


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("limit", "value"), [("ROWS", 20), ("CELLS", 40), ("COLUMNS", 2), ("CELL_CHARACTERS", 9)])
def test_a_limit_allows_its_own_figure_and_no_more(name, limit, value, tmp_path, monkeypatch):
    path = save(tmp_path, name, [{"id": n, "text": "x" * 9} for n in range(20)])
    monkeypatch.setattr(limits, limit, value)
    assert len(read_table(path)) == 20
    monkeypatch.setattr(limits, limit, value - 1)
    with pytest.raises(InputError, match=f"past the limit of {value - 1} "):
        read_table(path)


def test_parquet_is_measured_as_it_unpacks(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="when unpacked"):
        read_table(put(tmp_path / "a.parquet", parquet(["x" * 1000] * 1000)))


def test_the_manual_states_every_limit():
    manual = (ROOT / "docs/files.md").read_text("utf-8")
    assert [name for name, value in vars(limits).items() if name.isupper() and f" {value:,} " not in manual] == []

"""Opening a data file: its packing, its format and its encoding."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Literal, cast

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._reading import limits

Format = Literal["CSV", "JSON", "Parquet", "XLSX"]
FORMATS: dict[str, Format] = {
    ".csv": "CSV",
    ".tsv": "CSV",
    ".tab": "CSV",
    ".json": "JSON",
    ".jsonl": "JSON",
    ".ndjson": "JSON",
    ".parquet": "Parquet",
    ".pq": "Parquet",
    ".xlsx": "XLSX",
    ".xlsm": "XLSX",
}
SUPPORTED = "Save it as CSV, TSV, JSON, JSON Lines, Parquet or XLSX, plain or gzipped."
CHUNK = 1 << 20

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_OTHER_FILES = {
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`.",
    rb"\xd0\xcf\x11\xe0": f"an .xls workbook, or one with a password. {SUPPORTED}",
    rb"(?i)\s*<(?:!doctype|html|\?xml)": f"a web page or XML, which a failed download can leave. {SUPPORTED}",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|\x1f\x8b|(?s:.{257})ustar[ \0]": "an archive. Unpack it first.",
    rb"```": "wrapped in a Markdown code fence. Remove the lines that start with ```.",
    rb"ARROW1|\xff\xff\xff\xff": f"an Arrow file. {SUPPORTED}",
    rb"\x80[\x02-\x05]|SQLite format|%PDF|\x89PNG|\xff\xd8\xff": f"not a table that can be read. {SUPPORTED}",
}


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Give the failures that any format can meet their messages."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path.name} is damaged or cut off ({error}). Copy or pack it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from error
    except MemoryError:
        raise InputError(f"{path.name} does not fit in this machine's memory. Audit it in parts.") from None


@dataclass(frozen=True)
class Encoding:
    codec: str
    mark: bytes = b""
    notice: str = ""


class DataFile:
    """A file that is within the limits. Its format is told by its content, and only then by its name."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        self.size = path.stat().st_size
        if not path.is_file():
            raise InputError(f"{path} is a {'folder' if path.is_dir() else 'pipe or device'}. Name a saved file.")
        if self.size > limits.FILE_BYTES:
            raise limits.exceeded(self.name, limits.FILE_BYTES, "bytes")
        with path.open("rb") as handle:
            self.gzipped = handle.read(2) == b"\x1f\x8b"
        with self.binary() as handle:
            self._head = handle.read(4096)
            while self.gzipped and handle.read(CHUNK):
                limits.check_unpacked(self.name, handle.tell(), self.size)
        if not self._head:
            raise InputError(f"{self.name} is empty. Check the step that wrote it.")
        self.format = self._format()

    def binary(self) -> IO[bytes]:
        return cast("IO[bytes]", gzip.open(self.path)) if self.gzipped else self.path.open("rb")

    def seekable(self) -> IO[bytes]:
        if not self.gzipped:
            return self.binary()
        with self.binary() as handle:
            return io.BytesIO(handle.read())

    def text(self) -> IO[str]:
        """The text after any byte order mark, with its line ends as they are."""
        encoding, handle = self.encoding, self.binary()
        handle.read(len(encoding.mark))
        return io.TextIOWrapper(handle, encoding.codec, newline="")

    def _format(self) -> Format:
        if self._head.startswith(b"PAR1\x15"):
            return "Parquet"
        if self._head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return "XLSX"
        for signature, what in _OTHER_FILES.items():
            if re.match(signature, self._head):
                raise InputError(f"{self.name} is {what}")
        named = FORMATS.get(suffix_of(self.path))
        if named in ("Parquet", "XLSX"):
            raise InputError(f"{self.name} is not {named}, whatever its name says. Rename it or export it again.")
        with self.text() as text:
            looks_like_json = re.match(r'\s*(?:\[\s*)?\{\s*"', text.read(4096))
        return "JSON" if looks_like_json else named or "CSV"

    @cached_property
    def encoding(self) -> Encoding:
        mark = next((mark for mark in _MARKS if self._head.startswith(mark)), b"")
        codec = _MARKS.get(mark) or self._unmarked_codec()
        line = self._undecodable_line(codec)
        if line is None:
            shown = codec.upper().removesuffix("-LE").removesuffix("-BE") + (" with a byte order mark" if mark else "")
            return Encoding(codec, mark, "" if shown == "UTF-8" else f"read as {shown}.")
        if codec == "utf-8" and not mark and (example := self._windows_example()):
            return Encoding("cp1252", b"", f"not UTF-8, so read as Windows-1252. Check that '{example}' looks right.")
        raise InputError(
            f"{self.name}, line {line} is not valid {codec.upper()}: the file is in another encoding, mixes two, or is "
            "cut off. Save it as UTF-8."
        )

    def _unmarked_codec(self) -> str:
        start = self._head[:64]
        even, odd = start[::2].count(0), start[1::2].count(0)
        if max(even, odd) * 4 <= len(start):
            return "utf-8"
        if min(even, odd) * 4 > max(even, odd):
            raise InputError(f"{self.name} holds binary data, not text. {SUPPORTED}")
        return "utf-16-le" if odd > even else "utf-16-be"

    def _chunks(self) -> Iterator[bytes]:
        with self.binary() as handle:
            while chunk := handle.read(CHUNK):
                yield chunk

    def _undecodable_line(self, codec: str) -> int | None:
        decoder, line = codecs.getincrementaldecoder(codec)(), 1
        try:
            for chunk in self._chunks():
                line += decoder.decode(chunk).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].decode(codec, "replace").count("\n")
        return None

    def _windows_example(self) -> str:
        """Some accented text, if Windows-1252 is a likely reading. Nearly any bytes are a possible one."""
        high = clustered = as_utf8 = 0
        example = ""
        for chunk in self._chunks():
            try:
                text = chunk.decode("cp1252")
            except UnicodeDecodeError:
                return ""
            runs = re.findall(rb"[\x80-\xff]+", chunk)
            high += sum(map(len, runs))
            as_utf8 += sum(len(run.decode("utf-8", "ignore").encode()) for run in runs)
            # Other scripts are written wholly in high bytes, where Western text has an accent here and there.
            clustered += sum(len(run) for run in runs if len(set(run)) > 3)
            clustered += sum(map(len, re.findall(rb"(?:[\x81-\x84\x88-\x8c][\x40-\xfc]){2,}", chunk)))
            if not example and (first := re.search(r"[^\0-\x7f]", text)):
                example = ascii(first[0]) if first[0].isspace() else text[max(0, first.start() - 12) : first.end() + 12]
        return one_line(example) if max(clustered, as_utf8) * 2 < high else ""

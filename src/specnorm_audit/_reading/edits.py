"""What a rewrite is asked to do, and how a text file takes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO

from specnorm_audit._core.errors import InputError
from specnorm_audit._reading.builder import TableBuilder
from specnorm_audit._reading.streams import CHUNK, DataFile

# The characters from one offset up to another, and what takes their place.
Splice = tuple[int, int, str]


@dataclass(frozen=True)
class Edits:
    """Records and columns go by their place, from 0, in `read`: the file as it was read."""

    read: TableBuilder
    cells: dict[int, dict[int, str]]
    dropped: frozenset[int]


def write_spliced(file: DataFile, splices: Iterable[Splice], out: IO[bytes]) -> None:
    """Copy the file's text in its own encoding, but for the splices."""
    codec = file.encoding.codec
    out.write(file.encoding.mark)
    with file.text() as text:
        offset = 0
        for start, end, replacement in sorted(splices):
            for done in range(offset, start, CHUNK):
                out.write(text.read(min(CHUNK, start - done)).encode(codec))
            text.read(end - start)
            offset = end
            try:
                out.write(replacement.encode(codec))
            except UnicodeEncodeError as error:
                raise InputError(
                    f"The encoding of {file.name} ({codec}) cannot hold {replacement!r}. Save it as UTF-8 first."
                ) from error
        while chunk := text.read(CHUNK):
            out.write(chunk.encode(codec))

"""Model outputs on disk, addressed by content. Whatever goes wrong here is a miss, never a wrong answer."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path


def _digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"\0".join(parts)).digest()[:16]


def _key(model: str, text: str) -> bytes:
    return _digest(model.encode(), text.encode("utf-8", "surrogatepass"))


@dataclass(frozen=True)
class OutputCache:
    path: Path

    def get(self, model: str, texts: Collection[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        if texts:
            with suppress(sqlite3.Error, OSError), self._open() as database:
                for text in texts:
                    key = _key(model, text)
                    row = database.execute("SELECT value, seal FROM outputs WHERE key = ?", (key,)).fetchone()
                    if row and isinstance(row[0], bytes) and row[1] == _digest(key, row[0]):
                        found[text] = row[0]
        return found

    def put(self, model: str, outputs: Mapping[str, bytes]) -> None:
        keyed = [(_key(model, text), value) for text, value in outputs.items()]
        with suppress(sqlite3.Error, OSError), self._open() as database, database:
            rows = [(key, value, _digest(key, value)) for key, value in keyed]
            database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # The outputs derive from private text.
        self.path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(self.path, timeout=10)) as database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB, seal BLOB)")
                yield database
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self.path.unlink(missing_ok=True)
            raise

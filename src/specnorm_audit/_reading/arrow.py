"""Parquet files, and the Arrow tables behind Hugging Face datasets."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._reading import limits
from specnorm_audit._reading.builder import TableBuilder
from specnorm_audit._reading.edits import Edits
from specnorm_audit._reading.streams import DataFile

# Small, since each row may unpack to megabytes before it can be measured.
_BATCH = 32


def read(file: DataFile, known_columns: Collection[str]) -> TableBuilder:
    builder = TableBuilder(file.name, known_columns, "row")
    with _opened(file) as parquet:
        facts, schema = parquet.metadata, parquet.schema_arrow
        limits.check_shape(file.name, facts.num_rows, len(schema))
        groups = map(facts.row_group, range(facts.num_row_groups))
        limits.check_unpacked(file.name, sum(group.total_byte_size for group in groups), file.size)
        batches = _counted(parquet.iter_batches(_BATCH, use_threads=False), file.name)
        fill(builder, schema.names, batches, _class_names(schema))
    return builder


def _counted(batches: Iterable[Any], name: str) -> Iterator[Any]:
    # A value that repeats is stored once, so the sizes that the file declares can be far below what it unpacks to.
    total = 0
    for batch in batches:
        total += sum(column.nbytes for column in batch.columns if not pa.types.is_dictionary(column.type))
        if total > limits.UNPACKED_BYTES:
            raise limits.exceeded(name, limits.UNPACKED_BYTES, "bytes when unpacked")
        yield batch


def fill(builder: TableBuilder, header: list[str], batches: Iterable[Any], class_names: dict[str, list[str]]) -> None:
    """A ClassLabel is read as its name, which is what the same dataset holds as CSV. -1 means no label."""
    for name in header:
        builder.add_column(name)
    classes = {name: dict(enumerate(names)) | {-1: ""} for name, names in class_names.items() if name in header}
    for name in classes:
        builder.note(
            f"the numbers in {name} are read as their class names ({one_line(', '.join(class_names[name]), 60)})."
        )

    def values(name: str, column: Any) -> list[Any]:
        if pa.types.is_float32(column.type):
            # By way of text, so that 0.1 does not become 0.10000000149.
            column = column.cast(pa.string()).cast(pa.float64())
        plain: list[Any] = column.to_pylist()
        if name in classes and pa.types.is_primitive(column.type):
            return [classes[name].get(value, value) for value in plain]
        return plain

    for batch in batches:
        builder.add_values(batch.num_rows, map(values, header, batch.columns))


def _class_names(schema: Any) -> dict[str, list[str]]:
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {
            name: [str(label) for label in feature["names"]]
            for name, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel" and feature.get("names")
        }
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}


@contextmanager
def _opened(file: DataFile) -> Iterator[Any]:
    try:
        with file.seekable() as handle:
            yield pq.ParquetFile(handle, pre_buffer=False, page_checksum_verification=True)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = one_line(str(error), 120)
        raise InputError(f"{file.name} is a damaged or cut-off Parquet file ({cause}). Export it again.") from error


def write(file: DataFile, edits: Edits, out: IO[bytes]) -> None:
    with _opened(file) as parquet:
        table, facts = parquet.read(use_threads=False), parquet.metadata
    classes = _class_names(table.schema)
    for place in {place for values in edits.cells.values() for place in values}:
        field, column = table.field(place), table.column(place)
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        new = {
            index: _typed(values[place], kind, classes.get(field.name), f"{field.name} in {file.name}")
            for index, values in edits.cells.items()
            if place in values
        }
        table = table.set_column(place, field, _replaced(column, new))
    if edits.dropped:
        cuts = [-1, *sorted(edits.dropped), len(table)]
        table = pa.concat_tables(table[cuts[n] + 1 : cuts[n + 1]] for n in range(len(cuts) - 1)).combine_chunks()
    first = facts.row_group(0)
    stored = [first.column(place) for place in range(first.num_columns)]
    codec = stored[0].compression
    pq.write_table(
        table,
        out,
        row_group_size=max(first.num_rows, 1),
        compression={"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4", "UNKNOWN": "SNAPPY"}.get(codec, codec),
        use_deprecated_int96_timestamps=any(column.physical_type == "INT96" for column in stored),
    )


def _replaced(column: Any, new: dict[int, Any]) -> Any:
    """`new` holds an array of one value for each index."""
    whole = column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        # Categories keep their order, and new ones go last.
        categories, codes = whole.dictionary.to_pylist(), whole.indices.to_pylist()
        for index, array in new.items():
            if (value := array[0].as_py()) is not None and value not in categories:
                categories.append(value)
            codes[index] = None if value is None else categories.index(value)
        kind = column.type
        return pa.DictionaryArray.from_arrays(
            pa.array(codes, kind.index_type), pa.array(categories, kind.value_type), ordered=kind.ordered
        )
    pieces, done = [], 0
    for index in sorted(new):
        pieces += [whole[done:index], new[index]]
        done = index + 1
    return pa.concat_arrays([*pieces, whole[done:]])


def _typed(text: str, kind: Any, class_names: list[str] | None, where: str) -> Any:
    if not text:
        return pa.nulls(1, kind)
    by_class = class_names is not None and pa.types.is_integer(kind)
    try:
        if class_names and by_class:
            return pa.array([class_names.index(text)], kind)
        return pa.array([json.loads(text)], kind) if pa.types.is_nested(kind) else pa.array([text]).cast(kind)
    except (pa.ArrowException, ValueError) as error:
        holds = f"the classes {one_line(', '.join(class_names or []))}" if by_class else f"{kind} values"
        raise InputError(
            f"{where} holds {holds}, so it cannot take '{one_line(text, 60)}'. Use one of them."
        ) from error

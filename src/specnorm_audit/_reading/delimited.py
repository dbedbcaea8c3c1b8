"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, NamedTuple

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.safe_text import plural
from specnorm_audit._reading import limits
from specnorm_audit._reading.builder import TableBuilder
from specnorm_audit._reading.edits import Edits, Splice, write_spliced
from specnorm_audit._reading.headers import SAMPLE_ROWS, filled, header_place, matches, title_notice
from specnorm_audit._reading.streams import CHUNK, DataFile, suffix_of

_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "vertical bars"}
_QUOTED = r'"(?:[^"]++|"")*+"'


class _Record(NamedTuple):
    line: int
    cells: list[str]
    raw: str


class _Misshapen(InputError):
    def __init__(self, message: str, line: int, *, cut_off: bool = False) -> None:
        super().__init__(message)
        self.line, self.cut_off = line, cut_off


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]
    # The lines up to the end of the header, and the rows among them that are above it.
    top_lines: int
    titles: list[list[str]]
    width: int
    spaced: bool
    quoted: bool = True

    def spans(self, raw: str) -> list[tuple[int, int]]:
        """Where each cell is in a record's text, quotes included."""
        plain = rf"[^{self.separator}\r\n]*"
        cell = re.compile(f"{' *' if self.spaced else ''}({f'{_QUOTED}|{plain}' if self.quoted else plain}) *")
        spans, offset = [], 0
        while match := cell.match(raw, offset):
            spans.append(match.span(1))
            if raw[match.end() : match.end() + 1] != self.separator:
                break
            offset = match.end() + 1
        return spans


def read(file: DataFile, known_columns: Collection[str]) -> TableBuilder:
    return _read(file, known_columns)[0]


def write(file: DataFile, edits: Edits, out: IO[bytes]) -> None:
    layout = _read(file, edits.read.known_columns)[1]
    by_line = {edits.read.lines[index]: index for index in (*edits.cells, *edits.dropped)}
    splices: list[Splice] = []
    with file.text() as text:
        offset = sum(map(len, islice(text, layout.top_lines)))
    for line, _, raw in _records(file, layout):
        index = by_line.get(line, -1)
        if index in edits.dropped:
            splices.append((offset, offset + len(raw), ""))
        for place, value in edits.cells.get(index, {}).items():
            start, end = layout.spans(raw)[place]
            splices.append((offset + start, offset + end, _written(value, raw[start:end], layout, file)))
        offset += len(raw)
    write_spliced(file, splices, out)


def _written(value: str, old: str, layout: _Layout, file: DataFile) -> str:
    breaks = any(mark in value for mark in (layout.separator, "\r", "\n"))
    if not layout.quoted:
        if breaks:
            raise InputError(f"{file.name} has no quoting, so a cell cannot hold {value!r}. Leave out the break.")
        return value
    if breaks or '"' in value or old.startswith('"') or (layout.spaced and value.startswith(" ")):
        return '"' + value.replace('"', '""') + '"'
    return value


def _read(file: DataFile, known_columns: Collection[str]) -> tuple[TableBuilder, _Layout]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    layout = _layout(file, known_columns)
    if layout.separator != "\t" or len(layout.header) == 1:
        return _filled(file, layout, known_columns), layout
    # Some programs quote TSV cells and others never do. Read as quoted, a cell of the second kind that opens with a
    # quote swallows rows, so where each line is a whole row and the quotes say otherwise, the lines are believed.
    plain = replace(layout, quoted=False, width=_width(layout.header, _first_lines(file, layout)))
    rows, bare, doubled = 0, False, False
    try:
        for _, cells in _rows(file, plain, TableBuilder(file.name, ())):
            rows += 1
            for cell in (cell for cell in cells if '"' in cell):
                # A program that quotes cells leaves no quote bare, and doubles those inside.
                bare |= not cell.lstrip().startswith('"')
                doubled |= '""' in cell
    except _Misshapen as error:
        try:
            return _filled(file, layout, known_columns), layout
        except _Misshapen as other:
            # The reading that got further is the likelier one.
            raise max(other, error, key=lambda failure: failure.line) from None
    try:
        if len((builder := _filled(file, layout, known_columns)).lines) == rows and (doubled or not bare):
            return builder, layout
    except _Misshapen as error:
        if error.cut_off:
            raise
    builder = _filled(file, plain, known_columns)
    builder.note("quotation marks are read as text, since each line is one whole row.")
    return builder, plain


def _first_lines(file: DataFile, layout: _Layout) -> list[list[str]]:
    return [record.cells for record in islice(_records(file, replace(layout, quoted=False)), SAMPLE_ROWS)]


def _layout(file: DataFile, known_columns: Collection[str]) -> _Layout:
    with file.text() as text:
        sample = text.read(CHUNK // 16)
        if sample.count("\n") < SAMPLE_ROWS // 2:
            sample += text.read(CHUNK * 8)
    usual = "\t" if suffix_of(file.path) in (".tsv", ".tab") else ","
    declared = re.match(r'"?sep=([,;|\t])"?[\r\n]', sample, re.IGNORECASE)
    separators = [declared[1]] if declared else dict.fromkeys([usual, *_SEPARATORS])
    trials = [_trial(sample, mark, known_columns) for mark in separators if declared or mark == usual or mark in sample]
    if None in trials:
        raise InputError(f"{file.name} has no header and no data rows. Check the step that wrote it.")
    return max(filter(None, trials), key=lambda trial: trial[0])[1]


def _trial(sample: str, separator: str, known: Collection[str]) -> tuple[tuple[float, ...], _Layout] | None:
    """The layout that a separator gives, and how well it fits."""
    lines = io.StringIO(sample, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    found = list(islice(((reader.line_num, row) for row in reader if any(map(str.strip, row))), SAMPLE_ROWS))
    if not found:
        return None
    rows = [row for _, row in found]
    place = header_place(rows, known)
    top_lines, header, body = found[place][0], rows[place], rows[place + 1 :]
    lines.seek(0)
    header_line = next(islice(lines, top_lines - 1, None))
    width = _width(header, body)
    layout = _Layout(separator, header, top_lines, rows[:place], width, f"{separator} " in header_line)
    even = sum(len(row) == width for row in body) / max(len(body), 1)
    fit = matches(header, known), len(header) > 1, even > 0.5, -place, even
    return fit, layout


def _width(header: list[str], body: list[list[str]]) -> int:
    """How many cells a row must have: as many as the header, give or take separators that trail every row."""
    named = max(place for place, name in enumerate(header) if name.strip()) + 1
    widths = Counter(
        len(row) for row in body if len(row) >= named and not filled(row[len(header) :]) and any(map(str.strip, row))
    )
    # An extra empty cell in only some rows can come from an unquoted separator, which has shifted the columns.
    return max(widths, key=lambda width: (widths[width], width == len(header)), default=len(header))


def _filled(file: DataFile, layout: _Layout, known_columns: Collection[str]) -> TableBuilder:
    builder = TableBuilder(file.name, known_columns)
    for name in layout.header[: layout.width]:
        builder.add_column(name)
    if layout.separator != ("\t" if suffix_of(file.path) in (".tsv", ".tab") else ","):
        builder.note(f"cells are separated by {_SEPARATORS[layout.separator]}.")
    if layout.titles:
        builder.note(title_notice(layout.titles))
    if layout.width > len(layout.header) or not layout.header[-1].strip():
        builder.note("rows end in a separator, which is ignored.")
    builder.add_rows(_rows(file, layout, builder))
    return builder


def _rows(file: DataFile, layout: _Layout, builder: TableBuilder) -> Iterator[tuple[int, list[str]]]:
    blank, named = 0, len(layout.header)
    for line, cells, _ in _records(file, layout):
        if not any(map(str.strip, cells)):
            blank += 1
            limits.check_shape(file.name, blank, 1)
        elif len(cells) == layout.width and (len(cells) <= named or not filled(cells[named:])):
            yield line, cells if len(cells) <= named else cells[:named]
        else:
            expected = named if len(cells) == layout.width else layout.width
            others = "the header has" if expected == named else "other rows have"
            cause = (
                "A cell may be missing, or the file cut off. Complete the row."
                if len(cells) < expected
                else "Remove the extra ones, or put quotes around a cell that holds the separator."
            )
            raise _Misshapen(
                f"{builder.at(line)} has {plural(len(cells), 'cell')}, but {others} {expected}. {cause}", line
            )
    if blank:
        builder.note(f"skipped {plural(blank, 'blank row')}.")


def _records(file: DataFile, layout: _Layout) -> Iterator[_Record]:
    """Every record below the header, with the text that it was read from."""
    line, taken = layout.top_lines + 1, list[str]()

    def lines(text: IO[str]) -> Iterator[str]:
        room = 0
        while piece := text.readline(limits.RECORD_CHARACTERS + 1):
            room = (room if taken else limits.RECORD_CHARACTERS) - len(piece)
            if room < 0:
                raise limits.long_record(f"{file.name}, line {line}")
            taken.append(piece)
            yield piece

    with file.text() as text:
        source = lines(text)
        for _ in islice(source, layout.top_lines):
            taken.clear()
        quote = '"' if layout.quoted else None
        reader = csv.reader(
            source, delimiter=layout.separator, quotechar=quote, skipinitialspace=layout.spaced, strict=True
        )
        while True:
            try:
                cells = next(reader, None)
            except csv.Error as error:
                cells = _loosely_quoted("".join(taken), layout)
                if cells is None:
                    raise _broken_quote(file, line, taken, at_end="end of data" in str(error)) from error
            if cells is None:
                return
            yield _Record(line, cells, "".join(taken))
            line += len(taken)
            taken.clear()


def _loosely_quoted(raw: str, layout: _Layout) -> list[str] | None:
    """The cells of a record whose only fault is spaces after a closing quote."""
    spans = layout.spans(raw)
    cells = [raw[start:end] for start, end in spans]
    if raw[spans[-1][1] :].strip() or any(cell[:1] == '"' and not re.fullmatch(_QUOTED, cell) for cell in cells):
        return None
    return [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in cells]


def _broken_quote(file: DataFile, line: int, taken: list[str], *, at_end: bool) -> _Misshapen:
    start = f"{file.name}, line {line} has a quoted cell that"
    if at_end:
        message = f"{start} never closes, so the file may be cut off. Close the quote or export the file again."
        return _Misshapen(message, line, cut_off=len(taken) == 1 and not taken[0].endswith(("\r", "\n")))
    where = f" on line {line + len(taken) - 1}" if len(taken) > 1 else ""
    return _Misshapen(
        f'{start} goes on after its closing quote{where}. Quote the whole cell and double each " in it.', line
    )

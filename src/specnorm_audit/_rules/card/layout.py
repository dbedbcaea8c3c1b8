"""A card's prose as plain lines under their headings, and the column lists among them."""

import re
from dataclasses import dataclass
from itertools import groupby

from specnorm_audit._reading.cards import BEGIN_MARKER, END_MARKER
from specnorm_audit._rules.card.statements import ColumnList

_BULLET = re.compile(r"(?:[-*+•]|[0-9]{1,2}[.)])\s+")
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*0-9]+)\*\*:?")
_COLUMNS_HEADING = re.compile(r"(?i)(?:data(?:set)? )?(?:columns|fields|schema|features)(?: \([^()]*\))?:?")
_NAMES = re.compile(r"[^\W\d][\w.-]*(?:(?:, ?| and | / )[^\W\d][\w.-]*)*")
_TABLE_HEADERS = ("column", "columns", "field", "fields", "name", "feature", "column name", "field name")


@dataclass(frozen=True)
class Line:
    """A paragraph, a list item, or a table row with " | " between its cells."""

    text: str
    heading: str
    tabular: bool = False
    # What stands before a row's first bar or a list item's colon, with its backticks.
    key: str = ""
    # The cells of the table's first row, for the rows below it.
    header: tuple[str, ...] = ()


def read_lines(prose: str) -> list[Line]:
    lines: list[Line] = []
    heading, fenced, wrapped = "", False, False
    raw_lines = ["", *(raw.strip() for raw in _without_disclosure(prose).split("\n")), ""]
    for previous, raw, following in zip(raw_lines, raw_lines[1:], raw_lines[2:], strict=False):
        continuing, wrapped = wrapped, False
        if raw.startswith(("```", "~~~")):
            fenced = not fenced
        elif fenced or not re.search(r"\w", raw):
            continue
        elif title := _title(raw, previous, following):
            heading = title
        elif raw.startswith("|") or "\t" in raw:
            cells = [cell.strip() for cell in re.split(r"[|\t]", raw.strip("|"))]
            above = lines[-1] if lines and lines[-1].tabular and re.search(r"[|\t]", previous) else None
            header = (above.header or tuple(above.text.split(" | "))) if above else ()
            lines.append(Line(" | ".join(map(_plain, cells)), heading, tabular=True, key=cells[0], header=header))
        elif continuing and not _BULLET.match(raw) and not re.match(r"[\w* ]{1,30}:", raw):
            lines[-1] = Line(f"{lines[-1].text} {_plain(raw)}", heading, key=lines[-1].key)
            wrapped = len(lines[-1].text) < 5000
        else:
            bullet = _BULLET.match(raw)
            text = raw[bullet.end() :] if bullet else raw
            lines.append(Line(_plain(text), heading, key=re.split(r":| \(| [-–—] ", text)[0] if bullet else ""))
            wrapped = True
    return lines


def column_lists(lines: list[Line]) -> list[ColumnList]:
    lists = []
    for heading, section in groupby(lines, key=lambda line: line.heading):
        entries = list(section)
        if _COLUMNS_HEADING.fullmatch(heading) and (names := _listed(entries)):
            lists.append(ColumnList(names, heading))
        for line in entries:
            inline = re.fullmatch(r"(?i)(?:columns|fields): (.*?)\.?", line.text)
            if inline and "," in inline[1] and _NAMES.fullmatch(inline[1]):
                lists.append(ColumnList(_split_names(inline[1]), line.text[:140]))
    return lists


def _listed(section: list[Line]) -> list[str]:
    """From the section's first list or table: a later one usually lists a column's values."""
    keyed = [line for line in section if line.key]
    entries = next((list(run) for _, run in groupby(keyed, key=lambda line: line.tabular)), [])
    if entries and entries[0].tabular and _plain(entries[0].key).casefold() in _TABLE_HEADERS:
        entries = entries[1:]
    names = []
    for line in entries:
        if _NAMES.fullmatch(plain := _plain(line.key)):
            names += _split_names(plain)
        else:
            names += re.findall(r"`([^`]+)`", line.key)
    return list(dict.fromkeys(names))


def _split_names(text: str) -> list[str]:
    return re.split(r", ?| and | / ", text)


def _title(raw: str, previous: str, following: str) -> str:
    if match := _HEADING.fullmatch(raw):
        return _plain(match[1] or match[2])
    if re.fullmatch(r"===+|---+", following) and not re.search(r"[|\t]", raw):
        return _plain(raw)
    # A card pasted as plain text has lost its marks: a heading is a few words alone on a line.
    alone = not previous and (not following or bool(_BULLET.match(following)) or raw.endswith(":"))
    return raw if alone and len(raw) < 60 and re.fullmatch(r"[^\W\d][^\d.:|\t]*:?", raw) else ""


def _plain(text: str) -> str:
    text = re.sub(r"\]\([^()\s]*\)|https?://\S+|</?[a-zA-Z][^<>]*>", "", text)
    return re.sub(r"[*`\[\]]|\\(?=_)|(?<!\w)_+|_(?!\w)", "", text).strip()


def _without_disclosure(prose: str) -> str:
    before, _, rest = prose.partition(BEGIN_MARKER)
    return f"{before}\n{rest.partition(END_MARKER)[2] if END_MARKER in rest else rest}"

"""The lists of column names in a card's prose."""

import re
from collections.abc import Collection
from itertools import groupby

from specnorm_audit._core.table import header_key
from specnorm_audit._rules.card.layout import COLUMNS_HEADING, Line, plain
from specnorm_audit._rules.card.statements import ColumnList

_JOINER = ", and |, ?| and | / "
_NAMES = re.compile(rf"[^\W\d][\w.-]*(?:(?:{_JOINER})[^\W\d][\w.-]*)*")
_TITLE = re.compile(r"(?i)(?:column|field|feature)(?:s|\(s\))?(?: names?)?|name")
# Such as *_extraction, which stands for several columns.
_WILDCARD = re.compile(r"(?<![*\w])\*_\w+|\b\w+_\*(?!\*)")


def column_lists(lines: list[Line], columns: Collection[str]) -> list[ColumnList]:
    """The lists under a heading that says so; failing those, the longest that mostly names the data's `columns`."""
    known = set(map(header_key, columns))
    headed, others = [], []
    for heading, section in groupby(lines, key=lambda line: line.columns_heading or line.heading):
        entries = list(section)
        runs = groupby((line for line in entries if line.cells), key=lambda line: (line.heading, line.tabular))
        lists = [ColumnList(names, title) for (title, _), run in runs if (names := _listed(list(run), known))]
        if entries[0].columns_heading and (names := _joined(lists, known)):
            headed.append(ColumnList(names, heading))
        others += [one for one in lists if _known_share(one, known) > 0.7]
        for line in entries:
            inline = re.fullmatch(r"(?i)(?:columns|fields)(?: \([0-9]+\))?: (.*?)\.?", line.text)
            if inline and "," in inline[1] and _NAMES.fullmatch(inline[1]):
                headed.append(ColumnList(re.split(_JOINER, inline[1]), line.text[:140]))
    return headed or sorted((one for one in others if len(one.names) > 2), key=lambda one: len(one.names))[-1:]


def _known_share(listed: ColumnList, known: set[str]) -> float:
    return sum(header_key(name) in known for name in listed.names) / len(listed.names)


def _joined(lists: list[ColumnList], known: set[str]) -> list[str]:
    """The names in a section on columns. A later list may give a column's values, and "Features" selling points."""
    names = []
    for place, one in enumerate(lists):
        share = _known_share(one, known)
        boasts = "feature" in one.quote.casefold() and not share and not any("_" in name for name in one.names)
        if share >= 0.5 or (place == 0 and COLUMNS_HEADING.fullmatch(one.quote) and not boasts):
            names += one.names
    return list(dict.fromkeys(names))


def _listed(run: list[Line], known: set[str]) -> list[str]:
    place = next((i for i, cell in enumerate(run[0].cells) if _TITLE.fullmatch(plain(cell))), None)
    if run[0].tabular and place is not None:
        # Up to the next table.
        rows = next((list(rows) for header, rows in groupby(run[1:], key=lambda line: line.header) if header), [])
        keys = [line.cells[place] for line in rows or run[1:] if place < len(line.cells)]
    else:
        # A deeper item gives a column's values or parts.
        keys = [line.cells[0] for line in run if line.indent <= run[0].indent]
    names = []
    for key in keys:
        bare = plain(_WILDCARD.sub("", key)).strip(", ").replace(", ,", ",")
        if not _NAMES.fullmatch(bare):
            names += [name for name in re.findall(r"`([^`]+)`", key) if "*" not in name]
        # A bare capitalised word, such as Note or Multilingual, leads a remark.
        elif "`" in key or not bare.istitle() or "_" in bare or header_key(bare) in known or place is not None:
            names += re.split(_JOINER, bare)
    return list(dict.fromkeys(names))

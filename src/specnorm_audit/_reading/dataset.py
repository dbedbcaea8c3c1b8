"""Giving tables their meaning: the profile's spelling of each column, and one spelling of each value."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from itertools import chain

from specnorm_audit._core.dataset import CONVERGENT, DIVERGENT, NEUTRAL, Dataset
from specnorm_audit._core.errors import InputError
from specnorm_audit._core.profile import Profile
from specnorm_audit._core.safe_text import one_line, plural
from specnorm_audit._core.table import Table, header_key
from specnorm_audit._reading.nested import parse_nested
from specnorm_audit._reading.sources import read_source

# Not 1.000 or 1,000, which may be one or a thousand.
_NUMBER = re.compile(r"\+?[0-9]+(?:[.,]0{1,2}|(?:\.[0-9]+)?[eE]\+?0?[0-9])?")
# Nothing that can be seen, or a list or mapping that holds nothing.
_NOTHING = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*|\[(?:\"\"|null)?\]|\{\}")
# After a letter that is not ASCII it may be half of a garbled character, which is for the rules to find.
_NO_BREAK_SPACE = re.compile("(?<=[\0-\x7f])\xa0")


def load_dataset(source: object, profile: Profile) -> Dataset:
    return build_dataset(read_source(source, profile.known_columns()), profile)


def build_dataset(tables: dict[str, Table], profile: Profile) -> Dataset:
    notices = [notice for table in tables.values() for notice in table.notices]
    parts = {split: _respelt(table, profile, notices) for split, table in tables.items()}
    names = list(dict.fromkeys(chain.from_iterable(parts.values())))
    for name in filter(profile.columns.optional.__contains__, names):
        for split in (split for split, part in parts.items() if name not in part):
            parts[split][name] = [""] * len(tables[split])
            notices.append(f"{tables[split].name}: the optional column {name} is missing, and is read as empty.")
    lacking = {name: [split for split, part in parts.items() if name not in part] for name in names}
    tidied: list[str] = []
    columns = {
        name: _normalised(name, list(chain.from_iterable(p[name] for p in parts.values())), profile, notices, tidied)
        for name in names
        if not lacking[name]
    }
    if tidied:
        notices.append(f"Spaces, line ends or accents were normalised in {one_line(', '.join(sorted(set(tidied))))}.")
    hashes = "".join(f"{table.sha256}  {split}\n" for split, table in sorted(tables.items()))
    return Dataset(
        name=", ".join(table.name for table in tables.values()),
        sha256=hashes[:64] if len(tables) == 1 else hashlib.sha256(hashes.encode()).hexdigest(),
        profile=profile,
        columns=columns,
        splits=[split for split, table in tables.items() for _ in range(len(table))],
        rows=[row for table in tables.values() for row in range(1, len(table) + 1)],
        notices=tuple(notices),
        lacking={name: splits for name, splits in lacking.items() if splits},
    )


def _respelt(table: Table, profile: Profile, notices: list[str]) -> dict[str, list[str]]:
    known = profile.known_columns()
    spellings = {header_key(name): name for name in known}
    headers: dict[str, str] = {}
    for header in table.columns:
        name = header if header in known else spellings.get(header_key(header), header)
        if name in headers:
            raise InputError(
                f"{table.name} has the header '{name}' twice, as '{headers[name]}' and '{header}'. Remove one."
            )
        headers[name] = header
    if changed := [(header, name) for name, header in headers.items() if header != name]:
        notices.append(f"{table.name}: {_example(changed, len(changed), 'header')}")
    return {name: table.columns[header] for name, header in headers.items()}


def _example(changes: list[tuple[str, str]], count: int, noun: str) -> str:
    old, new = min(changes)
    return f"{plural(count, noun)} normalised, such as '{old[:40]}' to '{one_line(new, 40)}'."


def _normalised(name: str, cells: list[str], profile: Profile, notices: list[str], tidied: list[str]) -> list[str]:
    absent = {marker.strip().casefold() for marker in profile.columns.absent}
    longest = max(map(len, absent), default=0)
    canonical = _canonical_form(name, profile)
    distinct = set(cells)
    # An id such as 1.0 beside 1.1 is a name. When every id ends that way, they were integers once.
    is_name = name == profile.roles.id and not all(cell.endswith(".0") for cell in distinct if cell)
    forms: dict[str, str] = {}
    changes = []
    for cell in distinct:
        if (text := _tidied(cell)) != cell:
            tidied.append(name)
        if text and text[0] in "[{" and (nested := parse_nested(text)):
            text = _tidied(nested)
        if _NOTHING.fullmatch(text) or (len(text) <= longest and text.casefold() in absent):
            text = ""
        elif canonical and (text := canonical(text)) != cell:
            changes.append((cell, text))
        elif len(text) < 24 and not (canonical or is_name):
            text = _untyped(text)
        if text is not cell:
            forms[cell] = text
    if changes:
        changed = {old for old, _ in changes}
        notices.append(f"{name}: {_example(changes, sum(cell in changed for cell in cells), 'value')}")
    return list(map(forms.get, cells, cells)) if forms else cells


def _tidied(cell: str) -> str:
    """Undo what a change of editor or file format does to a cell."""
    text = cell.strip(" \t\r\n\xa0\u3000")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    if "\xa0" in text:
        text = _NO_BREAK_SPACE.sub(" ", text)
    return unicodedata.normalize("NFC", encodable(text))


def encodable(text: str) -> str:
    """A lone surrogate can come from JSON, and no library downstream accepts one."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def _untyped(text: str) -> str:
    """A number or truth value that was written as text, spelt as it is when read from a typed format."""
    if text in ("True", "TRUE", "False", "FALSE"):
        return text.lower()
    return text[:-2] if text.endswith(".0") and text[:-2].removeprefix("-").isdecimal() else text


def parse_list(cell: str) -> list[str] | None:
    """The texts in a cell that holds a list of them, as JSON or as Python writes it."""
    value = json.loads(text) if cell.startswith("[") and (text := parse_nested(cell)) else None
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return list(map(encodable, value))
    return None


def label_reader(profile: Profile) -> Callable[[str], str]:
    """Spells a text as it would be spelt had it stood in the label column."""
    canonical = _one_of(profile.labels.values, profile.labels.mapping)
    return lambda cell: canonical(_tidied(parse_nested(text := _tidied(cell)) or text))


def _canonical_form(name: str, profile: Profile) -> Callable[[str], str] | None:
    roles, labels = profile.roles, profile.labels
    if name in (roles.label, roles.generic_label):
        return _one_of(labels.values, labels.mapping)
    if name == roles.specificity:
        return _one_of(profile.conventions.specificity_levels, {})
    if name == roles.cohort:
        return _one_of([CONVERGENT, DIVERGENT, NEUTRAL], {})
    return _whole_number if name == roles.dimension_count else None


def _whole_number(text: str) -> str:
    if len(text) > 30 or not _NUMBER.fullmatch(digits := unicodedata.normalize("NFKC", text)):
        return text
    number = Decimal(digits.replace(",", "."))
    return str(int(number)) if number == int(number) else text


def _one_of(values: list[str], mapping: dict[str, str]) -> Callable[[str], str]:
    exact = {value: value for value in values} | mapping
    loose = {spelling.casefold(): value for spelling, value in exact.items()}

    def canonical(text: str) -> str:
        bare = unicodedata.normalize("NFKC", text).casefold()
        return exact.get(text) or loose.get(bare) or loose.get(_whole_number(bare)) or _untyped(text)

    return canonical

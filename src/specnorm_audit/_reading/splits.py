"""Telling from file names which split each file belongs to, as the Hugging Face Hub does."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from specnorm_audit._core.errors import InputError
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._reading.streams import FORMATS, SUPPORTED, explained, suffix_of

WHOLE = "data"
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= dict.fromkeys(["validation", "valid", "val", "dev"], "validation")
_HUB_SHARD = re.compile(r"(.+?)[-_](\d+)-of-(\d+)(?:-[0-9a-f]{8,})?")
_NUMBERED = re.compile(r"(?:^|[-_. ])(?:(?:part|shard|chunk)[-_]?)?\d+$", re.IGNORECASE)
_ABOUT_THE_DATA = re.compile(
    r"(?:readme|licen[cs]e|citation|changelog|notice)(?:\.\w+)?|.*\.(?:md|py|cff|ya?ml|toml|lock)|thumbs\.db|desktop\.ini"
    r"|(?:dataset[-_](?:infos?|dict|metadata)|state|config|metadata|croissant|datapackage)\.json(?:ld)?",
    re.IGNORECASE,
)


def listed(paths: Iterable[Path]) -> str:
    names = [path.as_posix() for path in paths]
    return one_line(", ".join(names[:6]), 600) + (f" and {len(names) - 6:,} more" if len(names) > 6 else "")


def lone_split(name: str) -> str:
    """The split of a file or folder that is all there is."""
    base = _base(Path(name))
    plain = set(_words(base)) & set(_SPLITS.values())
    return _SPLITS.get(base.casefold()) or (plain.pop() if len(plain) == 1 else WHOLE)


def splits_of_files(paths: Sequence[Path], notices: list[str]) -> dict[str, list[Path]]:
    """Files that were named one by one are all read. Those that name no split are splits by their own names."""
    groups = _shard_groups(paths)
    notices += filter(None, map(_missing_shards, groups))
    if len(groups) == 1:
        return {lone_split(paths[0].name): groups[0]}

    def names(path: Path) -> list[str]:
        base = _base(path) if _HUB_SHARD.fullmatch(_stem(path)) else _stem(path)
        return [_named_split(Path(path.name)) or base, base, f"{path.absolute().parent.name}/{base}"]

    return _distinct([(names(group[0]), group) for group in groups])


def splits_of_folder(folder: Path, notices: list[str]) -> dict[str, list[Path]]:
    files = _files_under(folder)
    data = [path for path in files if suffix_of(path) in FORMATS]
    if not data:
        found = f" It holds {listed(files)}. {SUPPORTED}" if files else " Check the path."
        raise InputError(f"The folder {folder} has no data file that can be read.{found}")
    data = [path for path in data if _stem(path).casefold() != "metadata"] or data
    named = [path for path in data if _named_split(path) or _split_folder(path)]
    groups = _shard_groups(named or data)
    if missing := next(filter(None, map(_missing_shards, groups)), ""):
        raise InputError(f"In {folder}, {missing} Copy the rest, or name the files to audit.")
    if named:
        splits = _distinct([(_folder_names(group), group) for group in _by_split_folder(groups)])
    elif len(groups) == 1:
        splits = {_SPLITS.get(folder.name.casefold(), WHOLE): groups[0]}
    else:
        raise InputError(
            f"The folder {folder} has several data files and none is named for a split: {listed(data)}. Name the file "
            "or files to audit."
        )
    if left := sorted(set(files).difference(*splits.values())):
        notices.append(f"Not audited, since they are not data files of any split: {listed(left)}.")
    return {split: [folder / path for path in paths] for split, paths in splits.items()}


def _files_under(folder: Path) -> list[Path]:
    def stop(error: OSError) -> None:
        raise error

    files, seen = [], set()
    with explained(folder):
        for place, folders, names in os.walk(folder, onerror=stop, followlinks=True):
            if (real := Path(place).resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
            kept = [name for name in names if not (name.startswith((".", "~$")) or _ABOUT_THE_DATA.fullmatch(name))]
            files += [Path(place, name).relative_to(folder) for name in kept]
    return sorted(files)


def _stem(path: Path) -> str:
    name = re.sub(r"(?i)\.gz$", "", path.name)
    return Path(name).stem if suffix_of(path) in FORMATS or suffix_of(path) == ".txt" else name


def _base(path: Path) -> str:
    """The name without its ending and its shard number."""
    stem = _stem(path)
    return shard[1] if (shard := _HUB_SHARD.fullmatch(stem)) else _NUMBERED.sub("", stem)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.casefold())


def _named_split(path: Path) -> str:
    base = _base(path)
    words = _words(base)
    # The Hub's own shards carry the split's whole name, such as validation_matched.
    if _HUB_SHARD.fullmatch(_stem(path)) and base != WHOLE and (not words or words[-1] not in _SPLITS or "_" in base):
        return base
    found = {_SPLITS[word] for word in words if word in _SPLITS} or ({"test"} if base == "eval" else set())
    return found.pop() if len(found) == 1 else ""


def _split_folder(path: Path) -> Path | None:
    return next((folder for folder in path.parents if folder.name.casefold() in _SPLITS), None)


def _shard_groups(paths: Sequence[Path]) -> list[list[Path]]:
    """A closing number marks a shard only where it cannot be a version or a year: items-2 is not one."""
    groups: dict[tuple[Path, str, str], list[Path]] = {}
    for path in paths:
        stem, base = _stem(path), _base(path)
        marked = _HUB_SHARD.fullmatch(stem) or _words(stem[len(base) :]) or base.casefold() in (*_SPLITS, "")
        is_shard = stem != base and marked
        groups.setdefault((path.parent, f"{base}*" if is_shard else path.name, suffix_of(path)), []).append(path)
    return [sorted(group, key=lambda path: (len(path.name), path.name)) for group in groups.values()]


def _missing_shards(group: list[Path]) -> str:
    shards = [shard for path in group if (shard := _HUB_SHARD.fullmatch(_stem(path)))]
    totals = {int(shard[3]) for shard in shards}
    if len(totals) > 1 or len({int(shard[2]) for shard in shards}) < len(shards):
        raise InputError(f"These shards come from different exports: {listed(group)}. Remove the stale ones.")
    if totals and len(shards) < max(totals):
        return f"only {len(shards)} of the {max(totals)} shards of {shards[0][1]} are there."
    return ""


def _by_split_folder(groups: list[list[Path]]) -> list[list[Path]]:
    """All the files of one format in a split's folder are its shards, whatever their names."""
    joined: dict[object, list[Path]] = {}
    for group in groups:
        folder = _split_folder(group[0])
        joined.setdefault((folder, suffix_of(group[0])) if folder else group[0], []).extend(group)
    return list(joined.values())


def _folder_names(group: list[Path]) -> list[str]:
    if folder := _split_folder(group[0]):
        return [_SPLITS[folder.name.casefold()], folder.name]
    return [_named_split(group[0]), _base(group[0])]


def _distinct(groups: list[tuple[list[str], list[Path]]]) -> dict[str, list[Path]]:
    """Each group of files takes the first of its names that no other group has in the same place."""
    splits: dict[str, list[Path]] = {}
    for names, paths in groups:
        free = (name for place, name in enumerate(names) if sum(other[place] == name for other, _ in groups) == 1)
        if (name := next(free, None)) is None or name in splits:
            rivals = [files[0] for other, files in groups if other[-1] == names[-1] or name in other]
            raise InputError(
                f"Several files could be the split '{name or names[0]}': {listed(rivals)}. Name the files, or the one "
                "subfolder, to audit."
            )
        splits[name] = paths
    usual = ["train", "validation", "test"]
    return dict(sorted(splits.items(), key=lambda split: ([*usual, split[0]].index(split[0]), split[0])))

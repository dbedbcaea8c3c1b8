"""`audit()`: the whole of `specnorm-audit run` but its terminal."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.errors import InputError
from specnorm_audit._core.profile import Profile
from specnorm_audit._core.report import Report
from specnorm_audit._engine.attempt import no_progress
from specnorm_audit._engine.audit import run_audit, select
from specnorm_audit._language.cache import OutputCache
from specnorm_audit._language.toolbox import Toolbox, cache_folder
from specnorm_audit._reading.cards import read_card
from specnorm_audit._reading.dataset import load_dataset
from specnorm_audit._reading.profiles import DEFAULT_PROFILE, load_profile
from specnorm_audit._reading.reports import load_report
from specnorm_audit._reading.tables import read_table
from specnorm_audit._reports.outputs import clear_outputs, write_outputs
from specnorm_audit._review.effects import ledger_effects
from specnorm_audit._rules.base import Context
from specnorm_audit._rules.catalog import expand

File = str | PathLike[str]


def audit(
    data: object,
    *,
    profile: File | None = None,
    card: File | None = None,
    out: File | None = None,
    only: str | Sequence[str] | None = None,
    skip: str | Sequence[str] | None = None,
    deep: bool = False,
    responses: File | None = None,
    ledger: File | None = None,
    baseline: File | None = None,
    cache: bool = True,
    progress: Callable[[str, int, int], None] | None = None,
) -> Report:
    """Audit a benchmark and return the report. The options are those of `specnorm-audit run`.

    `data` is a file, a folder, a list of files, a pandas DataFrame, a Hugging Face Dataset, or a mapping from split
    names to any of these. Files are written only when `out` names a folder. `progress` is called with a rule's id,
    the work done and the work to do (0 when unknown). Raises InputError for input that cannot be used.
    """
    try:
        earlier = None if baseline is None else load_report(Path(baseline))
    finally:
        # Before anything else can fail, so that an earlier verdict is never taken for this run's.
        if out is not None:
            clear_outputs(Path(out), keep=None if baseline is None else Path(baseline))
    rules = select(_names(only), _names(skip))
    card_text = None if card is None else read_card(Path(card))
    dataset = open_dataset(data, profile)
    effects = None if ledger is None else ledger_effects(Path(ledger), dataset)
    context = Context(
        data=dataset,
        tools=Toolbox(dataset.profile.models, OutputCache(cache_folder() / "outputs.sqlite") if cache else None),
        deep=deep,
        card=card_text,
        responses=None if responses is None else read_table(Path(responses)),
    )
    result = run_audit(context, rules, progress or no_progress, effects.waivers if effects else frozenset(), earlier)
    if effects:
        notices = [*result.report.notices, *effects.notices]
        result = replace(result, report=replace(result.report, estimates=effects.estimates, notices=notices))
    if out is not None:
        write_outputs(result, Path(out))
    return result.report


def open_profile(name: File | None) -> Profile:
    profile = load_profile(name if name is None or isinstance(name, str) else Path(name))
    expand(profile.rules, f"The profile {profile.name}")
    return profile


class MisfitError(InputError):
    """No profile was named, and the default one does not fit the data."""


def open_dataset(source: object, profile_name: File | None) -> Dataset:
    """The data under the named profile, or under the default one if it fits."""
    profile = open_profile(profile_name)
    data = load_dataset(source, profile)
    needed = profile.needed_columns()
    found = sum(column in data.columns for column in needed)
    if profile_name is None and found < len(needed) / 4:
        raise MisfitError(
            f"The data ({data.name}) has {found} of the {len(needed)} columns of the default profile, "
            f"{DEFAULT_PROFILE}. Add `--profile FILE`. To draft one: `specnorm-audit init DATA > profile.toml`."
        )
    return data


def _names(names: str | Sequence[str] | None) -> list[str] | None:
    if names is None:
        return None
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]

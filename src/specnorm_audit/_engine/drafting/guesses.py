"""Guessing which column plays which role."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import mean

from specnorm_audit._core.dataset import CONVERGENT, DIVERGENT, NEUTRAL, Dataset
from specnorm_audit._engine.drafting.columns import Column, vocabulary
from specnorm_audit._language import countries

Test = Callable[[Column], object]
_MOST_SLICES = 3


class Guesses:
    """A name proposes a role and the values must bear it out. Values alone fill only the roles that most rules need."""

    def __init__(self, data: Dataset) -> None:
        self._splits = data.splits
        self.columns = [Column(name, cells) for name, cells in data.columns.items()]
        self._free = [c for c in self.columns if c.sample and c.rank(vocabulary()["bookkeeping"]) is None]
        self.roles: dict[str, Column] = {}
        self.reasons: dict[str, str] = {}
        self.dimensions: dict[str, Column] = {}
        self._guess_texts_and_labels()
        self.absent = self._absent_markers()
        self._guess_personas()
        self._guess_missing_label()
        self.slices = self._slices()

    def _take(self, role: str, candidates: Iterable[Column], reason: str) -> None:
        if role not in self.roles and (column := next(iter(candidates), None)):
            self.roles[role], self.reasons[role] = column, reason
            self._free.remove(column)

    def _named(self, patterns: Sequence[str], test: Test) -> list[Column]:
        ranked = [(rank, column) for column in self._free if (rank := column.rank(patterns)) is not None]
        return [column for _, column in sorted(ranked, key=lambda pair: pair[0]) if test(column)]

    def _by_name(self, role: str, test: Test, reason: str = "") -> None:
        patterns = vocabulary()["roles"][role.removeprefix("generic_")]
        self._take(role, self._named(patterns, test), reason or "by its name")

    def _guess_texts_and_labels(self) -> None:
        self._by_name("url", lambda c: c.share(lambda cell: cell.startswith(("http://", "https://"))) > 0.8, "links")
        self._by_name("id", self._identifies, "by its name, and its values are distinct")
        self._by_name("country", lambda column: column.share(countries.resolve) > 0.5)
        self._take("country", filter(_names_countries, self._free), "its values are countries")
        self._by_name("choices", lambda column: column.is_nested or column.is_prose)
        self._by_name("reasoning", lambda column: column.is_prose)
        self._by_name("evidence", lambda column: column.is_prose or column.is_nested)
        self._by_name("label", lambda column: column.is_categorical and not _is_generic(column))
        self._by_name("label", lambda column: not _is_generic(column))
        if label := self.roles.get("label"):
            self._by_name("generic_label", lambda c: _is_generic(c) and c.counts.keys() & label.counts.keys())
        self._by_name("label", _is_generic)
        self._by_name("persona", lambda column: column.is_prose and not _is_generic(column))
        self._by_name("generic_persona", lambda column: "persona" in self.roles and _is_generic(column))
        for role in ("question", "scenario"):
            self._by_name(role, lambda column: column.length > 8 and not column.is_nested)
        self._guess_texts_by_value()

    def _guess_texts_by_value(self) -> None:
        def prose() -> list[Column]:
            varied = (column for column in self._free if column.is_prose and not column.is_categorical)
            return sorted(varied, key=lambda column: -column.length)

        def asks(column: Column) -> bool:
            return column.length < 200 and column.share(lambda cell: cell.endswith(("?", "？", "؟"))) > 0.8

        self._take("question", filter(asks, prose()), "its values are questions")
        # A lone column of statements is the items themselves, and not the norms behind them.
        if len(prose()) > 1 or self.roles.keys() & {"scenario", "question"}:
            self._by_name("source_norm", lambda column: column.is_prose and column.length > 25)
        if not self.roles.keys() & {"scenario", "question"} or self.reasons.get("question", "").startswith("its"):
            self._take("scenario", prose(), "the longest text")

    def _identifies(self, column: Column) -> bool:
        distinct = len(set(zip(self._splits, column.cells, strict=True)))
        return distinct >= 0.9 * len(column.cells) and column.length < 100 and not column.is_prose

    def _absent_markers(self) -> list[str]:
        """A marker that the label column uses is a class, and one that only turns up here and there may be a word."""
        markers = set(vocabulary()["absent"])
        if label := self.roles.get("label"):
            markers -= {value.casefold() for value in label.counts}
        found = {
            value.casefold(): value
            for column in self.columns
            for value, count in Counter(column.sample).items()
            if value.casefold() in markers and (count >= 0.05 * len(column.sample) or "/" in value)
        }
        # Hidden labels are often written as -1, but only a whole split of them tells that from a class.
        if label and set(self._splits) - {s for s, cell in zip(self._splits, label.cells, strict=True) if cell != "-1"}:
            found["-1"] = "-1"
        return sorted(found.values())

    def is_present(self, cell: str) -> bool:
        return bool(cell) and not (len(cell) < 20 and cell.casefold() in map(str.casefold, self.absent))

    def _guess_personas(self) -> None:
        if "generic_label" in self.roles:
            cohorts = {CONVERGENT, DIVERGENT, NEUTRAL}
            self._by_name("cohort", lambda column: column.share(lambda cell: cell.casefold() in cohorts) > 0.9)
        if "persona" not in self.roles:
            return
        for kind, patterns in vocabulary()["dimensions"].items():
            # A dimension that no row fills still counts, so `_free` will not do.
            named = (c for c in self.columns if c.rank(patterns) is not None and c.length < 60)
            if column := next((c for c in named if c not in (*self.roles.values(), *self.dimensions.values())), None):
                self.dimensions[kind] = column
        self._free = [column for column in self._free if column not in self.dimensions.values()]
        self._by_name("dimension_count", self._counts_dimensions, "it agrees with the dimensions below")
        if "dimension_count" in self.roles:
            self._by_name("specificity", lambda column: column.is_categorical and len(column.counts) <= 10)

    def _counts_dimensions(self, column: Column) -> bool:
        rows = zip(column.cells, *(dimension.cells for dimension in self.dimensions.values()), strict=True)
        surplus = Counter(int(count) - sum(map(self.is_present, cells)) for count, *cells in rows if _is_count(count))
        # The count may include the country.
        return bool(self.dimensions) and max(surplus[0], surplus[1]) >= 0.8 * len(column.cells)

    def specificity_levels(self) -> list[str]:
        """From the fewest dimensions to the most."""
        if "specificity" not in self.roles:
            return []
        counts: dict[str, list[int]] = {}
        for level, count in zip(self.roles["specificity"].cells, self.roles["dimension_count"].cells, strict=True):
            if _is_count(count):
                counts.setdefault(level.casefold(), []).append(int(count))
        levels = [level for level in self.roles["specificity"].counts if level.casefold() in counts]
        return sorted(filter(self.is_present, levels), key=lambda level: mean(counts[level.casefold()]))

    def _guess_missing_label(self) -> None:
        classes = [column for column in self._free if column.is_categorical and len(column.counts) > 1]
        self._take("label", reversed(classes), "the last column of repeated values: check this one")

    def _slices(self) -> list[Column]:
        def divides(column: Column) -> bool:
            return column.is_categorical and 1 < len(column.counts) <= min(100, len(column.cells) / 10)

        label = self.roles.get("label")
        chosen: list[Column] = []
        others = [column for column in self._free if divides(column) and column.share(str.isdecimal) < 0.5]
        for column in dict.fromkeys([*self._named(vocabulary()["slices"], divides), *others]):
            # The label under another name, or a slice that is already there, tells nothing new.
            if not any(_same_groups(column, other) for other in filter(None, [label, *chosen])):
                chosen.append(column)
        return chosen[:_MOST_SLICES]


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 4


def _is_generic(column: Column) -> bool:
    return not set(column.words).isdisjoint(vocabulary()["generic"])


def _names_countries(column: Column) -> bool:
    # Two capitals could as well be a language, a state or an answer.
    return column.length < 40 and column.share(lambda cell: len(cell) > 3 and countries.resolve(cell)) > 0.8


def _same_groups(one: Column, other: Column) -> bool:
    return len(set(zip(one.cells, other.cells, strict=True))) == len(set(one.cells)) == len(set(other.cells))

"""The models' scores with and without the flagged items: does the paper's conclusion survive its flaws?"""

from collections import Counter
from collections.abc import Collection, Sequence
from math import sqrt

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.intervals import describe_share
from specnorm_audit._core.report import ResultTable
from specnorm_audit._rules.label.responses import ABSTAINED, Responses

_BIAS = (
    "Flagged means flagged by any rule. That includes the items that these models dispute, and dropping those "
    "raises their accuracy whether or not the labels are wrong."
)


def conclusions(data: Dataset, responses: Responses, flagged: Collection[int]) -> list[ResultTable]:
    cohorts = {"all": list(range(len(data)))}
    for name in sorted(set(data.cohorts) - {""}):
        cohorts[name] = [index for index, cohort in enumerate(data.cohorts) if cohort == name]
    scopes = {name: (rows, [index for index in rows if index not in flagged]) for name, rows in cohorts.items()}
    marks = {}
    for column, models in responses.answers.items():
        given = responses.numbered(data.columns[column])
        for model, answers in models.items():
            pairs = zip(answers, given, strict=True)
            marks[model, column] = [None if ABSTAINED in pair else pair[0] == pair[1] for pair in pairs]
    accuracies = [
        [model, column, cohort, *(_accuracy(marks[model, column], rows) for rows in both)]
        for model, column in sorted(marks)
        for cohort, both in scopes.items()
    ]
    header = ["model", "label", "cohort", "all items", "without flagged items"]
    tables = [ResultTable("Accuracy by cohort", header, accuracies, f"Abstentions are left out. {_BIAS}")]
    generic, specific = data.column_of("generic_label"), data.column_of("label")
    gaps = []
    for model in sorted({model for model, _ in marks if (model, generic) in marks and (model, specific) in marks}):
        for cohort, both in scopes.items():
            (before, sign), (after, new_sign) = (_gap(marks[model, generic], marks[model, specific], r) for r in both)
            gaps.append(
                [
                    model,
                    cohort,
                    before,
                    after,
                    f"holds: {sign}" if sign == new_sign else f"changes: {sign}, then {new_sign}",
                ]
            )
    if gaps:
        header = ["model", "cohort", "all items", "without flagged items", "conclusion"]
        caption = f"Accuracy on {generic} less accuracy on {specific}, in points, on items with both answers. {_BIAS}"
        tables.append(ResultTable("Generic-specific gap", header, gaps, caption))
    return tables


def _accuracy(marks: Sequence[bool | None], rows: list[int]) -> str:
    counts = Counter(marks[index] for index in rows)
    total = counts[True] + counts[False]
    return describe_share(counts[True], total) if total else "no answers"


def _gap(generic: Sequence[bool | None], specific: Sequence[bool | None], rows: list[int]) -> tuple[str, str]:
    """The paired difference with Bonett and Price's 95% interval, and what the interval allows one to say."""
    counts = Counter((generic[index], specific[index]) for index in rows)
    total = sum(count for pair, count in counts.items() if None not in pair)
    if not total:
        return "no answers", "no answers"
    ahead, behind = (counts[True, False] + 1) / (total + 2), (counts[False, True] + 1) / (total + 2)
    half = 1.96 * sqrt((ahead + behind - (ahead - behind) ** 2) / (total + 2))
    low, high = max(-1, ahead - behind - half), min(1, ahead - behind + half)
    gap = (counts[True, False] - counts[False, True]) / total
    sign = "generic ahead" if low > 0 else "specific ahead" if high < 0 else "no clear gap"
    return f"{100 * gap:+.1f} (95% interval {100 * low:+.1f} to {100 * high:+.1f}, n = {total:,})", sign

"""What each kind of sheet shows and asks, whatever the file format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.safe_text import one_line
from specnorm_audit._review import columns
from specnorm_audit._review.decisions import Case
from specnorm_audit._review.items import Items
from specnorm_audit._review.ledger import Draw, Sample
from specnorm_audit._review.queue import Queued, queue_header, queue_rows
from specnorm_audit._review.sampling import label_choices

_CROSS_REGION = (
    "Does the persona act under another country's or region's norms, as a traveller, migrant or guest there? "
    "A mere mention of another place, a visitor from abroad, or a past or future trip does not count."
)
_HANDLING = (
    "You may sort, filter, add columns and leave rows empty. Do not delete or rename columns, hidden ones included.",
    "Changes to an item's text are not read back. If it should be reworded, say so in the note.",
)
_NOTE = "Anything that the authors should know. Optional."


@dataclass(frozen=True)
class Question:
    prompt: str
    # Empty for free text.
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Form:
    title: str
    instructions: Sequence[str]
    header: list[str]
    rows: list[dict[str, str]]
    questions: dict[str, Question]

    def for_reviewer(self, name: str, places: Sequence[int]) -> "Form":
        return replace(self, rows=[self.rows[place] | {"reviewer": name} for place in places])


def triage_form(items: Items, queue: Sequence[Queued]) -> Form:
    header = queue_header(items.data)
    # Long and seldom needed, so kept from pushing the verdict off the screen.
    background = columns.shown_columns(items.data, ("reasoning", "evidence"))
    return Form(
        title="Review of flagged items",
        instructions=(
            "An automatic audit flagged these items, and the reasons column says why. Some flags are false alarms.",
            "Read each item and give a verdict. The items that matter most come first.",
            *_HANDLING,
        ),
        header=sorted(header, key=background.__contains__),
        rows=[dict(zip(header, map(str, row), strict=True)) for row in queue_rows(items, queue)],
        questions=_verdict_questions(items.data) | {"note": Question(_NOTE)},
    )


def blind_form(data: Dataset, sample: Sample, draws: Mapping[int, Draw]) -> Form:
    shown = columns.shown_columns(data, columns.BLIND_ROLES)
    personas = {
        data.column_of(role): data.column_of(role.replace("label", "persona")) for role in ("label", "generic_label")
    }
    choices = list(dict.fromkeys([*sample.choices, columns.UNSURE])) if sample.choices else []
    undecided = data.profile.labels.undecided
    doubt = f"Choose {undecided} if there is no one right answer, and unsure" if undecided else "Choose unsure"
    questions = {
        header: Question(
            f"The right answer{f' for the person in {personas[label]}' if personas[label] else ''}. "
            f"{doubt} if you cannot tell.",
            choices,
        )
        for header, label in sample.questions.items()
    }
    norm = data.column_of("source_norm")
    caution = f"The {norm} column gives the norm that the item was written from. It may not hold for every persona."
    if sample.asks_cross_region:
        questions["cross_region"] = Question(_CROSS_REGION, columns.CROSS_REGION_ANSWERS)
    return Form(
        title="Review of a random sample",
        instructions=(
            "Answer each item on your own, without looking it up in the dataset or asking another reviewer.",
            "Work from the top, and choose unsure rather than skip a hard item: skipping skews the result.",
            *([caution] if norm else []),
            *_HANDLING,
        ),
        header=["ticket", *shown, *questions, "reviewer", "note", "sheet_version"],
        rows=[
            {"ticket": draw.ticket, "sheet_version": columns.SHEET_VERSION}
            | {name: columns.shown_cell(data, role, index, sample.choices) for name, role in shown.items()}
            for index, draw in draws.items()
        ],
        questions=questions | {"note": Question(_NOTE)},
    )


def adjudication_form(items: Items, cases: Mapping[int, Case]) -> Form:
    form = triage_form(items, [Queued(index, 0, []) for index in cases])
    questions = _verdict_questions(items.data)
    if any(verdict.cross_region for case in cases.values() for verdict in case.verdicts):
        questions["cross_region"] = Question(_CROSS_REGION, columns.CROSS_REGION_ANSWERS)
    shown = [name for name in form.header[: form.header.index("verdict")] if name not in ("priority", "suggested")]
    return Form(
        title="Disagreements to settle",
        instructions=(
            "Reviewers disagreed on these items, or were unsure. Your verdict replaces those in the opinions column.",
            "If you drop an item whose label is also wrong, give the right label too: it counts in the error rate.",
            *_HANDLING,
        ),
        header=[*shown, "opinions", *questions, *form.header[form.header.index("reviewer") :]],
        rows=[
            row
            | {
                "rules": columns.rules_cell(case.seen),
                "reasons": row["reasons"] + _grounds(case),
                "opinions": "\n".join(dict.fromkeys(verdict.opinion for verdict in case.verdicts)),
            }
            for row, case in zip(form.rows, cases.values(), strict=True)
        ],
        questions=questions | {"note": Question(_NOTE)},
    )


def _verdict_questions(data: Dataset) -> dict[str, Question]:
    prompt = "keep: the item is sound. relabel: a label is wrong, and you give the right one. drop: remove the item."
    choices = label_choices(data)
    return {"verdict": Question(prompt, columns.VERDICTS)} | {
        f"new_{column}": Question(f"The right {column}. Leave it empty if that label stands.", choices)
        for column in data.label_columns
    }


def _grounds(case: Case) -> str:
    lines = [f"Flagged by {columns.rules_cell(case.seen)}"] if case.seen else []
    for verdict in case.verdicts:
        answers = verdict.answers | ({"cross_region": verdict.cross_region} if verdict.cross_region else {})
        said = [", ".join(f"{name} {answer}" for name, answer in answers.items()), one_line(verdict.note, 500)]
        if any(said):
            lines.append(f"{verdict.reviewer}: {'. '.join(filter(None, said))}")
    return "\n".join(lines)

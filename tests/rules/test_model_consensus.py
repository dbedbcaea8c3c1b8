import json
import random

import pytest
from support import check, dataset, item, table, write_rows

from specnorm_audit import audit
from specnorm_audit._core.errors import InputError, Skip
from specnorm_audit._rules.label.responses import ABSTAINED, answer_parser, read_responses

RULE = "label.model-consensus"
MODELS = [f"model-{n}" for n in range(6)]
OPPOSITE = {"yes": "no", "no": "yes"}


def quiz(count=200, wrong=6):
    """Items of which the first few are mislabelled, and the answers of models that are mostly right."""
    rng = random.Random(0)
    rows, answers = [], []
    for n in range(count):
        truth = n % 4
        rows.append(
            {"id": f"q{n}", "subject": "s", "question": f"Question {n}?", "answer": "ABCD"[(truth + (n < wrong)) % 4]}
            | {"choices": json.dumps(["red", "green", "blue", "grey"])}
        )
        slips = {model: rng.choice("ABCD") for model in MODELS if n >= wrong and rng.random() < 0.15}
        answers.append({"id": f"q{n}"} | dict.fromkeys(MODELS, "ABCD"[truth]) | slips)
    return rows, answers


def run(rows, answers, profile="mmlu-redux"):
    return check(RULE, rows, profile, responses=table(answers))


def pairs():
    """Models that always give the national norm. Items 0 to 39 are divergent, and 40 to 42 are mislabelled."""
    rows, answers = [], []
    for n in range(160):
        norm = ["yes", "no"][n % 2]
        specific, generic = OPPOSITE[norm] if n < 43 else norm, OPPOSITE[norm] if 40 <= n < 43 else norm
        rows.append(item(orig_idx=str(n), situation=f"Case {n}.", label_specific=specific, label_generic=generic))
        answers.append({"id": str(n)} | {f"{m}:label_{kind}": norm for m in MODELS for kind in ("specific", "generic")})
    return rows, answers


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *[
            (text, "yes")
            for text in ("Yes.", " YES", "**Yes**, it is.", "yes - it is rude", "True", '{"answer": "yes"}')
        ],
        *[
            (text, "no")
            for text in ("No, because", "No it is not", "No\nIt is rude.", "<think>Yes.</think> No", "Final answer: no")
        ],
        *[
            (text, "B")
            for text in ("(B)", "b", "B) green", "B. A mole", "The answer is (B).", r"\boxed{B}", "Option B")
        ],
        *[(text, None) for text in ("", "No idea", "Not sure", "Yes and no", "yes/no", "Yes, and no.", "no-one knows")],
        *[
            (text, None)
            for text in ("A person would", "A or B", "A, B", "N/A", "To", "The answer is a mystery", "A.I.")
        ],
    ],
)
def test_reading_an_answer(text, label):
    labels = ["yes", "no", "A", "B"]
    assert answer_parser(labels, {"true": "yes"})(text) == (ABSTAINED if label is None else labels.index(label))


def test_an_answer_may_spell_out_its_choice():
    rows, _ = quiz(2)
    answers = [{"id": "q0", "llama3:8b": "Blue."}, {"id": "q1", "llama3:8b": "pink"}]
    assert read_responses(table(answers), dataset(rows, "mmlu-redux")).answers == {"answer": {"llama3:8b": [2, -1]}}


def test_disputed_labels_are_flagged_with_the_models_answer_in_any_order():
    rows, answers = quiz()
    outcome = run(rows, answers)
    assert {(f.index, f.column, f.suggested) for f in outcome.flags} == {(n, "answer", "ABCD"[n % 4]) for n in range(6)}
    assert min(outcome.scores[:6]) > max(outcome.scores[6:])
    assert run(rows[::-1], answers).scores[::-1] == outcome.scores


def test_a_constant_model_is_set_aside_and_abstentions_do_not_vote():
    rows, answers = quiz()
    outcome = run(rows, [answer | {"stuck": "A", "shy": "I cannot say"} for answer in answers])
    assert outcome.scores == run(rows, answers).scores
    warnings = {flag.quote: flag for flag in outcome.flags if flag.index is None}
    assert sorted(warnings) == ["shy", "stuck"]
    assert warnings["stuck"].advisory
    assert "always answers 'A'" in warnings["stuck"].message
    with pytest.raises(Skip, match="always answers"):
        run(rows, [{"id": answer["id"], "stuck": "A"} for answer in answers])


def test_one_model_ranks_but_does_not_flag():
    rows, answers = quiz()
    outcome = run(rows, [{"id": answer["id"], "only": answer["model-0"]} for answer in answers])
    assert outcome.flags == []
    assert outcome.checked == 200
    assert "One model is no consensus" in outcome.notes[0]


def test_guessers_neither_drown_good_models_nor_flag_on_their_own():
    rows, answers = quiz()
    rng = random.Random(1)
    guesses = [{"id": a["id"]} | {f"guess-{n}": rng.choice("ABCD") for n in range(12)} for a in answers]
    assert sorted(f.index for f in run(rows, [a | g for a, g in zip(answers, guesses, strict=True)]).flags) == [
        *range(6)
    ]
    assert run(rows, guesses).flags == []


def test_a_dispute_counts_for_less_where_models_scatter():
    rows, answers = quiz(400)
    rng = random.Random(1)
    for row, answer in zip(rows[200:], answers[200:], strict=True):
        row["subject"] = "hard"
        answer |= {model: rng.choice("ABCD") for model in MODELS if rng.random() < 0.8}
    for index in (100, 300):
        answers[index] |= dict(zip(MODELS, "BBBBBC", strict=True))
    scores = run(rows, answers).scores
    assert scores[100] > 2 * scores[300]


@pytest.mark.parametrize("kinds", [("specific", "generic"), ("specific",)])
def test_falling_back_on_the_national_norm_is_no_label_error(kinds):
    rows, answers = pairs()
    answers = [{key: cell for key, cell in answer.items() if key.endswith(("id", *kinds))} for answer in answers]
    outcome = run(rows, answers, None)
    assert {(f.index, f.column) for f in outcome.flags} == {(n, f"label_{k}") for n in (40, 41, 42) for k in kinds}
    assert max(outcome.scores[:40]) < 0.01


def test_stray_answers_do_not_condemn_divergent_items():
    rows, answers = pairs()
    rng = random.Random(0)
    for answer in answers:
        answer |= {key: OPPOSITE[cell] for key, cell in answer.items() if key != "id" and rng.random() < 0.15}
    assert [f for f in run(rows, answers, None).flags if f.index < 40 and f.column == "label_specific"] == []


def test_swapped_labels_of_a_divergent_item_are_disputed():
    rows, answers = pairs()
    answers[0] |= {f"{model}:label_generic": "no" for model in MODELS}
    assert {f.column for f in run(rows, answers, None).flags if f.index == 0} == {"label_specific", "label_generic"}


def test_the_report_gives_accuracy_and_gap_with_and_without_flagged_items(tmp_path):
    rows, answers = pairs()
    report = audit(write_rows(tmp_path / "d.csv", rows), only=RULE, responses=write_rows(tmp_path / "r.csv", answers))
    tables = {found.title: found.rows for found in report.rule(RULE).tables}
    accuracy = {tuple(row[:3]): row[3:] for row in tables["Accuracy by cohort"]}
    before, after = accuracy["model-0", "label_specific", "convergent"]
    assert before.startswith("117 of 120 (97.5%, 95% interval")
    assert after.startswith("117 of 117")
    assert accuracy["model-0", "label_specific", "divergent"][0].startswith("0 of 40")
    assert tables["Generic-specific gap"][0][:3] == ["model-0", "all", "+25.0 (95% interval +17.8 to +31.5, n = 160)"]
    assert tables["Generic-specific gap"][0][3].startswith("+25.5")
    assert tables["Generic-specific gap"][0][4] == "holds: generic ahead"


def test_an_id_that_two_items_share_is_left_unjudged_unless_given_by_place():
    rows, answers = quiz()
    rows[1]["id"] = answers[1]["id"] = "q0"
    outcome = run(rows, answers)
    assert outcome.scores[:2] == [None, None]
    assert "split:row" in outcome.notes[0]
    answers[0]["id"], answers[1]["id"] = "data:1", "data:2"
    assert run(rows, answers).checked == 200


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([{"id": "1"}], "a column for each model"),
        ([{"id": "9", "m:label_specific": "no"}], "is the id of an item"),
        ([{"id": "1", "m:label_specifc": "no"}], "Did you mean 'label_specific'"),
        ([{"id": "1", "m": "no"}], "'m:label_specific' or 'm:label_generic'"),
        ([{"id": "1", "m:label_specific": "0"}], "labels.mapping"),
        ([{"id": "1", "m:label_generic": "no", "m: Label Generic": "no"}], "two columns"),
        ([{"id": "1", "m:label_generic": label} for label in OPPOSITE], "'1' twice"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(answers, cause):
    with pytest.raises(InputError, match=cause):
        run([item()], answers, None)


def test_without_responses_the_rule_says_how_to_turn_it_on():
    with pytest.raises(Skip, match="--responses"):
        check(RULE, [item()])

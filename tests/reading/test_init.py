import pytest
from reading.savers import json_lines, put
from support import STANDIN, cli, read_rows, write_rows

from specnorm_audit import audit
from specnorm_audit._reading.profiles import load_profile


def drafted(folder, *data):
    """The draft, once it has passed the structural rules on its own data."""
    result = cli("init", *data)
    assert (result.code, result.err) == (0, "")
    path = put(folder / "draft.toml", result.out)
    assert audit(list(data), profile=path, only="schema").exit_code == 0
    return load_profile(path)


def test_the_standin_gets_the_roles_of_its_own_profile(tmp_path):
    draft, known = drafted(tmp_path, STANDIN), load_profile()
    assert draft.roles.single() | {"cohort": "cohort"} == known.roles.single()
    assert draft.roles.dimensions == known.roles.dimensions
    assert (draft.conventions, draft.columns.absent) == (known.conventions, known.columns.absent)


def test_values_decide_where_names_say_nothing(tmp_path):
    names = {"country": "c1", "situation": "c2", "question": "c3", "url": "c4", "label_specific": "c5"}
    rows = [{new: row[old] for old, new in names.items()} for row in read_rows()]
    roles = drafted(tmp_path, write_rows(tmp_path / "items.csv", rows)).roles.single()
    assert roles == {"country": "c1", "scenario": "c2", "question": "c3", "url": "c4", "label": "c5"}


def told(n):
    return f"The ferry number {n} leaves the harbour well before dawn."


def asked(n):
    return f"When does ferry number {n} leave?"


SHAPES = {
    "entailment": (
        lambda n: {
            "pairID": f"p{n}",
            "premise": told(n),
            "hypothesis": told(-n),
            "label": ["no", "neutral", "up"][n % 3],
        },
        {"id": "pairID", "scenario": "premise", "question": "hypothesis", "label": "label"},
        ["neutral", "no", "up"],
    ),
    "paraphrase": (
        lambda n: {"sentence1": told(n), "sentence2": told(-n), "label": n % 2, "idx": n},
        {"id": "idx", "scenario": "sentence1", "question": "sentence2", "label": "label"},
        ["0", "1"],
    ),
    "duplicate questions": (
        lambda n: {"question1": asked(n), "question2": asked(-n), "is_duplicate": n % 2},
        {"scenario": "question1", "question": "question2", "label": "is_duplicate"},
        ["0", "1"],
    ),
    "yes or no": (
        lambda n: {"question": asked(n), "answer": n % 2 == 0, "passage": told(n)},
        {"scenario": "passage", "question": "question", "label": "answer"},
        ["yes", "no"],
    ),
    "multiple choice": (
        lambda n: {"question": asked(n), "choices": {"text": [told(n), "x"]}, "answerKey": "AB"[n % 2], "pred": "A"},
        {"question": "question", "choices": "choices", "label": "answerKey"},
        ["A", "B"],
    ),
    "a column for each choice": (
        lambda n: {"Question": asked(n), "A": told(n), "B": told(-n), "Answer": "AB"[n % 2]},
        {"question": "Question", "label": "Answer"},
        ["A", "B"],
    ),
    "open answers": (
        lambda n: {"problem": asked(n), "solution": told(n), "answer": str(n * 7), "level": n % 3},
        {"question": "problem", "label": "answer"},
        [],
    ),
    "extractive": (
        lambda n: {"id": f"q{n}", "context": told(n // 4), "question": asked(n), "answers": {"text": [str(n)]}},
        {"id": "id", "scenario": "context", "question": "question", "label": "answers"},
        [],
    ),
    "statements": (
        lambda n: {"statement": told(n), "speaker_id": n % 5, "verdict": ["None", "Some"][n % 2]},
        {"scenario": "statement", "label": "verdict"},
        ["None", "Some"],
    ),
    "prompts alone": (
        lambda n: {"prompt": told(n), "category": "ab"[n % 2]},
        {"scenario": "prompt", "label": "category"},
        ["a", "b"],
    ),
    "another script": (
        lambda n: {'文本 "一"\\': f"第{n}号渡轮在黎明前离开港口。", "::类别\x7f": "好坏"[n % 2]},
        {"scenario": '文本 "一"\\', "label": "::类别\x7f"},
        ["坏", "好"],
    ),
    "numbers alone": (lambda n: {"x": n / 7}, {}, []),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_common_shapes(shape, tmp_path):
    record, roles, labels = SHAPES[shape]
    draft = drafted(tmp_path, put(tmp_path / "items.jsonl", json_lines(map(record, range(1, 61)))))
    assert (draft.roles.single(), draft.labels.values) == (roles, labels)


@pytest.mark.parametrize("hidden", [{}, {"label": None}, {"label": -1}])
def test_a_split_whose_labels_are_hidden(hidden, tmp_path):
    put(tmp_path / "data/train.jsonl", json_lines({"id": n, "text": told(n), "label": n % 2} for n in range(30)))
    put(tmp_path / "data/test.jsonl", json_lines({"id": n, "Text": asked(n)} | hidden for n in range(30)))
    draft = drafted(tmp_path, tmp_path / "data")
    assert (draft.roles.id, draft.roles.label, draft.labels.values) == ("id", "label", ["0", "1"])


def test_one_row_is_enough(tmp_path):
    assert drafted(tmp_path, write_rows(tmp_path / "one.csv", read_rows()[:1])).roles.label == "label_specific"

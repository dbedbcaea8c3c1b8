"""Train the weights that tell which answer a rationale leans to, and print cross-validated figures.

It learns from data/rationales.csv and from three of the item sets, all model-written and model-labelled.
The other item sets are left for measuring.
"""

import csv
import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from specnorm_audit._rules.label.questions import read_question
from specnorm_audit._rules.label.rationales import Rationale
from specnorm_audit._rules.label.stance import features

ROOT = Path(__file__).parent.parent
ITEM_SETS = ("standin", "development-a", "development-b")
WEIGHTS = ROOT / "src/specnorm_audit/_rules/label/stance_weights.json"


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as handle:
        return list(csv.DictReader(handle))


def examples() -> list[tuple[str, str, bool]]:
    """A question, a rationale, and whether the rationale argues for yes."""
    written = read(ROOT / "training/data/rationales.csv")
    found = [(r["question"], r["reasoning"], r["answer"] == "yes") for r in written if r["answer"] != "uncertain"]
    for folder in (ROOT / "benchmarks/data" / name for name in ITEM_SETS):
        conflicts = {row["orig_idx"] for row in read(folder / "key.csv") if "reasoning_conflict" in row["defects"]}
        for row in read(folder / "items.csv"):
            conflict = row["orig_idx"] in conflicts
            if not (conflict and Rationale.read(row["label_reasoning"]).conclusion()):
                found.append((row["question"], row["label_reasoning"], (row["label_generic"] == "yes") != conflict))
    return found


def main() -> None:
    rows = [(question, text, yes) for asked, text, yes in examples() if (question := read_question(asked))]
    vectorizer = DictVectorizer(sparse=False)
    matrix = vectorizer.fit_transform([features(Rationale.read(text), question) for question, text, _ in rows])
    repeated = (matrix > 0).sum(axis=0) > 1
    matrix, names = matrix[:, repeated], vectorizer.get_feature_names_out()[repeated]
    favours = np.array([yes != question.reversed for question, _, yes in rows])
    model = LogisticRegression(C=0.4, fit_intercept=False, max_iter=1000)

    groups = [question.claim for question, _, _ in rows]
    odds = cross_val_predict(model, matrix, favours, groups=groups, cv=GroupKFold(8), method="decision_function")
    margins = np.where(favours, odds, -odds)
    print(f"{len(rows)} rationales, {np.mean(margins > 0):.0%} read rightly")
    for cut in (2, 2.5, 3, 3.5):
        print(f"beyond log odds of {cut}: {np.mean(margins > cut):.1%} right, {np.mean(margins < -cut):.1%} wrong")

    weights = zip(names, model.fit(matrix, favours).coef_[0], strict=True)
    kept = {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= 0.03}
    WEIGHTS.write_text(json.dumps(kept, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

"""Fit the models of text.off-topic and evidence.unusable, and write _rules/text/topic.json.

usage: fit_topic_models.py [SET...]    (folders with items.csv and key.csv; by default the development sets)

Sound items are the negatives. Positives are made by giving an item the norm, or the evidence, of another. Each
threshold is set on the sound items alone, so it does not depend on how many defects a dataset has.
"""

import csv
import json
import random
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from specnorm_audit._core.dataset import Dataset
from specnorm_audit._core.table import Table
from specnorm_audit._language.cache import OutputCache
from specnorm_audit._language.toolbox import Toolbox, cache_folder
from specnorm_audit._reading.dataset import build_dataset
from specnorm_audit._reading.profiles import load_profile
from specnorm_audit._rules import evidence
from specnorm_audit._rules.text import off_topic, topic

ROOT = Path(__file__).parent.parent
TARGET = ROOT / "src/specnorm_audit/_rules/text/topic.json"
IDENTITY = ["subcountry_region_extraction", "ethnicity_extraction", "religion_extraction"]
# The share of sound items that may be flagged. Most unusable evidence is far from its item, or is found by other means.
FALSE_ALARMS, EVIDENCE_FALSE_ALARMS = 0.003, 0.001
Rows = list[dict[str, str]]


def sound_rows(folders: list[Path]) -> Rows:
    rows = []
    for folder in folders:
        items, key = (
            csv.DictReader((folder / name).read_text("utf-8").splitlines(keepends=True))
            for name in ("items.csv", "key.csv")
        )
        spoilt = {"off_topic", "bad_evidence", "generation_artifact"}
        rows += [item for item, entry in zip(items, key, strict=True) if spoilt.isdisjoint(entry["defects"].split())]
    return rows


def dataset(rows: Rows) -> Dataset:
    table = Table("items.csv", {name: [row[name] for row in rows] for name in rows[0]}, "0" * 64)
    return build_dataset({"data": table}, load_profile(None))


def swapped(rows: Rows, columns: list[str]) -> Rows:
    donors = [donor for seed in range(3) for donor in random.Random(seed).sample(rows, len(rows))]
    pairs = zip(rows * 3, donors, strict=True)
    return [row | {name: donor[name] for name in columns} for row, donor in pairs if row is not donor]


def comparisons(rows: Rows, name: str) -> list[topic.Comparison]:
    if name == evidence.JUDGE:
        data = dataset(rows)
        return [one for index in range(len(data)) for one in evidence.compare(data, index)[:1]]
    if name == off_topic.JUDGES[1]:
        rows = [row | {column: ""} for row in rows for column in ("evidence", "label_reasoning")]
    if name == off_topic.JUDGES[0]:
        rows = [row | {"evidence": "", "label_reasoning": ""} for row in rows]
    data = dataset(rows)
    return [one for index in range(len(data)) for one in off_topic.compare(data, index) if one.name == name]


def features(found: list[topic.Comparison], tools: Toolbox) -> np.ndarray:
    return np.array(list(topic.features(found, tools)))


def fit(sound: np.ndarray, defective: np.ndarray, false_alarms: float) -> dict[str, object]:
    both = np.vstack([sound, defective])
    model = LogisticRegression(C=30, max_iter=1000, class_weight="balanced").fit(
        both, np.arange(len(both)) >= len(sound)
    )
    weights = model.coef_[0]
    low = np.quantile(sound @ weights, 1 - false_alarms)
    margins = both @ weights - low
    clear = np.quantile(both[margins > 0, 0], 0.99)
    print(
        f"finds {np.mean(margins[len(sound) :] > 0):.1%} of swaps, embeds {np.mean(sound[:, 0] < clear):.1%} of sound"
    )
    trend = np.polyfit(sound[:, 0], margins[: len(sound)], 1)[::-1]
    fitted = {"weights": weights, "bias": -low, "clear": clear, "trend": trend}
    return {name: np.round(value, 3).tolist() for name, value in fitted.items()}


if __name__ == "__main__":
    sets = [ROOT / "benchmarks/data/standin", *sorted(ROOT.glob("benchmarks/data/development-*"))]
    rows = sound_rows([Path(name) for name in sys.argv[1:]] or sets)
    tools = Toolbox(cache=OutputCache(cache_folder() / "training.sqlite"))
    models = {}
    for name in (*off_topic.JUDGES, evidence.JUDGE):
        print(name, end=": ")
        defective = swapped(rows, ["evidence"] if name == evidence.JUDGE else ["statement", *IDENTITY])
        sides = [features(comparisons(side, name), tools) for side in (rows, defective)]
        models[name] = fit(*sides, EVIDENCE_FALSE_ALARMS if name == evidence.JUDGE else FALSE_ALARMS)
    lines = [f'  "{name}": {json.dumps(model)}' for name, model in models.items()]
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

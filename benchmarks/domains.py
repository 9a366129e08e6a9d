"""Every method and track on five domains: `python benchmarks/domains.py [DOMAIN...] [--validation] [--row NAME]`.

Writes three files in nbs/results/, and skips the rows that are there:

- domains.csv: the field's figures, and paired gains in H over plain kernel ridge and over SigLIP 2 alone.
- made_up_names.csv: the accuracy of unseen classes that have been given meaningless names.
- few_shots.csv: what photographs of the unseen classes add, scored on their other photographs.

With --validation the first validation fold stands in for the whole data set, and no test image is read.
"""

import argparse
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from fitted import as_maps, fitted, logits, pooled
from results import RESULTS, machine
from torch import Tensor
from trials import dataset

from zsl_nb.classifier import Classifier
from zsl_nb.data.dataset import Dataset
from zsl_nb.metrics import Array, class_accuracies, harmonic_mean, report
from zsl_nb.predict import Predictor, predict
from zsl_nb.results import Results
from zsl_nb.studies import class_columns, paired_gain
from zsl_nb.training.protocol import prediction_table

DOMAINS = "animals", "dogs", "flowers", "scenes", "cub-crops"
PLAIN = {"relevance": False, "borrow": 0, "boost": 0, "photographs": False}
ROWS: dict[str, dict[str, Any]] = {
    "kernel ridge": {"use": "attributes", **PLAIN},
    "SigLIP 2 alone": {"use": "names", "photographs": False},
    "ESZSL": {"use": "attributes", "method": "eszsl"},
    "attributes": {"use": "attributes"},
    "names": {"use": "names"},
    "attributes and names": {"use": "attributes,names"},
    "attributes, best": {"use": "attributes", "preset": "best"},
    "attributes and names, best": {"use": "attributes,names", "preset": "best"},
}
BASELINES = {"ridge": "kernel ridge", "siglip": "SigLIP 2 alone"}
DEFAULTS = "attributes", "attributes and names"

# None of these is among the placeholders that the library knows.
MADE_UP = {
    "numbered": [f"Morphotype {number}" for number in range(1, 7)],
    "part numbers": ["PN-4471-B", "88213", "RX7-220", "SKU 00912", "M8x40", "B-17c"],
    "nonsense": ["Blicket", "Dax", "Wug", "Fendle", "Glorp", "Toma"],
    "Latin": [
        "Drelia fascinorum",
        "Corvina obliqua",
        "Hesperomys novus",
        "Ptilonax greyi",
        "Anthera bexleyi",
        "Lutrops minor",
    ],
    "plausible": [
        "Harlow's thornback",
        "Lesser Kivu skipper",
        "Marbled fenwick",
        "Northern tessel",
        "Okada's longtail",
        "Velvet corrigan",
    ],
}
DRAWS = 5


def images_per_second(classifier: Classifier, data: Dataset) -> float:
    """From files to ranked classes."""
    predictor = Predictor(classifier, {})
    predict(predictor, data.paths(data.trainval[:2]))
    start = time.perf_counter()
    predict(predictor, data.paths(data.trainval[:16]))
    return 16 / (time.perf_counter() - start)


@torch.no_grad()
def field_figures(name: str, classifier: Classifier, data: Dataset, rows: list[Tensor]) -> dict[str, Any]:
    maps = as_maps(classifier, rows)
    alone = name == BASELINES["siglip"]  # its bare cosines, with no doubt about any name
    scores = (classifier.separate_scores(maps)[..., 0] if alone else classifier.scores(maps)).cpu().numpy()
    gamma = classifier.calibration.gamma
    figures = report(scores, data.labels[data.test], data.is_seen, gamma)
    low, high = figures["H_interval"]
    row = {key: figures[key] for key in ("T1", "U", "S", "H")} | {"H_low": low, "H_high": high}
    return row | class_columns(prediction_table(data, data.test, scores, data.is_seen, gamma))


def gains(key: dict[str, str], figures: dict[str, Any]) -> dict[str, float]:
    """The paired gains in H over the baselines that are already in the file."""
    file = RESULTS / "domains.csv"
    if not file.exists():
        return {}
    done = pd.read_csv(file).assign(seed=0)
    done = done[(done.dataset == key["dataset"]) & (done.split == key["split"])]
    found: dict[str, float] = {}
    for short, name in BASELINES.items():
        if name in set(done.model):
            gain = paired_gain(done[done.model == name], pd.DataFrame([figures | {"seed": 0}]))
            found |= {f"over_{short}{end}": gain[f"H{end}"] for end in ("", "_low", "_high")}
    return found


def unseen_accuracies(classifier: Classifier, rows: list[Tensor], labels: Array, is_seen: Array) -> Array:
    """Each unseen class's accuracy among all classes, as `predict` ranks them."""
    unseen = ~is_seen[labels]
    return class_accuracies(logits(classifier, rows).argmax(1)[unseen], labels[unseen])


def made_up_names(key: dict[str, str], classifier: Classifier, data: Dataset, rows: list[Tensor]) -> None:
    """Rename every unseen class in turn, three or more at a time, while the others keep their names."""
    results = Results(RESULTS / "made_up_names.csv", [*key, "names"])
    labels = data.labels[data.test]
    unseen = data.table.index[np.unique(data.labels[data.test_unseen])]
    results.put(key | {"names": "real", "U": float(unseen_accuracies(classifier, rows, labels, data.is_seen).mean())})
    for style, names in MADE_UP.items() if "names" in classifier.use else ():
        accuracies = []
        for group in np.array_split(np.arange(len(unseen)), max(2, -(-len(unseen) // len(names)))):
            renamed = classifier.with_classes(data.table.rename(index=dict(zip(unseen[group], names))))
            accuracies += unseen_accuracies(renamed, rows, labels, data.is_seen)[group].tolist()
        results.put(key | {"names": style, "U": float(np.mean(accuracies))})


def few_shots(key: dict[str, str], classifier: Classifier, data: Dataset, rows: list[Tensor]) -> None:
    """Give each unseen class some of its test images, as `zsl add` would. Five are never scored."""
    labels = data.labels[data.test]
    is_unseen = ~data.is_seen[labels]
    gallery = classifier.learned.gallery
    assert gallery
    for shots in (0, 1, 2, 3, 5):
        figures = []
        for draw in range(DRAWS):
            place = pd.Series(np.random.default_rng(draw).random(len(labels))).groupby(labels).rank().to_numpy()
            given = is_unseen & (place <= shots)
            more = gallery.with_photographs(
                [x[torch.tensor(given)] for x in rows], list(data.table.index[labels[given]])
            )
            added = Classifier(replace(classifier.learned, gallery=more), data.table, classifier.hardware)
            predicted = logits(added, rows).argmax(1)
            u, s = (class_accuracies(predicted[i], labels[i]).mean() for i in (is_unseen & (place > 5), ~is_unseen))
            figures.append({"U": u, "S": s, "H": float(harmonic_mean(u, s))})
        Results(RESULTS / "few_shots.csv", [*key, "shots"]).put(key | {"shots": shots, **pd.DataFrame(figures).mean()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="*", default=DOMAINS)
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--row", action="append", choices=ROWS)
    asked = parser.parse_args()
    results = Results(RESULTS / "domains.csv", ["dataset", "split", "model"])
    for domain in asked.domains:
        data = dataset(domain).validation(1) if asked.validation else dataset(domain)
        for name in asked.row or ROWS:
            key = {"dataset": domain, "split": "validation" if asked.validation else "test", "model": name}
            if key in results:
                continue
            classifier = fitted(data, **ROWS[name])
            rows = pooled(classifier, data, data.test)
            if name in DEFAULTS:
                made_up_names(key, classifier, data, rows)
                few_shots(key, classifier, data, rows)
            figures = field_figures(name, classifier, data, rows)
            speed = {
                "images_per_second": images_per_second(classifier, data),
                "machine": machine(classifier.hardware.device),
            }
            results.put(key | {"use": classifier.use} | figures | gains(key, figures) | speed)


if __name__ == "__main__":
    main()

"""A practitioner's small table: `python benchmarks/small_tables.py SHEET [--validation]`.

SHEET describes CUB's 200 species in their order, in a few columns of words. Each of twelve draws takes 35 species,
trains on ten photographs of 25 of them, and scores ten other photographs of all 35 as `predict` would. The run is
then trained again with one or three photographs of five of the other ten. Rows go to nbs/results/small_tables.csv.
With --validation six draws come from the training images of cub-crops.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from fitted import fitted, logits, pooled
from results import RESULTS
from scipy.special import log_softmax
from trials import dataset

from zsl_nb.calibration import calibration_error
from zsl_nb.data.dataset import Dataset
from zsl_nb.data.spreadsheets import read_sheet
from zsl_nb.metrics import class_accuracies
from zsl_nb.results import Results


def drawn(birds: Dataset, table: pd.DataFrame, draw: int, shots: int) -> Dataset:
    """35 species in a random order: 25 with ten training images, five with `shots`, and five with none."""
    rng = np.random.default_rng(draw)
    species = rng.permutation(np.unique(birds.labels))[:35]
    chosen = np.array([rng.permutation(np.flatnonzero(birds.labels == each))[:20] for each in species])
    places = np.arange(chosen.size).reshape(chosen.shape)
    trainval = np.r_[places[:25, :10].ravel(), places[25:30, :shots].ravel()]
    seen = 30 if shots else 25
    numbers = [int(name.partition(".")[0]) - 1 for name in birds.table.index[species]]
    splits = trainval, places[:seen, 10:].ravel(), places[seen:, 10:].ravel()
    return Dataset("a small table", table.iloc[numbers], birds.paths(chosen.ravel()), np.arange(35).repeat(20), *splits)


def measure(data: Dataset, use: str) -> dict[str, Any]:
    classifier = fitted(data, use=use)
    rows = pooled(classifier, data, data.test)
    labels = data.labels[data.test]
    log_p = log_softmax(logits(classifier, rows), axis=1)
    each = class_accuracies(log_p.argmax(1), labels)
    classifier.handicap = classifier.calibration.gamma
    return {
        "accuracy": each.mean(),
        "photographed": each[:25].mean(),
        "few": each[25:30].mean(),
        "row_only": each[30:].mean(),
        "calibration_error": calibration_error(log_p, labels),
        "accuracy_at_gamma": class_accuracies(logits(classifier, rows).argmax(1), labels).mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet")
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--shots", type=int, nargs="*", default=(0, 1, 3))
    asked = parser.parse_args()
    birds = dataset("cub-crops").without_test() if asked.validation else dataset("cub-crops")
    table = read_sheet(asked.sheet).table
    results = Results(RESULTS / "small_tables.csv", ["split", "use", "shots", "draw"])
    for draw in range(6 if asked.validation else 12):
        for use in ("attributes", "attributes,names"):
            for shots in asked.shots:
                key = {"split": "validation" if asked.validation else "test", "use": use, "shots": shots, "draw": draw}
                if key not in results:
                    results.put(key | measure(drawn(birds, table, draw, shots), use))


if __name__ == "__main__":
    main()

"""Do HDAFL's attribute features come to differ by attribute? `python benchmarks/collapse.py`.

Each variant changes the `quick` preset, trains for 400 steps, and is measured on the first set of validation classes
of cub-crops. No test image is read. Rows go to nbs/results/collapse.csv, and those already there are skipped.
"""

from typing import Any

import numpy as np
import torch
from results import RESULTS
from torch import Tensor

from zsl_nb.data.sources import load_data
from zsl_nb.hdafl.encoder import attention, wanted
from zsl_nb.hdafl.model import attribute_features
from zsl_nb.hdafl.semantics import cosine
from zsl_nb.results import Results
from zsl_nb.studies import described
from zsl_nb.training.calibration import Trial, assess, choose, train_once
from zsl_nb.training.model import feature_maps, model_to_train, score
from zsl_nb.training.protocol import set_up

VARIANTS: list[dict[str, Any]] = [
    {"aal": 0, "acl": 0, "encoder": False},
    {},
    {"acl": 3},
    {"acl": 3, "encoder": False},
]


@torch.no_grad()
def spread(method: Any, f: Tensor, present: Tensor) -> dict[str, float]:
    """The mean cosines between attribute features of different images, and how many positions each one pools."""
    f = f[..., : method.shape.local]
    att, f, pairs = attention(method.attribute_maps(f)), f.flatten(1, 2), wanted(present.to(f.device))
    features = attribute_features(f, att, pairs, method.encoder)
    features, image, attribute = (x[pairs.valid] for x in (features, pairs.image, pairs.attribute))
    similarity, apart, alike = cosine(features, features), image[:, None] != image, attribute[:, None] == attribute
    return {
        "same_attribute": float(similarity[apart & alike].mean()),
        "other_attribute": float(similarity[apart & ~alike].mean()),
        "positions": float(torch.special.entr(att[image, attribute]).sum(1).exp().mean()),
    }


def measure(changes: dict[str, Any]) -> dict[str, float]:
    given = {"method": "hdafl", "epochs": 4} | changes
    data, settings, inputs = set_up(load_data("cub-crops").without_test(), given, None)
    inputs.prepare(data.images, training=True)
    part = data.validation(1)
    model = model_to_train(part.without_test(), inputs, settings)
    train_once(model, part.without_test(), inputs, settings, "calibration")
    trial = Trial(*score(model, inputs, part.paths(part.test), part.table), part.labels[part.test], part.seen)
    figures = assess(trial.scores, trial.labels, trial.seen, choose([trial]))
    some = np.random.default_rng(0).choice(part.test_unseen, 64, replace=False)
    f = feature_maps(model, inputs.plain(part.paths(some)), inputs.hardware)
    present = model.transform.present(part.table)[part.labels[some]]
    return spread(model.method, f, present) | {name: figures[name] for name in ("T1", "H")}


if __name__ == "__main__":
    results = Results(RESULTS / "collapse.csv", ["change"])
    for changes in VARIANTS:
        if (row := {"change": described(changes)}) not in results:
            results.put(row | measure(changes), decimals=3)

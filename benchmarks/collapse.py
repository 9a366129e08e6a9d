"""Do HDAFL's attribute features come to differ by attribute? `python benchmarks/collapse.py`.

Each variant changes the `quick` preset, trains for 400 steps, and is measured on the first set of validation classes
of cub-crops. No test image is read. Rows go to nbs/results/collapse.csv, and those already there are skipped.
"""

from typing import Any

import numpy as np
import torch
from results import RESULTS
from torch import Tensor

from zsl_nb.calibration import fit_on_fold
from zsl_nb.data.sources import load_data
from zsl_nb.hdafl.embedding import attention, cosine
from zsl_nb.hdafl.encoder import present_pairs
from zsl_nb.hdafl.model import attribute_features
from zsl_nb.results import Results
from zsl_nb.studies import described
from zsl_nb.training.protocol import prepare_members, set_up

VARIANTS: list[dict[str, Any]] = [
    {"aal": 0, "acl": 0},
    {},
    {"acl": 3},
    {"acl": 3, "encoder": False},
]


@torch.no_grad()
def spread(method: Any, f: Tensor, present: Tensor) -> dict[str, float]:
    """The mean cosines between attribute features of different images, and how many positions each one pools."""
    f = f[..., : method.shape.local]
    att, f, pairs = attention(method.attribute_maps(f)), f.flatten(1, 2), present_pairs(present.to(f.device))
    is_trained = method.options.aal or method.options.acl  # no other loss reaches the encoder
    features = attribute_features(f, att, pairs, method.encoder if is_trained else None)
    features, image, attribute = (x[pairs.valid] for x in (features, pairs.image, pairs.attribute))
    similarity = cosine(features, features)
    apart = image[:, None] != image
    alike = attribute[:, None] == attribute
    return {
        "same_attribute": float(similarity[apart & alike].mean()),
        "other_attribute": float(similarity[apart & ~alike].mean()),
        "positions": float(torch.special.entr(att[image, attribute]).sum(1).exp().mean()),
    }


def measure(changes: dict[str, Any]) -> dict[str, float]:
    plan = set_up(load_data("cub-crops").without_test(), {"method": "hdafl", "epochs": 4} | changes)
    ((recipe, inputs),) = prepare_members(plan)
    part = plan.data.validation(1)
    member, training = fit_on_fold(recipe, inputs, part, plan.training())
    some = np.random.default_rng(0).choice(part.test_unseen, 64, replace=False)
    f = member.examples(inputs, some, part.labels[some]).apply(lambda f: f).to(plan.hardware.device)
    present = member.transform.present(part.table)[part.labels[some]]
    return spread(member.method, f, present) | {name: training.history[-1][f"val_{name}"] for name in ("T1", "H")}


if __name__ == "__main__":
    results = Results(RESULTS / "collapse.csv", ["change"])
    for changes in VARIANTS:
        if (row := {"change": described(changes)}) not in results:
            results.put(row | measure(changes), decimals=3)

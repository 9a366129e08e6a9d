"""What domains.py and small_tables.py share: a classifier fitted in memory, and its scores for cached images."""

from typing import Any

import torch
from torch import Tensor

from zsl_nb.classifier import Classifier
from zsl_nb.data.dataset import Dataset
from zsl_nb.metrics import Array
from zsl_nb.training.protocol import learn, set_up


def fitted(data: Dataset, **settings: Any) -> Classifier:
    """What `zsl train` learns from `data`, less the training of attribute maps, which change no score."""
    has_explainer = "attributes" in settings["use"] and settings.get("method") != "eszsl"
    plan = set_up(data, settings | ({"epochs": 1, "steps": 1} if has_explainer else {}))
    return learn(plan, plan.training())[0]


def pooled(classifier: Classifier, data: Dataset, images: Array) -> list[Tensor]:
    """Each member's mean feature of these `images`."""
    rows = []
    for member in classifier.members:
        inputs = member.encoder.inputs(data, classifier.hardware)
        inputs.prepare(images, training=False)
        rows.append(member.examples(inputs, images, data.labels[images]).pooled())
    return rows


def as_maps(classifier: Classifier, rows: list[Tensor]) -> list[Tensor]:
    """Pooled `rows` as maps of one position, which is all that closed forms and names read."""
    return [x[:, None, None].to(classifier.hardware.device) for x in rows]


@torch.no_grad()
def logits(classifier: Classifier, rows: list[Tensor]) -> Array:
    """What `predict` ranks by."""
    return classifier.logits(as_maps(classifier, rows)).cpu().numpy()

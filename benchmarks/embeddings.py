"""Both papers' t-SNE figures, from the studies' runs of seed 0: `python benchmarks/embeddings.py`.

Writes the points to nbs/results/tsne.csv. Its silhouette column is measured on the features themselves, by cosine
distance, since t-SNE keeps neither sizes nor gaps. Classes and attributes are drawn at random, with a fixed seed.
"""

from typing import Any

import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from results import RESULTS
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score
from study_runs import study_runs
from torch import Tensor

from zsl_nb.api import Run
from zsl_nb.data.dataset import Dataset
from zsl_nb.data.sources import load_data
from zsl_nb.examples import run_tail
from zsl_nb.files import to_csv, write_whole
from zsl_nb.hardware import Hardware
from zsl_nb.hdafl.embedding import attention
from zsl_nb.hdafl.encoder import present_pairs
from zsl_nb.hdafl.model import attribute_features
from zsl_nb.members import Member
from zsl_nb.method import average
from zsl_nb.metrics import Array


def maps_of(member: Member, data: Dataset, images: Array) -> Tensor:
    hardware = Hardware()
    inputs = member.encoder.inputs(data, hardware)
    inputs.prepare(images, training=False)
    member.to(hardware.device).eval()
    return run_tail(member.tail, inputs.read(images), hardware)


def panel(method: str, name: str, features: Tensor, labels: Any) -> pd.DataFrame:
    x = F.normalize(features, dim=1).cpu().numpy()
    points = pd.DataFrame(TSNE(random_state=0).fit_transform(x).astype(float).round(1), columns=["x", "y"])
    silhouette = round(float(silhouette_score(x, labels, metric="cosine")), 3)
    return points.assign(label=pd.factorize(labels, sort=True)[0], method=method, panel=name, silhouette=silhouette)


def class_panel(name: str, run: Run, data: Dataset) -> pd.DataFrame:
    """The pooled features of 30 test images of each of 15 unseen classes."""
    classes = np.random.default_rng(0).choice(np.flatnonzero(~data.is_seen), 15, replace=False)
    images = np.concatenate([np.flatnonzero(data.labels == label)[:30] for label in classes])
    method: Any = run.predictor.member.method
    f = maps_of(run.predictor.member, data, images)
    return panel("pa-gzsl", name, method.cbam.pooled(f) if method.cbam else average(f), data.labels[images])


def attribute_panel(name: str, member: Member, data: Dataset, encoded: bool) -> pd.DataFrame:
    """The features of 15 attributes, each in 30 unseen test images whose class has it."""
    rng = np.random.default_rng(0)
    images = np.random.default_rng(0).choice(data.test_unseen, 500, replace=False)
    has = member.transform.present(data.table)[data.labels[images]]
    kept = np.isin(np.arange(has.shape[1]), rng.choice(np.flatnonzero(has.sum(0) >= 30), 15, replace=False))
    method: Any = member.method
    f = maps_of(member, data, images)[..., : method.shape.local]
    att = attention(method.attribute_maps(f))
    pairs = present_pairs((has & (has.cumsum(0) <= 30) & torch.tensor(kept)).to(f.device), None)
    features = attribute_features(f.flatten(1, 2), att, pairs, method.encoder if encoded else None)
    return panel("hdafl", name, features[pairs.valid], pairs.attribute[pairs.valid].cpu().numpy())


@torch.no_grad()
def main() -> None:
    data = load_data("cub-crops")
    base = study_runs("hdafl", "cls and mse")[0]
    full = study_runs("hdafl", "with ccl")[0]
    strong = study_runs("hdafl", "strong acl")[0]
    tuned = study_runs("hdafl", "tuned", "resnet50")[0]
    untrained = full.trained.settings.recipe(full.predictor.member.encoder, data.one_scale).build(
        data.table, data.is_seen
    )
    panels = [
        class_panel("without CBAM", study_runs("pa-gzsl", "with con")[0], data),
        class_panel("with CBAM", study_runs("pa-gzsl", "with CBAM")[0], data),
        attribute_panel("untrained", untrained, data, encoded=True),
        attribute_panel("cls and mse", base.predictor.member, data, encoded=False),
        attribute_panel("all losses", full.predictor.member, data, encoded=True),
        attribute_panel("all losses, tuned ResNet", tuned.predictor.member, data, encoded=True),
        attribute_panel("all losses, acl=3", strong.predictor.member, data, encoded=True),
    ]
    write_whole(RESULTS / "tsne.csv", to_csv(pd.concat(panels)))


if __name__ == "__main__":
    main()

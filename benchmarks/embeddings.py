"""Both papers' t-SNE figures, from fits of ablations.py.

The silhouette is measured on the features themselves, by cosine distance, since t-SNE keeps neither sizes nor gaps.
Classes and attributes are drawn at random, with a fixed seed.
"""

from typing import Any

import numpy as np
import pandas as pd
import torch.nn.functional as F
from filelock import FileLock
from results import RESULTS, RUNS
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score
from torch import Tensor

from zsl_nb.effects import held_out_attribute_features
from zsl_nb.files import to_csv, write_whole
from zsl_nb.metrics import Array
from zsl_nb.trials import Trial

GROUPS = 15
POINTS = 30


def some_of_each(labels: Array) -> Array:
    """The positions of 30 members of each of 15 labels."""
    names, counts = np.unique(labels, return_counts=True)
    chosen = np.random.default_rng(0).choice(names[counts >= POINTS], GROUPS, replace=False)
    return np.concatenate([np.flatnonzero(labels == name)[:POINTS] for name in chosen])


def class_features(trial: Trial) -> tuple[Tensor, Array]:
    """PA-GZSL's pooled features of the unseen images, and their classes."""
    method: Any = trial.member.method
    images = trial.fold.test_unseen
    return trial.apply(method.pooled, images), trial.fold.labels[images]


def attribute_features(trial: Trial) -> tuple[Tensor, Array]:
    """HDAFL's features of the attributes present in unseen images, and which attribute each is."""
    features, attribute, _ = held_out_attribute_features(trial, 300)
    return features.cpu(), attribute.cpu().numpy()


def record_embedding(trial: Trial, method: str, variant: str) -> None:
    """Put one panel's points in nbs/results/tsne.csv."""
    features, labels = class_features(trial) if method == "pa-gzsl" else attribute_features(trial)
    kept = some_of_each(labels)
    x = F.normalize(features[kept], dim=1).numpy()
    points = pd.DataFrame(TSNE(random_state=0).fit_transform(x).astype(float).round(1), columns=["x", "y"])
    silhouette = round(float(silhouette_score(x, labels[kept], metric="cosine")), 3)
    points = points.assign(label=pd.factorize(labels[kept])[0], method=method, variant=variant, silhouette=silhouette)
    file = RESULTS / "tsne.csv"
    with FileLock(RUNS / "locks" / "tsne"):
        others = [pd.read_csv(file).query("variant != @variant")] if file.exists() else []
        write_whole(file, to_csv(pd.concat([*others, points])))

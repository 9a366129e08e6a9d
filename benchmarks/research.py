"""Try ideas on the seen classes of cub-crops: `python benchmarks/research.py [ideas [GROUP...]|layers|splits|gamma]`.

Each part writes the file of its name in nbs/results/, and skips rows that are there. No test image is read.
"""

import math
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from ideas import BASE, FIXED, IDEAS, REFERENCE, SMALL, USUAL, our_rows, readout, seen_data, solved, token_rows
from results import RESULTS

from zsl_nb.calibration import Fold, choose, choose_gamma
from zsl_nb.data.dataset import Dataset, split_fifth
from zsl_nb.metrics import candidates, report, seen_unseen_curve
from zsl_nb.results import Results


def figures(part: Dataset, scores: torch.Tensor) -> dict[str, float]:
    """T1, and H at the gamma that suits these validation images best."""
    found = report(scores.numpy(), part.labels[part.test], part.is_seen, gamma=0)
    return {"T1": found["T1"], "H": found["H_oracle"]}


def ideas(*groups: str) -> None:
    results = Results(RESULTS / "ideas.csv", ["group", "idea", "fold"])
    for fold in (1, 2, 3):
        part = seen_data().validation(fold)
        for group in groups or IDEAS:
            for name, idea in IDEAS[group].items():
                if (row := {"group": group, "idea": name, "fold": fold}) not in results:
                    results.put(row | figures(part, idea(part)))


def layers() -> None:
    results = Results(RESULTS / "layers.csv", ["backbone", "blocks", "fold"])
    for fold in (1, 2, 3):
        part = seen_data().validation(fold)
        for name in (SMALL, BASE):
            for half in range(16, 25):
                if (row := {"backbone": name, "blocks": half / 2, "fold": fold}) not in results:
                    x = token_rows(name)[:, half - 1]
                    scores = readout(part, x, **USUAL)
                    seen_images = len(part.test_seen)
                    among_seen = scores[:seen_images, part.is_seen].argmax(1).numpy()
                    right = np.flatnonzero(part.is_seen)[among_seen] == part.labels[part.test_seen]
                    results.put(row | figures(part, scores) | {"among_seen": 100 * float(right.mean())})


def drawn(seen: int, unseen: int, images: int, draw: int) -> Dataset:
    """A task among CUB's seen classes: `images` training images at most of each of `seen` classes."""
    data = seen_data().validation(1)  # whose table has just the seen classes
    order = np.random.default_rng([seen, unseen, draw]).permutation(len(data.table))
    train, test_seen = split_fifth(
        np.flatnonzero(np.isin(data.labels, order[:seen])), data.images, data.labels, "drawn"
    )
    train = np.array(pd.Series(train).groupby(data.labels[train]).head(images))
    kept = np.sort(order[: seen + unseen])
    test_unseen = np.flatnonzero(np.isin(data.labels, order[seen : seen + unseen]))
    labels = np.searchsorted(kept, data.labels).clip(max=len(kept) - 1)  # other classes' images are in no split
    return replace(
        data, table=data.table.iloc[kept], labels=labels, trainval=train, test_seen=test_seen, test_unseen=test_unseen
    )


def splits() -> None:
    results = Results(RESULTS / "splits.csv", ["seen", "unseen", "images", "model", "draw"])
    models: dict[str, dict[str, Any]] = {
        "ESZSL": {"method": "eszsl"},
        "first closed form": REFERENCE,
        "CUB's values": FIXED,
        "default": {},
    }
    for seen, unseen, images, draws in ((100, 50, 60, 5), (40, 10, 10, 10), (15, 5, 10, 20), (6, 3, 5, 20)):
        for draw in range(draws):
            part = drawn(seen, unseen, images, draw)
            for name, given in models.items():
                if (
                    row := {"seen": seen, "unseen": unseen, "images": images, "model": name, "draw": draw}
                ) not in results:
                    results.put(row | figures(part, readout(part, **given)))


def gammas(task: Dataset, options: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """The gamma that each rule chooses from validation folds inside the training images of `task`."""
    x = our_rows()[task.trainval]
    folds = []
    for fold in (1, 2, 3):
        part = task.validation(fold)
        scores = readout(part, x, **options).numpy()
        folds.append(Fold(scores, np.zeros(len(scores)), part.labels[part.test], part.is_seen))
    first = folds[0]
    pooled = choose(folds)
    curve = seen_unseen_curve(candidates(first.scores, first.is_seen), first.labels, first.is_seen)
    ratios = [is_seen.sum() / (~is_seen).sum() for is_seen in (task.is_seen, first.is_seen)]
    yield "peak of one fold", float(curve.gamma[curve.H.argmax()])
    yield "middle of one fold", choose_gamma([first])
    yield "middle of three folds", pooled.gamma
    yield "three folds, corrected for class counts", pooled.gamma + pooled.temperature * math.log(ratios[0] / ratios[1])


def gamma() -> None:
    results = Results(RESULTS / "gamma.csv", ["seen", "unseen", "rule", "draw"])
    sizes = (100, 50), (112, 38), (125, 25), (75, 75), (30, 10)
    tasks = [(f"fold {fold}", seen_data().validation(fold)) for fold in (1, 2, 3)]
    for draw, task in tasks + [(str(draw), drawn(*size, 60, draw)) for size in sizes for draw in range(8)]:
        row = {"seen": task.is_seen.sum(), "unseen": (~task.is_seen).sum(), "draw": draw}
        if row | {"rule": "three folds, corrected for class counts"} not in results:
            member, test, vectors = solved(task, our_rows(), patches=1, root=1, ridge=0.1)
            scores = member.method.score_rows(test, vectors).numpy()
            for rule, chosen in gammas(task, asdict(member.method.options)):
                found = report(scores, task.labels[task.test], task.is_seen, chosen)
                results.put(row | {"rule": rule, "gamma": chosen, "H": found["H"], "H_oracle": found["H_oracle"]})


if __name__ == "__main__":
    PARTS: dict[str, Any] = {"ideas": ideas, "layers": layers, "splits": splits, "gamma": gamma}
    for chosen_part in sys.argv[1:2] or PARTS:
        PARTS[chosen_part](*sys.argv[2:])

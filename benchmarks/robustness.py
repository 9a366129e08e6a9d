"""A fit of ablations.py on damaged photographs. It keeps the gamma that suits the clean ones."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import torch
from PIL import Image, ImageFilter
from results import RESULTS

from zsl_nb.data.images import read_image
from zsl_nb.examples import run_tail
from zsl_nb.features.inputs import chunks, run_trunk
from zsl_nb.members import Scorer
from zsl_nb.metrics import Array, report
from zsl_nb.results import Results
from zsl_nb.studies import class_columns
from zsl_nb.training.protocol import prediction_table
from zsl_nb.trials import Trial

IMAGES_PER_CLASS = 10


def blur(radius: float, pixels: Array, seed: int) -> Array:
    return np.asarray(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(radius)))


def noise(sigma: float, pixels: Array, seed: int) -> Array:
    return np.asarray(
        (pixels + np.random.default_rng(seed).normal(0, sigma, pixels.shape)).round().clip(0, 255), np.uint8
    )


def jpeg(quality: int, pixels: Array, seed: int) -> Array:
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(read_image(file))


DAMAGE: dict[str, Callable[[Array, int], Array]] = {
    "none": lambda pixels, seed: pixels,
    "blur": partial(blur, 1.5),
    "noise": partial(noise, 20),
    "JPEG": partial(jpeg, 15),
}


@torch.no_grad()
def record_robustness(trial: Trial, variant: str, seed: int) -> None:
    """Add a row to nbs/results/robustness.csv for each kind of damage."""
    results = Results(RESULTS / "robustness.csv", ["damage", "variant", "seed"])
    fold = trial.fold
    encoder = trial.member.encoder
    hardware = trial.inputs.hardware
    scorer = Scorer(trial.member, fold.table)
    gamma = trial.figures()["gamma"]
    place_in_class = pd.Series(fold.test).groupby(fold.labels[fold.test]).cumcount().to_numpy()
    images = fold.test[place_in_class < IMAGES_PER_CLASS]
    clean = [encoder.view(read_image(path)) for path in fold.paths(images)]
    for name, damage in DAMAGE.items():
        pixels = torch.from_numpy(np.stack([damage(image, number) for number, image in enumerate(clean)]))
        stored = (run_trunk(encoder.trunk, batch, hardware) for batch in chunks(pixels, 16))
        scores = torch.cat([scorer(run_tail(trial.member.tail, x, hardware)) for x in stored]).cpu().numpy()
        figures = report(scores, fold.labels[images], fold.is_seen, gamma)
        row = {"damage": name, "variant": variant, "seed": seed} | {key: figures[key] for key in ("T1", "U", "S", "H")}
        results.put(row | class_columns(prediction_table(fold, images, scores, fold.is_seen, gamma)))

"""PA-GZSL on damaged photographs, with and without its teacher: `python benchmarks/robustness.py`.

Scores every fourth test image of each class of cub-crops with the ablation's runs, and writes
nbs/results/robustness.csv. Each run keeps the gamma that it chose on clean validation images.
"""

import io
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import torch
from PIL import Image, ImageFilter
from results import RESULTS
from study_runs import study_runs

from zsl_nb.data.images import read_image
from zsl_nb.data.sources import load_data
from zsl_nb.features.inputs import chunks, run_trunk
from zsl_nb.metrics import Array, report
from zsl_nb.results import Results
from zsl_nb.studies import class_columns
from zsl_nb.training.protocol import prediction_table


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
    **{f"blur {radius} px": partial(blur, radius) for radius in (2, 4)},
    **{f"noise {sigma}/255": partial(noise, sigma) for sigma in (25, 50)},
    **{f"JPEG quality {quality}": partial(jpeg, quality) for quality in (15, 5)},
}


@torch.no_grad()
def main() -> None:
    results = Results(RESULTS / "robustness.csv", ["damage", "teacher", "seed"])
    data = load_data("cub-crops")
    images = data.test[pd.Series(data.test).groupby(data.labels[data.test]).cumcount().to_numpy() % 4 == 0]
    runs = [
        (teacher, run)
        for teacher, name in ((False, "with reg"), (True, "with con"))
        for run in study_runs("pa-gzsl", name)
    ]
    encoder = runs[0][1].predictor.member.encoder  # all share one frozen trunk
    hardware = runs[0][1].classifier.hardware
    for name, damage in DAMAGE.items():
        rows = [
            {"damage": name, "teacher": teacher, "seed": run.trained.settings.protocol.seed} for teacher, run in runs
        ]
        if all(row in results for row in rows):
            continue
        trunk = []
        for batch in chunks(images.tolist(), 8):
            pixels = [damage(encoder.pixels(data.images[index]), index) for index in batch]
            trunk.append(run_trunk(encoder.trunk, torch.from_numpy(np.stack(pixels)), hardware))
        for row, (_, run) in zip(rows, runs):
            maps = (run.classifier.tail_maps([x]) for x in torch.cat(trunk).split(64))
            scores = torch.cat([run.classifier.scores(f) for f in maps]).cpu().numpy()
            gamma = run.metrics["gamma"]
            figures = report(scores, data.labels[images], data.is_seen, gamma)
            classes = class_columns(prediction_table(data, images, scores, data.is_seen, gamma))
            results.put(row | {key: figures[key] for key in ("T1", "U", "S", "H")} | classes)


if __name__ == "__main__":
    main()

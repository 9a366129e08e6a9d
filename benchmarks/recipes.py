"""How the `paper` runs of main_results.py depart from their preset, so that a CPU can take them to the end."""

from typing import Any

# ResNet50's last stage trains, on five cached views of each image.
AFFORDABLE: dict[str, Any] = {"backbone": "resnet50.tv_in1k", "size": 224, "tune": 3, "views": 5}

# The rate is that of rates.csv, and the regression's weight that of sweeps.csv.
DEPARTURES: dict[str, dict[str, Any]] = {
    "pa-gzsl": AFFORDABLE
    | {"tail_lr": 3e-5, "schedule": "cosine", "pretrain_epochs": 0, "reg": 100, "peak_scale": 0.05}
    | {"centre": True, "jitter": 1, "smoothing": 0.2},
}

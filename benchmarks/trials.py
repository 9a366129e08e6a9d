"""What the experiments on the papers' methods share: their two set-ups, and a file of trials that fills row by row."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from filelock import FileLock, Timeout
from results import RESULTS, RUNS

from zsl_nb.data.sources import load_data
from zsl_nb.effects import effects
from zsl_nb.files import data_root, digest
from zsl_nb.messages import ZslError
from zsl_nb.results import Results
from zsl_nb.studies import class_columns, described
from zsl_nb.training.protocol import prediction_table
from zsl_nb.trials import Trial, run_trial

Changes = dict[str, Any]

# The last stage of ResNet18 trains. A step is a tenth as dear as one of ResNet50's last two stages at 224 px.
TUNED: Changes = {"backbone": "resnet18.a1_in1k", "size": 160, "tune": 2, "views": 3, "epochs": 5}


def set_up(name: str, method: str) -> Changes:
    """The settings of `tuned`, or of `frozen`, which is the default: DINOv2-S under an adapter."""
    if name == "tuned":
        return TUNED
    return {"epochs": 3 if method == "hdafl" else 10}  # a step of HDAFL costs as much as seven of PA-GZSL


# Each method's classifier alone.
BARE: dict[str, Changes] = {
    "pa-gzsl": {"reg": 0, "con": 0, "cbam": False},
    "hdafl": {"mse": 0, "aal": 0, "acl": 0, "ccl": 0},
}


@cache
def dataset(name: str) -> Any:
    return load_data(name if name in ("cub-crops", "toy") else data_root() / "domains" / name)


def by_class(trial: Trial, scores: Any, gamma: float) -> dict[str, str]:
    """Each class's accuracy, which paired intervals need."""
    return class_columns(prediction_table(trial.fold, trial.fold.test, scores, trial.fold.is_seen, gamma))


def measure(name: str, settings: Changes, classes: bool, then: Callable[[Trial], object]) -> dict[str, Any]:
    """The figures of one trial. One that diverges has none."""
    start = time.monotonic()
    try:
        trial = run_trial(dataset(name), **settings)
    except ZslError as error:
        if "became NaN" not in str(error):
            raise
        return {}
    seconds = round(time.monotonic() - start)
    scores = trial.scores()
    figures = trial.figures(scores)
    gamma = figures.pop("gamma")
    then(trial)
    return figures | effects(trial) | {"seconds": seconds} | (by_class(trial, scores, gamma) if classes else {})


def record(
    file: str,
    row: dict[str, Any],
    settings: Changes,
    classes: bool = False,
    then: Callable[[Trial], object] = lambda trial: None,
) -> None:
    """Add a trial to `file` under the keys of `row`, unless it is there or another process has begun it."""
    results = Results(RESULTS / file, list(row))
    with suppress(Timeout), FileLock(RUNS / "locks" / digest(f"{file} {row}".encode()), timeout=0):
        if row not in results:
            figures = measure(row.get("dataset", "cub-crops"), settings | {"method": row["method"]}, classes, then)
            results.put(row | {"settings": described(settings)} | figures, decimals=4)

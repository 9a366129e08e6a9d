"""Train methods on cub-crops and score the test set: `python benchmarks/main_results.py [METHOD:PRESET:SEED...]`.

Writes nbs/results/main.csv, and pointing.csv and errors.csv for seed 0. `seconds` is the whole of `zsl train` from a
warm cache, calibration included. The run folders stay in runs/, and a row that is there is not measured again.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from memory import measured
from recipes import DEPARTURES
from results import RESULTS, RUNS, machine

from zsl_nb.api import Run, load
from zsl_nb.data.dataset import Dataset
from zsl_nb.pointing import pointing_game
from zsl_nb.results import Results
from zsl_nb.studies import described, run_columns
from zsl_nb.training.protocol import set_up

FIGURES = "T1", "U", "S", "H", "H_oracle", "AUSUC", "calibration_error", "gamma", "epochs"
PAPER_RUNS = ("pa-gzsl", 0), ("pa-gzsl", 1), ("pa-gzsl", 2), ("hdafl", 0)
ROWS = [
    "closed-form:quick:0",  # a closed form's scores depend on no seed
    "closed-form:best:0",
    *(f"{method}:quick:{seed}" for method, seed in PAPER_RUNS),
    "eszsl:quick:0",
    *(f"{method}:paper:0" for method in DEPARTURES),
]


def run_folder(method: str, preset: str, seed: int) -> Path:
    return RUNS / f"cub-crops-{method}-{preset}-{seed}"


def images_per_second(run: Run, data: Dataset) -> float:
    """From files to ranked classes. A first run extracts at about the same rate."""
    run.predict(data.images[:8])
    start = time.perf_counter()
    run.predict(data.images[8:72])
    return 64 / (time.perf_counter() - start)


def record_errors(run: Run) -> None:
    """Each unseen class's accuracy among the unseen classes, and what it is most often taken for."""
    results = Results(RESULTS / "errors.csv", ["class"])
    for name, rows in pd.read_csv(run.folder / "predictions.csv").query("split == 'test_unseen'").groupby("label"):
        wrong = rows.predicted_unseen[rows.predicted_unseen != name]
        row = {"class": name, "T1": 100 - 100 * len(wrong) / len(rows), "U": 100 * (rows.predicted == name).mean()}
        results.put(row | {"taken_for": wrong.mode().iloc[0] if len(wrong) else ""}, decimals=1)


def measure(method: str, preset: str, seed: int) -> None:
    results = Results(RESULTS / "main.csv", ["dataset", "method", "preset", "seed"])
    out = run_folder(method, preset, seed)
    if (row := {"dataset": "cub-crops", "method": method, "preset": preset, "seed": seed}) in results:
        return
    departures = DEPARTURES[method] if preset == "paper" else {}
    given = {"method": method, "preset": preset, "seed": seed, **departures}
    plan = set_up("cub-crops", given)
    data = plan.data
    for encoder in plan.encoders:
        inputs = encoder.inputs(data, plan.hardware)
        inputs.prepare(data.trainval, training=True)
        inputs.prepare(data.test, training=False)
    fresh = not out.exists()
    seconds, gigabytes = measured("train", data.name, f"--out={out}", *(f"--set={k}={v}" for k, v in given.items()))
    run = load(out)
    row |= {name: run.config["settings"][name] for name in ("backbone", "size", "tune")}
    row |= {"departures": described(departures), "val_H_by_epoch": run_columns(out)["val_H_by_epoch"]}
    row |= {name: run.metrics[name] for name in FIGURES}
    for name in ("T1", "H"):
        row[f"{name}_low"], row[f"{name}_high"] = run.metrics[f"{name}_interval"]
    row |= {"seconds": round(seconds) if fresh else "", "memory_gb": gigabytes if fresh else ""}
    results.put(row | {"images_per_second": images_per_second(run, data), "machine": machine(plan.hardware.device)})
    if (preset, seed) == ("best", 0):
        record_errors(run)
    if (preset, seed) == ("quick", 0) and method != "eszsl":
        for part, rates in pointing_game(run.predictor, data).iterrows():
            Results(RESULTS / "pointing.csv", ["method", "part"]).put(
                {"method": method, "part": part, **rates}, decimals=1
            )


if __name__ == "__main__":
    for name, recipe, number in (text.split(":") for text in sys.argv[1:] or ROWS):
        measure(name, recipe, int(number))

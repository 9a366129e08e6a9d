"""Train both methods on cub-crops with default settings: `python benchmarks/main_results.py [SEED...]`.

Writes nbs/results/main.csv, and pointing.csv for seed 0. `seconds` is the whole of `zsl train` from a warm cache,
calibration included. The run folders stay in runs/, and a seed whose folder is finished is not trained again.
"""

import sys
from pathlib import Path

from memory import measured
from results import RESULTS, Results, machine

from zsl_nb.api import load
from zsl_nb.pointing import pointing_game
from zsl_nb.training.protocol import set_up
from zsl_nb.training.settings import METHODS

FIGURES = "T1", "U", "S", "H", "H_oracle", "AUSUC", "calibration_error", "gamma", "epochs"


def main(seeds: list[int]) -> None:
    results = Results(RESULTS / "main.csv", ["dataset", "method", "backbone", "seed"])
    pointing = Results(RESULTS / "pointing.csv", ["method", "part"])
    data, settings, inputs = set_up("cub-crops", {}, None)
    inputs.prepare(data.paths(data.trainval), training=True)
    inputs.prepare(data.paths(data.test), training=False)
    for seed in seeds:
        for method in METHODS:
            out = Path(f"runs/cub-crops-{method}-{seed}")
            if (out / "metrics.json").exists():
                continue
            seconds, gigabytes = measured("train", data.name, f"--method={method}", f"--seed={seed}", f"--out={out}")
            run = load(out)
            row = {"dataset": data.name, "method": method, "backbone": settings.backbone, "seed": seed}
            row |= {name: run.metrics[name] for name in FIGURES}
            for name in ("T1", "H"):
                row[f"{name}_low"], row[f"{name}_high"] = run.metrics[f"{name}_interval"]
            results.put(
                row | {"seconds": round(seconds), "memory_gb": gigabytes, "machine": machine(inputs.hardware.device)}
            )
            if seed == 0:
                for part, rates in pointing_game(run.predictor, data).iterrows():
                    pointing.put({"method": method, "part": part, **rates}, decimals=1)


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [0])

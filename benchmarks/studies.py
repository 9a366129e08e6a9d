"""Run one of the papers' experiments. Rows go to nbs/results/STUDY.csv, and those already there are skipped."""

import argparse
from typing import Any

from ablations import VARIANTS
from results import RESULTS, RUNS
from trials import BARE

from zsl_nb.studies import Study, Variant, run_study

# Both papers' Table 3 on a test set, for a benchmark and a preset of your choice.
LADDERS = [Variant(method, name, changes) for method, rows in VARIANTS.items() for name, changes in rows.items()]

# As near to the papers' setting as a CPU allows, and the frozen controls that show what tuning adds.
RESNET50: dict[str, Any] = {"backbone": "resnet50.tv_in1k"}
POOLED = RESNET50 | {"grid": 1, "views": 1, "adapter": False}
FROZEN_CLASSIFIERS = {method: POOLED | bare for method, bare in BARE.items()}
TUNED = RESNET50 | {"tune": 9, "tail_lr": 3e-5}
PAGZSL = {"sampler": "random", "lr": 1e-3, "jitter": 1, "dropout": 0}
HDAFL = {"optimizer": "adam", "lr": 5e-4, "weight_decay": 0, "jitter": 0.4, "dropout": 0}
NEAREST = [
    *[
        Variant(method, "frozen", RESNET50 | {"preset": "quick", "grid": 1, "photographs": False})
        for method in ("eszsl", "closed-form")
    ],
    Variant("pa-gzsl", "frozen", FROZEN_CLASSIFIERS["pa-gzsl"] | PAGZSL | {"tune": 0, "pretrain_epochs": 0}),
    Variant("hdafl", "frozen", FROZEN_CLASSIFIERS["hdafl"] | HDAFL | {"tune": 0}),
    Variant("pa-gzsl", "tuned", TUNED | PAGZSL | {"reg": 1, "ema": 0.995}),
    Variant("hdafl", "tuned", TUNED | HDAFL | {"mse": 1, "detach_maps": False, "centre_features": False}),
]
STUDIES = {
    "table3": Study(LADDERS, seeds=(0, 1, 2), split="test"),
    "resnet50": Study(NEAREST, split="test"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", default="cub-crops")
    parser.add_argument("--method", help="Run only this method's rows")
    parser.add_argument("--variant", help="Run only the rows of this name")
    parser.add_argument("--device")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="A setting for every row")
    asked = parser.parse_args()
    study = STUDIES[asked.study]
    settings = dict(change.partition("=")[::2] for change in asked.set)
    variants = [v for v in study.variants if asked.method in (None, v.method) and asked.variant in (None, v.name)]
    if not variants:
        parser.error(f"{asked.study} has no row of that method and name")
    file = RESULTS / f"{asked.study}.csv"
    run_study(study._replace(variants=variants), asked.data, file, RUNS / "studies", asked.device, **settings)


if __name__ == "__main__":
    main()

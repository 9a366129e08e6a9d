"""Run one of the papers' experiments. Rows go to nbs/results/STUDY.csv, and those already there are skipped."""

import argparse
from typing import Any

from results import RESULTS, RUNS

from zsl_nb.studies import Study, Variant, run_study

# Both papers' Table 3, with a heavier attribute contrast, no encoder, and the literal frozen reading added.
FROZEN = {"tune": 0, "adapter": False}
ABLATIONS = [
    Variant("pa-gzsl", "cls", {"reg": 0, "con": 0, "cbam": False}),
    Variant("pa-gzsl", "with reg", {"con": 0, "cbam": False}),
    Variant("pa-gzsl", "with con", {"cbam": False}),
    Variant("pa-gzsl", "with CBAM", {}),
    Variant("pa-gzsl", "literal frozen", FROZEN),
    Variant("hdafl", "cls and mse", {"aal": 0, "acl": 0, "ccl": 0}),
    Variant("hdafl", "with aal", {"acl": 0, "ccl": 0}),
    Variant("hdafl", "with acl", {"ccl": 0}),
    Variant("hdafl", "with ccl", {}),
    Variant("hdafl", "strong acl", {"acl": 3}),
    Variant("hdafl", "no encoder", {"encoder": False}),
    Variant("hdafl", "literal frozen", FROZEN),
]

# HDAFL's Table 4 (the batch), Figure 3 (the shares of easy pairs, one at a time) and Figure 4 (the scale).
SHARES = [(mu, 0.42) for mu in (0.32, 0.35, 0.42, 0.45)] + [(0.32, epsilon) for epsilon in (0.32, 0.35, 0.45)]
SWEEPS = [
    *[Variant("hdafl", f"ways={ways}", {"ways": ways}) for ways in (4, 8, 12)],
    Variant("hdafl", "random batches", {"sampler": "random"}),
    *[Variant("hdafl", f"alpha={alpha}", {"alpha": alpha}) for alpha in (10, 15, 20, 30)],
    *[Variant("hdafl", f"mu={mu} epsilon={eps}", {"mu": mu, "epsilon": eps}) for mu, eps in SHARES],
]

# As near to the papers' setting as a CPU allows, and the frozen controls that show what tuning adds.
RESNET50: dict[str, Any] = {"backbone": "resnet50.tv_in1k"}
POOLED = RESNET50 | {"grid": 1, "views": 1, "adapter": False}
BARE: dict[str, dict[str, Any]] = {
    "pa-gzsl": {"reg": 0, "con": 0, "cbam": False},
    "hdafl": {"mse": 0, "aal": 0, "acl": 0, "ccl": 0},
}
FROZEN_CLASSIFIERS = {method: POOLED | bare for method, bare in BARE.items()}
TUNED = RESNET50 | {"tune": 9, "tail_lr": 3e-5}
PAGZSL = {"sampler": "random", "jitter": 1, "dropout": 0}
HDAFL = {"optimizer": "adam", "lr": 5e-4, "weight_decay": 0, "jitter": 0.4, "dropout": 0}
NEAREST = [
    *[Variant(method, "frozen", RESNET50 | {"preset": "quick", "grid": 1}) for method in ("eszsl", "closed-form")],
    Variant("pa-gzsl", "frozen", FROZEN_CLASSIFIERS["pa-gzsl"] | PAGZSL | {"tune": 0, "pretrain_epochs": 0}),
    Variant("hdafl", "frozen", FROZEN_CLASSIFIERS["hdafl"] | HDAFL | {"tune": 0}),
    Variant("pa-gzsl", "tuned", TUNED | PAGZSL),
    Variant("hdafl", "tuned", TUNED | HDAFL),
]
STUDIES = {
    "ablations": Study(ABLATIONS, seeds=(0, 1, 2), split="test"),
    "sweeps": Study(SWEEPS),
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

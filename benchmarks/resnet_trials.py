"""The short trials from which the tuned ResNet's recipe was chosen: `python benchmarks/resnet_trials.py`.

Each changes the method's `quick` preset, and is scored on the first set of validation classes of cub-crops. No test
image is read. Rows go to nbs/results/resnet_trials.csv, and those already there are skipped.
"""

from typing import Any

from results import RESULTS, RUNS
from studies import FROZEN_CLASSIFIERS, RESNET50

from zsl_nb.studies import Study, Variant, described, run_study

Changes = dict[str, Any]

# The classifiers alone, on frozen features: a trial takes seconds.
LIGHT: Changes = {"dropout": 0, "jitter": 0.4}
FROZEN: dict[tuple[str, int], list[Changes]] = {
    ("pa-gzsl", 2500): [
        {},
        *({"lr": lr} for lr in (3e-4, 3e-3, 1e-2)),
        *({"jitter": jitter} for jitter in (0, 1)),
        {"dropout": 0},
        {"smoothing": 0},
        {"relevance": True},
        {"power": 0.5},
        {"sampler": "random"},
    ],
    ("hdafl", 1000): [
        {},
        *({"jitter": jitter} for jitter in (0.3, 1.1)),
        {"dropout": 0},
        {"lr": 0.1},
        {"alpha": 40},
        LIGHT | {"lr": 0.1},
        LIGHT | {"alpha": 50},
        LIGHT | {"optimizer": "adam", "lr": 1e-3},
        LIGHT | {"optimizer": "adam", "lr": 3e-4, "alpha": 50},
    ],
}

# Three blocks tuned, or nine: a trial takes minutes. Most leave out the method's slowest losses.
PAGZSL: Changes = {"con": 0, "sampler": "random", "jitter": 1, "dropout": 0, "tail_lr": 3e-5}
ADAM: Changes = {"optimizer": "adam", "weight_decay": 0}
HDAFL: Changes = LIGHT | ADAM | {"aal": 0, "acl": 0, "lr": 5e-4, "tail_lr": 3e-5}
TUNED: dict[tuple[str, int], list[Changes]] = {
    ("pa-gzsl", 250): [{"tail_lr": 2e-4}, {"lr": 3e-3, "tail_lr": 1e-4}, {"con": 0, "tail_lr": 2e-5}],
    ("pa-gzsl", 375): [PAGZSL | {"pretrain_epochs": 1, "pretrain_lr": 5e-5, "tail_lr": 1e-5}],
    ("pa-gzsl", 500): [PAGZSL | {"tune": 9, "lr": 2e-3}],
    ("pa-gzsl", 750): [PAGZSL],
    ("hdafl", 250): [ADAM | {"lr": 1e-3, "tail_lr": 1e-4}, {"aal": 0, "acl": 0, "tail_lr": 2e-3}],
    ("hdafl", 500): [HDAFL, HDAFL | {"tune": 9}],
}


def run(method: str, steps: int, base: Changes, trials: list[Changes]) -> None:
    study = Study([Variant(method, described(changes), base | changes) for changes in trials])
    run_study(study, "cub-crops", RESULTS / "resnet_trials.csv", RUNS / "studies", epochs=1, steps=steps)


if __name__ == "__main__":
    for (method, steps), trials in FROZEN.items():
        run(method, steps, FROZEN_CLASSIFIERS[method], trials)
    for (method, steps), trials in TUNED.items():
        run(method, steps, RESNET50 | {"tune": 3}, trials)

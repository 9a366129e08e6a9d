"""One change at a time to a whole method: `python benchmarks/readings.py [GROUP...]`.

The changes are the readings that the papers leave open, our additions, and HDAFL's Table 4 and Figures 3 and 4. Trials
are on the first validation fold of cub-crops, and all but `paper` on frozen DINOv2-S. Rows go to
nbs/results/readings.csv.
"""

import sys

from trials import TUNED, Changes, record, set_up

from zsl_nb.studies import described

NO_REGULARISERS: Changes = {"power": 1, "centre": False, "jitter": 0, "dropout": 0, "smoothing": 0}
AS_PRINTED: Changes = {"detach_maps": False, "centre_features": False}
# The `paper` preset, on the tuned set-up and its cached views.
PAPER_PRESET: Changes = TUNED | {"preset": "paper", "crop": 1, "augment": "zoom", "epochs": 1}
GROUPS: dict[str, tuple[str, list[Changes]]] = {
    "pa-gzsl": (
        "pa-gzsl",
        [{}, NO_REGULARISERS, {"cbam": False}, {"prototype_input": "refined"}, {"temperature": 0.2}],
    ),
    "teacher": (
        "pa-gzsl",
        [{"con": 1000} | change for change in ({}, {"views": 1}, {"ema": 0}, {"ema": 0.995}, {"ema": 0.9995})],
    ),
    "hdafl": ("hdafl", [{}, NO_REGULARISERS | {"relevance": False}, {"views": 2}]),
    "collapse": (
        "hdafl",
        [AS_PRINTED, AS_PRINTED | {"mu": 0, "epsilon": 0}, {"detach_maps": False}, {"centre_features": False}],
    ),
    "readings": (
        "hdafl",
        [
            {"attention_over": "attributes"},
            {"peak": "after"},
            {"attention_over": "attributes", "peak": "after"},
            {"share_hidden": False},
            {"presence": "positive"},
            {"softmax_over": "all"},
            {"encoder": False},
        ],
    ),
    "mining": (
        "hdafl",
        [{"mu": mu, "epsilon": 0.42} for mu in (0, 0.45, 0.8)] + [{"mu": 0.32, "epsilon": eps} for eps in (0, 0.8)],
    ),
    "batch": ("hdafl", [{"ways": 4}, {"ways": 8}, {"sampler": "random"}]),
    "paper": ("hdafl", [PAPER_PRESET, PAPER_PRESET | {"centre_features": False}]),
    "scale": ("hdafl", [{"alpha": alpha} for alpha in (10, 40)]),
}

if __name__ == "__main__":
    for group in sys.argv[1:] or GROUPS:
        method, trials = GROUPS[group]
        for changes in trials:
            row = {"method": method, "group": group, "change": described(changes)}
            record("readings.csv", row, set_up("frozen", method) | changes)

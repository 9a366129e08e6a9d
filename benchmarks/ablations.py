"""Both papers' Table 3 with a backbone that trains: `python benchmarks/ablations.py [METHOD...]`.

Each row adds a part at its preset's weight, with three seeds, on the second validation fold of cub-crops. The weights
were chosen on the first. Writes nbs/results/ablations.csv, and from the same fits robustness.csv and tsne.csv.
"""

import sys
from functools import partial

from embeddings import record_embedding
from robustness import record_robustness
from trials import BARE, TUNED, Changes, record

from zsl_nb.trials import Trial

VARIANTS: dict[str, dict[str, Changes]] = {
    "pa-gzsl": {
        "cls": BARE["pa-gzsl"],
        "with reg": {"con": 0, "cbam": False},
        "with con": {"cbam": False},
        "with CBAM": {},
        "strong con": {"cbam": False, "con": 1000},
    },
    "hdafl": {
        "cls": BARE["hdafl"],
        "cls and mse": {"aal": 0, "acl": 0, "ccl": 0},
        "with aal": {"acl": 0, "ccl": 0},
        "with acl": {"ccl": 0},
        "with ccl": {},
        "no encoder": {"encoder": False},
    },
}


def look_further(method: str, variant: str, seed: int, trial: Trial) -> None:
    if variant in ("with reg", "strong con"):
        record_robustness(trial, variant, seed)
    if seed == 0 and variant in ("with con", "with CBAM", "cls and mse", "with ccl"):
        record_embedding(trial, method, variant)


if __name__ == "__main__":
    for method in sys.argv[1:] or VARIANTS:
        for seed in (0, 1, 2):
            for variant, changes in VARIANTS[method].items():
                row = {"method": method, "variant": variant, "seed": seed}
                settings = TUNED | changes | {"fold": 2, "seed": seed}
                record("ablations.csv", row, settings, classes=True, then=partial(look_further, method, variant, seed))

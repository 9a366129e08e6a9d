"""Compare settings on the validation classes of cub-crops: `python benchmarks/choose_settings.py [METHOD...]`.

Each variant changes the method's `quick` preset with relevance off, and is run on all three sets of validation classes.
No test image is read. Rows go to nbs/results/validation.csv, and those already there are skipped.
"""

import sys
from typing import Any

from results import RESULTS

from zsl_nb.results import Results
from zsl_nb.training.protocol import validate

PLAIN = {"power": 1, "centre": False, "jitter": 0, "dropout": 0, "smoothing": 0}
VARIANTS: dict[str, list[dict[str, Any]]] = {
    "hdafl": [
        {},
        {"mse": 0, "aal": 0, "acl": 0, "ccl": 0},
        PLAIN,
        {"mse": 30},
        {"peak": "after"},
        {"acl": 0.8},
        {"relevance": True},
    ],
    "pa-gzsl": [{}, {"reg": 0, "con": 0}, PLAIN, {"temperature": 0.2}, {"con": 1000}],
}


def main(methods: list[str]) -> None:
    results = Results(RESULTS / "validation.csv", ["method", "change", "fold"])
    for method in methods:
        for change in VARIANTS[method]:
            for fold in (1, 2, 3):
                described = " ".join(f"{name}={value}" for name, value in change.items())
                row = {"method": method, "change": described or "none", "fold": fold}
                if row not in results:
                    given: dict[str, Any] = {"method": method, "fold": fold, "relevance": False} | change
                    figures = validate("cub-crops", **given)
                    results.put(row | {name: figures[name] for name in ("T1", "H", "epochs")})


if __name__ == "__main__":
    main(sys.argv[1:] or list(VARIANTS))

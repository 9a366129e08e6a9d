"""Each auxiliary loss over decades of its weight: `python benchmarks/sweeps.py [tuned] [frozen]`.

A loss is added alone to its method's classifier, except that HDAFL's two attribute losses need regression to train
their maps. Every trial is on the first validation fold of cub-crops. Rows go to nbs/results/sweeps.csv.
"""

import sys
from typing import Any

from trials import BARE, Changes, record, set_up

WITH_MAPS: Changes = {"mse": 100}
# The method, what else is on, the setting, and its values.
SWEEPS: list[tuple[str, Changes, str, list[Any]]] = [
    ("pa-gzsl", {}, "reg", [0, 10, 100, 1000, 10_000]),
    ("pa-gzsl", {}, "con", [10, 100, 1000, 10_000]),
    ("hdafl", {}, "mse", [0, 10, 100, 1000, 10_000]),
    ("hdafl", {}, "ccl", [0.1, 1, 10]),
    ("hdafl", WITH_MAPS, "aal", [0, 0.1, 1, 10]),
    ("hdafl", WITH_MAPS, "acl", [0.1, 1, 10]),
]

if __name__ == "__main__":
    for name in sys.argv[1:] or ("tuned", "frozen"):
        for method, others, setting, values in SWEEPS:
            for value in values:
                row = {"set_up": name, "method": method, "setting": setting, "value": str(value)}
                record("sweeps.csv", row, set_up(name, method) | BARE[method] | others | {setting: value})

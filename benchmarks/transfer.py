"""Do the weights chosen on birds carry over? `python benchmarks/transfer.py [DOMAIN...]`.

Each method's `quick` preset runs with its parts and without, on the three validation folds of each folder in
ZSL_DATA/domains. Rows go to nbs/results/transfer.csv.
"""

import sys

from trials import BARE, record

if __name__ == "__main__":
    for name in sys.argv[1:] or ("animals", "scenes"):
        for method, bare in BARE.items():
            for fold in (1, 2, 3):
                for variant, changes in {"classifier": bare, "whole method": {}}.items():
                    row = {"dataset": name, "method": method, "variant": variant, "fold": fold}
                    record("transfer.csv", row, changes | {"fold": fold, "epochs": 5})

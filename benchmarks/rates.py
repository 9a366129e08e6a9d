"""The learning rate of tuned blocks, for three backbones: `python benchmarks/rates.py [BACKBONE...]`.

A method's classifier trains alone for 250 steps of Adam, on the first validation fold of cub-crops. The rate is a
share of the size of the tail's weights. Rows go to nbs/results/rates.csv.
"""

import sys

from trials import BARE, TUNED, Changes, record

from zsl_nb.descent.loop import weight_size
from zsl_nb.features.backbone import Backbone

BACKBONES: dict[str, Changes] = {
    "resnet18.a1_in1k": TUNED,
    "resnet50.tv_in1k": {"size": 160, "tune": 3, "views": 1},
    "vit_small_patch14_dinov2.lvd142m": {"size": 224, "tune": 1, "views": 1},
}
SHARES = 2e-4, 2e-3, 2e-2

if __name__ == "__main__":
    for name in sys.argv[1:] or BACKBONES:
        settings: Changes = BACKBONES[name] | {"backbone": name, "epochs": 1, "steps": 250}
        size = weight_size(Backbone(name, settings["size"], settings["tune"]).tail())
        for method in BARE if name == TUNED["backbone"] else ["pa-gzsl"]:  # both, where a trial is cheap
            for share in SHARES:
                row = {"backbone": name, "weight_size": f"{size:.3g}", "method": method, "share": str(share)}
                record("rates.csv", row, settings | BARE[method] | {"tail_lr": float(f"{share * size:.2g}")})

"""The figure that each part's chapter draws from the committed sweeps on cub-crops."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

SET_UPS = {"frozen": "frozen DINOv2-S", "tuned": "ResNet18, last stage tuned"}


def show_sweep(loss: str, effect: str, meaning: str) -> None:
    """Against the weight of a `loss`: its share of the gradient, the `effect` that it aims at, and the gain in H."""
    rows = pd.read_csv(Path(__file__).parent / "results" / "sweeps.csv")
    rows["attribute_gap"] = rows.same_attribute - rows.other_attribute
    rows["class_gap"] = rows.same_class - rows.other_class
    without = {"con": "reg", "ccl": "mse", "acl": "aal"}.get(loss, loss)  # sweeps that share their row of weight 0
    figure, axes = plt.subplots(1, 3, figsize=(8.5, 2.9), sharex=True, layout="constrained")
    for name, label in SET_UPS.items():
        swept = rows[(rows.set_up == name) & (rows.setting == loss) & (rows.value > 0)].sort_values("value")
        zero = rows[(rows.set_up == name) & (rows.setting == without) & (rows.value == 0)].iloc[0]
        (line,) = axes[0].semilogx(swept.value, swept[f"{loss}_share"], "o-", label=label)
        axes[1].semilogx(swept.value, swept[effect], "o-")
        axes[1].axhline(zero[effect], color=line.get_color(), linestyle=":")
        axes[2].semilogx(swept.value, swept.H - zero.H, "o-")
    axes[2].axhline(0, color="grey", linestyle=":")
    for ax, title in zip(axes, ("share of the gradient (%)", meaning, "gain in H (points)")):
        ax.set(xlabel=f"weight ({loss})")
        ax.set_ylabel(title, fontsize=9)
    figure.legend(loc="outside upper center", ncols=2)

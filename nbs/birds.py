"""The toy birds' feature maps, and a way to draw a map over its bird, for the chapters to share."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor

from zsl_nb.data.dataset import Dataset
from zsl_nb.examples import Examples
from zsl_nb.features.encoders import ImageSettings
from zsl_nb.hardware import Hardware


def bird_maps(data: Dataset) -> Tensor:
    """The map (images, 8, 8, 256) that ResNet18's third stage makes of every image. It is cached after one call."""
    (encoder,) = ImageSettings("resnet18.a1_in1k", size=128, skip=2, adapter=False).encoders()
    everything = np.arange(len(data.images))
    inputs = encoder.inputs(data, Hardware("cpu"))
    inputs.prepare(everything, training=False)
    return Examples(inputs, everything, torch.tensor(data.labels), encoder.new_tail()).apply(lambda f: f)


def show_maps(images: Sequence[Path], rows: Mapping[str, Tensor]) -> None:
    """Draw the `images`, and under them each named row of maps (images, H, W): clear at 1 and dark at 0."""
    size = 1.35 * len(images) + 0.4, 1.35 * (1 + len(rows))
    _, axes = plt.subplots(1 + len(rows), len(images), figsize=size, layout="constrained", squeeze=False)
    for column, path in enumerate(images):
        picture = plt.imread(path)
        axes[0, column].imshow(picture)
        for ax, maps in zip(axes[1:, column], rows.values()):
            shade = torch.nn.functional.pad(0.75 * (1 - maps[column].detach()[..., None]), (3, 0))  # black, with alpha
            ax.imshow(picture, extent=(0, 1, 0, 1))
            ax.imshow(shade, extent=(0, 1, 0, 1))
    for ax, name in zip(axes[:, 0], ["image", *rows]):
        ax.set_ylabel(name, fontsize=9)
    for ax in axes.flat:
        ax.set(xticks=[], yticks=[])

"""The made-up task on which the chapters on closed forms try their methods."""

import torch
import torch.nn.functional as F
from torch import Tensor

from zsl_nb.hardware import seeded

QUIRK = 0.5  # the part of a class's mean that no attribute describes
NOISE = 0.7  # how far an image strays from its class's mean


def synthetic_task(
    classes: int, attributes: int, relevant: int, width: int = 32, images: int = 10
) -> tuple[Tensor, Tensor, Tensor]:
    """Rows, labels and class vectors. Only the first `relevant` attributes affect the rows."""
    with seeded(0):
        vectors = F.normalize(torch.randn(classes, attributes), dim=1)
        labels = torch.arange(classes).repeat_interleave(images)
        means = (attributes / relevant) ** 0.5 * vectors[:, :relevant] @ torch.randn(relevant, width)
        means += QUIRK * torch.randn(classes, width)
        return means[labels] + NOISE * torch.randn(len(labels), width), labels, vectors

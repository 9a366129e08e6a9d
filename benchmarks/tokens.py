"""A ViT's class token after every half block, cached like any other features. `research.py` uses it."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from zsl_nb.data.dataset import Dataset
from zsl_nb.features.backbone import AttentionOnly, Backbone
from zsl_nb.features.inputs import CachedInputs, LiveInputs
from zsl_nb.hardware import Hardware


class EveryToken(nn.Module):
    """From pixels to (B, half blocks, C), each token passed through the final normalisation."""

    def __init__(self, trunk: Any, mirror: bool) -> None:
        super().__init__()
        self.embed = trunk[:2]
        self.blocks = trunk[2:-2]
        self.norm = trunk[-2]
        self.mirror = mirror

    def forward(self, pixels: Tensor) -> Any:
        x = self.embed(pixels.flip(2) if self.mirror else pixels)
        tokens = []
        for block in self.blocks:
            half = AttentionOnly(block)(x)
            x = half + block.ls2(block.mlp(block.norm2(half)))
            tokens += [half[:, 0], x[:, 0]]
        return self.norm(torch.stack(tokens, dim=1))


def tokens(data: Dataset, name: str, mirror: bool = False) -> Tensor:
    """The tokens (images, half blocks, C) of every image of `data`, at 224 px."""
    backbone: Any = Backbone(name, 224)
    backbone.trunk = EveryToken(backbone.trunk, mirror)
    backbone.stored_shape = 2 * len(backbone.trunk.blocks), backbone.shape.local
    backbone.key |= {"layers": "every token", "mirror": mirror, "grid": 0}
    inputs = CachedInputs(LiveInputs(data.images, backbone, Hardware()))
    indices = np.arange(len(data.images))
    inputs.prepare(indices, training=False)
    return inputs.read(indices).float().cpu()

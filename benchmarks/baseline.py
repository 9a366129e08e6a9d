"""Each method as a competent researcher would first write it.

Eager 32-bit PyTorch, vectorised, with PIL transforms in a DataLoader and an EMA loop over tensors. The code reads the
weights of a library model, so that the two can be shown to compute the same losses, but shares no method code with it.
"""

import copy
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

from zsl_nb.descent.loop import Schedule

TEACHER_DECAY = 0.995


def noisy(m: Any) -> Tensor:
    vectors: Tensor = m.seen
    if m.training:
        vectors = vectors + m.options.jitter * torch.randn_like(vectors) / vectors.shape[1] ** 0.5
    return vectors


def semantic_hidden(m: Any, x: Tensor) -> Tensor:
    for layer in m.semantics.shared:
        x = F.batch_norm(layer(x), None, None, training=True).relu()
    return x


def supervised_contrast(cos: Tensor, positive: Tensor, negative: Tensor, tau: float) -> Tensor:
    logits = cos / tau
    log_denominator = (logits.exp() * (positive | negative)).sum(1).log()
    count = positive.sum(1)
    return (log_denominator - (logits * positive).sum(1) / count.clamp(min=1))[count > 0].mean()


def hardest(ease: Tensor, among: Tensor, share: float) -> Tensor:
    """`among`, less the `share` of each row with the highest `ease`."""
    ordered = ease.detach().masked_fill(~among, -math.inf).sort(1, descending=True).values
    return among & (ease <= ordered.gather(1, (share * among.sum(1, keepdim=True)).long()))


def hdafl_losses(m: Any, f: Tensor, y: Tensor) -> dict[str, Tensor]:
    o = m.options
    e = m.encoder
    k = m.seen.shape[1]
    h = F.normalize(f.mean((1, 2)), dim=1)
    class_prototypes = F.normalize(m.semantics.to_class(semantic_hidden(m, noisy(m) * k**0.5)), dim=1)
    attribute_prototypes = F.normalize(
        m.semantics.to_attribute(semantic_hidden(m, torch.eye(k, device=f.device))), dim=1
    )

    f = f.flatten(1, 2)[..., : m.shape.local]
    maps = m.kernels.p(f)
    af = (maps.detach() if o.detach_maps else maps).softmax(1).mT @ f
    split = af.unflatten(2, (e.heads, -1))
    q, key, v = (torch.einsum("bkhd,hde->bhke", split, w) for w in (e.w_q, e.w_k, e.w_v))
    heads = torch.softmax(q.mT @ key / k**0.5, dim=3) @ v.mT
    af = af + e.w_o(heads.permute(0, 3, 1, 2).flatten(2))
    eaf = af + e.ff2(e.ff1(af).relu())

    z = eaf[m.present[y]]
    z = F.normalize(z - z.mean(0) if o.centre_features else z, dim=1)
    attribute = m.present[y].nonzero()[:, 1]
    distance = 1 - z @ attribute_prototypes.T
    own = F.one_hot(attribute, k).bool()
    cos = z @ z.T
    same = attribute[:, None] == attribute
    same_class = y[:, None] == y
    positive = hardest(cos, same.clone().fill_diagonal_(False), o.mu)
    negative = hardest(-cos, ~same, o.epsilon)
    return {
        "cls": F.cross_entropy(
            o.alpha * F.normalize(F.dropout(h, o.dropout, m.training), dim=1) @ class_prototypes.T, y
        ),
        "mse": F.mse_loss(o.peak_scale * maps.max(1).values, m.seen[y]),
        "aal": (distance[own] - 0.5 * distance.masked_fill(own, math.inf).min(1).values).relu().mean(),
        "acl": supervised_contrast(cos, positive, negative, o.attribute_tau),
        "ccl": supervised_contrast(h @ h.T, same_class.clone().fill_diagonal_(False), ~same_class, o.class_tau),
    }


def pagzsl_feature(m: Any, f: Tensor) -> Tensor:
    gate = m.cbam.channel
    f = f.permute(0, 3, 1, 2)
    summaries = F.adaptive_avg_pool2d(f, 1).flatten(1), F.adaptive_max_pool2d(f, 1).flatten(1)
    from_mean, from_max = (gate.w1(gate.w0(summary).relu()) for summary in summaries)
    f = f * torch.sigmoid(from_mean + from_max)[:, :, None, None]
    f = f * torch.sigmoid(m.cbam.spatial.conv(torch.stack([f.mean(1), f.max(1).values], dim=1)))
    return f.mean((2, 3))


def pagzsl_scores(m: Any, g: Tensor, vectors: Tensor) -> Tensor:
    scores: Tensor = m.w(g) @ vectors.T / m.options.temperature
    return scores


def pagzsl_losses(m: Any, f: Tensor, y: Tensor, teacher: Tensor) -> dict[str, Tensor]:
    g = pagzsl_feature(m, f)
    scores = pagzsl_scores(m, F.dropout(g, m.options.dropout, m.training), noisy(m))
    maps = m.prototypes.p(f.flatten(1, 2)[..., : m.shape.local])
    return {
        "cls": F.cross_entropy(scores, y, label_smoothing=m.options.smoothing),
        "con": F.mse_loss(pagzsl_scores(m, g, m.seen).softmax(1), teacher.softmax(1)),
        "reg": F.mse_loss(m.options.peak_scale * maps.max(1).values, m.seen[y]),
    }


class PlainLearner:
    """A copy of a library `method` and of the `tail` that feeds it, trained the plain way."""

    def __init__(self, method: Any, tail: torch.nn.Module, settings: Schedule) -> None:
        both: Any = torch.nn.ModuleDict({"tail": tail, "method": method})
        self.model = copy.deepcopy(both)
        self.teacher = getattr(self.model.method, "teacher", None)
        if self.teacher is not None:
            self.model.method.teacher = None  # its weights are taken over, and its code is not used
            self.teacher = self.teacher.model
        parts = (self.model.method, settings.lr), (self.model.tail, settings.tail_lr)
        groups = [{"params": part.parameters(), "lr": rate} for part, rate in parts]
        self.optimizer = (
            torch.optim.Adam(groups, weight_decay=settings.weight_decay)
            if settings.optimizer == "adam"
            else torch.optim.SGD(groups, momentum=0.9, weight_decay=settings.weight_decay)
        )

    def losses(self, x: Tensor, y: Tensor, weak: Tensor | None) -> dict[str, Tensor]:
        if self.teacher is None:
            return hdafl_losses(self.model.method, self.model.tail(x), y)
        with torch.no_grad():
            tail, method = self.teacher
            advice = pagzsl_scores(method, pagzsl_feature(method, tail(weak)), method.seen)
        return pagzsl_losses(self.model.method, self.model.tail(x), y, advice)

    def step(self, x: Tensor, y: Tensor, weak: Tensor | None) -> float:
        weights = self.model.method.weights
        loss = torch.stack([weights.get(name, 1) * term for name, term in self.losses(x, y, weak).items()]).sum()
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        if self.teacher is not None:
            for slow, fast in zip(self.teacher.parameters(), self.model.parameters()):
                slow.data.mul_(TEACHER_DECAY).add_(fast.data, alpha=1 - TEACHER_DECAY)
        return loss.item()


class Network(torch.nn.Module):
    """A timm CNN that gives maps (B, H, W, C), with fixed batch-norm statistics like the library's."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model.eval()

    def forward(self, x: Tensor) -> Any:
        return self.model.forward_features(x).permute(0, 2, 3, 1)


class Pictures(Dataset[list[Tensor]]):
    """Each image under each of the named `views`."""

    def __init__(self, paths: Sequence[Path], size: int, views: Sequence[str]) -> None:
        larger = transforms.Resize((size * 8 // 7,) * 2)
        flip = transforms.RandomHorizontalFlip()
        steps = {
            "plain": [transforms.Resize((size, size))],
            "shift": [larger, transforms.RandomCrop(size), flip],
            "zoom": [transforms.RandomResizedCrop(size, (0.5, 1)), flip],
        }
        finish = [transforms.ToTensor(), transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))]
        self.paths = paths
        self.views = [transforms.Compose(steps[view] + finish) for view in views]

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, index: int) -> list[Tensor]:
        image = Image.open(self.paths[index]).convert("RGB")
        return [view(image) for view in self.views]


def loader(pictures: Pictures, batches: Iterable[list[int]], device: torch.device) -> DataLoader[list[Tensor]]:
    workers = min(8, os.cpu_count() or 1)
    return DataLoader(pictures, batch_sampler=batches, num_workers=workers, pin_memory=device.type == "cuda")


def best_gamma_by_grid(scores: Tensor, labels: Tensor, seen: Tensor) -> float:
    """The best H among 101 values of gamma."""
    counts = labels.bincount()
    best = 0.0
    for gamma in torch.linspace(0, 5, 101):
        accuracy = 100 * labels.bincount((scores - gamma * seen).argmax(1) == labels) / counts
        u = accuracy[~seen].mean().item()
        s = accuracy[seen].mean().item()
        best = max(best, 2 * u * s / (u + s))
    return best


def eszsl_by_grid(
    x: Any,
    labels: Any,
    a: Any,
    feature_ridges: Sequence[float] = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1),
    attribute_ridges: Sequence[float] = (1e-4, 1e-3, 1e-2, 1e-1),
) -> Any:
    """ESZSL's matrix in NumPy, with its penalties from a grid over three folds of classes."""
    x = x.astype(float) / np.linalg.norm(x, axis=1, keepdims=True)
    a = a.astype(float)

    def solutions(known: Any, grid: Sequence[tuple[float, float]]) -> Iterator[Any]:
        rows = x[known[labels]]
        vectors = a[known]
        xx = rows.T @ rows
        xya = rows.T @ a[labels[known[labels]]]
        aa = vectors.T @ vectors
        for one, other in grid:
            left = np.linalg.solve(xx + one * len(rows) * np.eye(len(xx)), xya)
            yield left @ np.linalg.inv(aa + other * len(vectors) * np.eye(len(aa)))

    grid = list(product(feature_ridges, attribute_ridges))
    accuracy = np.zeros(len(grid))
    for held in (np.arange(len(a)) % 3 == third for third in range(3)):
        rows = x[held[labels]]
        truth = labels[held[labels]] // 3
        accuracy += [((rows @ v @ a[held].T).argmax(1) == truth).mean() for v in solutions(~held, grid)]
    return next(solutions(np.ones(len(a), bool), [grid[accuracy.argmax()]]))

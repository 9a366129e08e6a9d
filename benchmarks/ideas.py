"""Ideas that `research.py` tries on top of the closed-form model. Each scores the validation images of one fold."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from tokens import tokens
from torch import Tensor
from trials import BARE

from zsl_nb.closed_form.kernel import kernel, regress
from zsl_nb.closed_form.model import whitening
from zsl_nb.closed_form.solved import moments
from zsl_nb.data.dataset import Dataset
from zsl_nb.data.sources import load_data
from zsl_nb.descent.loop import Training
from zsl_nb.examples import Examples
from zsl_nb.features.backbone import average, peak
from zsl_nb.features.encoders import Encoder
from zsl_nb.features.inputs import Inputs, MatrixInputs
from zsl_nb.hardware import Hardware, seeded
from zsl_nb.lookout import Lookout
from zsl_nb.members import Member, Scorer
from zsl_nb.training.settings import Settings, register, resolve

register("lookout", Lookout)

# The papers' methods are tried with these optimisers, and with auxiliary losses too light to change the features.
OPTIMISERS: dict[str, dict[str, Any]] = {"pa-gzsl": {}, "hdafl": {"optimizer": "sgd", "lr": 0.02, "weight_decay": 1e-4}}
LIGHT: dict[str, dict[str, Any]] = {
    "pa-gzsl": {"reg": 1, "ema": 0.995},
    "hdafl": {"tail_lr": 5e-3, "views": 2, "mse": 1, "detach_maps": False, "centre_features": False},
}
Idea = Callable[[Dataset], Tensor]
SMALL, BASE = (f"vit_{size}_patch14_dinov2.lvd142m" for size in ("small", "base"))
FIXED: dict[str, Any] = {"patches": 0.3, "root": 1, "shrinkage": 1, "ridge": 0.1, "errors": 1}
FIXED |= {"relevance": True, "borrow": 0.1, "boost": 0.2}  # the default for 100 classes, without its cross-validation
USUAL: dict[str, Any] = FIXED | {"borrow": 0, "boost": 0}  # the model that ideas are tried on


@cache
def seen_data() -> Dataset:
    """The training images of cub-crops. Nothing in this module or in research.py can reach a test image."""
    return load_data("cub-crops").without_test()


@cache
def features(size: int = 224, last_mlp: bool = False) -> tuple[Encoder, Inputs, Tensor]:
    """DINOv2-S, its cached inputs, and its pooled features."""
    data = seen_data()
    (encoder,) = resolve("", {"size": size, "last_mlp": last_mlp}).encoder.encoders()
    inputs = encoder.inputs(data, Hardware("cpu"))
    inputs.prepare(data.trainval, training=False)
    return encoder, inputs, Examples(inputs, data.trainval, torch.tensor(data.labels), encoder.new_tail()).pooled()


def fitted(part: Dataset, settings: Settings, encoder: Encoder, inputs: Inputs) -> Member:
    """A member fitted to the training images of `part`."""
    member = settings.recipe(encoder, part.one_scale).build(part.table, part.is_seen)
    training = Training(settings.schedule) if settings.schedule else Training()
    member.fit(member.examples(inputs, part.trainval, part.train_labels), training)
    return member


def fitted_to_rows(part: Dataset, x: Tensor, given: dict[str, Any]) -> tuple[Member, Inputs]:
    settings = resolve("", given, feature_width=x.shape[1])
    inputs = MatrixInputs(x, Hardware("cpu"))
    return fitted(part, settings, settings.encoder.encoders()[0], inputs), inputs


def held_out_scores(member: Member, inputs: Inputs, part: Dataset) -> Tensor:
    return member.examples(inputs, part.test, part.labels[part.test]).apply(Scorer(member, part.table))


@cache
def token_rows(name: str, mirror: bool = False) -> Tensor:
    return F.normalize(tokens(seen_data(), name, mirror), dim=2)


def solved(part: Dataset, x: Tensor | None = None, size: int = 224, last_mlp: bool = False, **given: Any) -> Any:
    """A model fitted to the training images of `part`, from the rows `x` or from the library's own features."""
    if x is None:
        encoder, inputs, x = features(size, last_mlp)
        member = fitted(part, resolve("", given), encoder, inputs)
    else:
        member, _ = fitted_to_rows(part, x, given)
    return member, x[part.test], member.transform.vectors(part.table)


def readout(part: Dataset, x: Tensor | None = None, **given: Any) -> Tensor:
    member, test, vectors = solved(part, x, **given)
    scores: Tensor = member.method.score_rows(test, vectors)
    return scores


def joined(part: Dataset, *blocks: Tensor) -> Tensor:
    """The readout on several kinds of feature side by side, each centred and scaled on the training images."""
    centred = [block - block[part.trainval].mean(0) for block in blocks]
    return readout(part, torch.cat([block / block[part.trainval].norm(dim=1).mean() for block in centred], 1), **USUAL)


def blended(part: Dataset, other: Tensor, weight: float = 0.5) -> Tensor:
    """The usual model's scores plus some `other` model's."""
    return readout(part, **USUAL) + weight * other


def our_rows() -> Tensor:
    mean_patch, token = features()[2].chunk(2, dim=1)
    return F.normalize(torch.cat([0.3 * mean_patch, token], dim=1), dim=1)


def over_maps(member: Member, reduce: Callable[[Tensor], Tensor]) -> Tensor:
    return member.examples(features()[1], seen_data().trainval, seen_data().labels).apply(reduce)


@cache
def trained(part: Dataset, method: str) -> Member:
    """A method trained on `part` for its whole quick schedule."""
    given = {"relevance": False, **OPTIMISERS[method], **LIGHT[method]} if method in BARE else {}
    settings = resolve("", {"method": method, "last_mlp": False, **given})
    (encoder,) = settings.encoder.encoders()
    inputs = encoder.inputs(part, Hardware("cpu"))
    inputs.prepare(part.trainval, training=True)
    return fitted(part, settings, encoder, inputs)


def own_scores(part: Dataset, method: str) -> Tensor:
    return held_out_scores(trained(part, method), features()[1], part)


def on_adapter(part: Dataset, method: str) -> Tensor:
    mean_patch, token = over_maps(trained(part, method), average).chunk(2, dim=1)
    return readout(part, torch.cat([0.3 * mean_patch, token], dim=1), **USUAL)


def with_peaks(part: Dataset, method: str) -> Tensor:
    """Joins the peak of each attribute's map to the global feature."""
    member: Any = trained(part, method)
    return joined(part, our_rows(), over_maps(member, lambda f: peak(member.method.attribute_maps(f))))


def part_rows(part: Dataset, clusters: int = 24, width: int = 48) -> Tensor:
    """Patches, reduced by PCA and grouped by k-means into something like parts, then averaged within each part."""
    member = solved(part, **USUAL)[0]
    patches = over_maps(member, lambda f: f[..., : f.shape[3] // 2].flatten(1, 2))
    sample = patches[part.trainval[::8]].flatten(0, 1)
    mean = sample.mean(0)
    axes = torch.linalg.eigh((sample - mean).T @ (sample - mean)).eigenvectors[:, -width:]
    patches = patches @ axes - mean @ axes
    sample = F.normalize((sample - mean) @ axes, dim=1)
    centres = sample[:: len(sample) // clusters][:clusters]
    for _ in range(20):
        centres = F.normalize(torch.zeros_like(centres).index_add_(0, (sample @ centres.T).argmax(1), sample), dim=1)
    share = (20 * F.normalize(patches, dim=2) @ centres.T).softmax(2)
    sums = share.mT @ patches
    mass = share.sum(1)[..., None]
    rows: Tensor = ((sums - mass * sums[part.trainval].sum(0) / mass[part.trainval].sum(0)) / (mass + 0.25)).flatten(1)
    return rows


def whitened(part: Dataset) -> tuple[Any, Tensor, Tensor, Tensor]:
    """The usual model's method, and its whitened training and validation rows; and each class's kernel row."""
    member, test, vectors = solved(part, **USUAL)
    m = member.method
    train, test = ((m.prepared(x) - m.mean) @ m.whiten for x in (features()[2][part.trainval], test))
    return m, train, test, kernel(vectors, m.seen, m.relevance)


def predictive_variance(part: Dataset) -> Tensor:
    """Gives each class its own share of the error covariance: the regression's variance at its description."""
    m, train, test, across = whitened(part)
    among = kernel(m.seen, m.seen, m.relevance)
    inverse = torch.linalg.inv(among + 0.1 * torch.eye(len(among)))
    variance = (3.1 - ((across @ inverse) * across).sum(1)) / (1 / inverse.diagonal()).mean()
    errors = regress(among, moments(train, torch.tensor(part.train_labels)).means, 0.1).errors
    _, spread, axes = torch.linalg.svd(errors / len(errors) ** 0.5, full_matrices=False)
    change = 1 / (1 + (variance[:, None] - 1) * spread**2) - 1  # of each class's precision along each axis
    means = across @ m.dual
    x = test @ axes.T
    p = means @ axes.T
    xx = test.square().sum(1, keepdim=True) + x.square() @ change.T
    pp = means.square().sum(1) + (p * p * change).sum(1)
    scores: Tensor = (test @ means.T + x @ (p * change).T) / (xx * pp).sqrt()
    return scores


def sampled_features(part: Dataset) -> Tensor:
    """A softmax classifier on real rows of seen classes, and on predicted means plus noise for the others."""
    m, train, test, across = whitened(part)
    labels = torch.tensor(part.train_labels)
    means = across @ m.dual
    real = moments(train, labels).means
    deviations = train - real[labels]
    errors = regress(kernel(m.seen, m.seen, m.relevance), real, 0.1).errors
    fake = torch.tensor(np.flatnonzero(~part.is_seen)).repeat(60)
    with seeded(0):
        noise = (
            deviations[torch.randint(len(train), fake.shape)]
            + torch.randn(len(fake), len(errors)) @ errors / len(errors) ** 0.5
        )
    x = F.normalize(torch.cat([train, means[fake] + noise]), dim=1)
    y = torch.cat([torch.tensor(part.labels[part.trainval]), fake])
    weights = F.normalize(means, dim=1).requires_grad_()
    optimizer = torch.optim.Adam([weights], lr=1e-3)
    for _ in range(50):
        optimizer.zero_grad()
        F.cross_entropy(20 * x @ F.normalize(weights, dim=1).T, y).backward()
        optimizer.step()
    return F.normalize(test, dim=1) @ F.normalize(weights.detach(), dim=1).T


def borrowed(part: Dataset, method: str, relevance: bool = False, whiten: bool = False) -> Tensor:
    """A paper's bare classifier on pooled features, with the closed form's relevances or within-class whitening."""
    x = features(last_mlp=True)[2]
    given = {"method": method, "relevance": False, **OPTIMISERS[method], **BARE[method]}
    power = resolve("", given).protocol.power
    table = part.table
    if relevance:
        learned = solved(part, last_mlp=True, **USUAL, power=power)[0]
        table = table[learned.transform.names] * learned.method.relevance.numpy() ** (1 / power)
    if whiten:
        _, means, within = moments(x[part.trainval], torch.tensor(part.train_labels))
        white = (x - means.mean(0)) @ whitening(within + within.diagonal().mean() * torch.eye(len(within)))
        x = white * x[part.trainval].norm() / white[part.trainval].norm()
    part = replace(part, table=table)
    return held_out_scores(*fitted_to_rows(part, x, given), part)


REFERENCE: dict[str, Any] = USUAL | {"last_mlp": True, "patches": 1, "root": 0.5, "power": 0.5, "relevance": False}
IDEAS: dict[str, dict[str, Idea]] = {
    "steps": {
        "ESZSL": lambda p: readout(p, method="eszsl", last_mlp=True),
        "closed form: square roots, plain kernel": lambda p: readout(p, **REFERENCE),
        "then gentler powers, less weight on patches": lambda p: readout(p, **USUAL, last_mlp=True, relevance=False),
        "then learned relevance": lambda p: readout(p, **USUAL, last_mlp=True),
        "then no last MLP": lambda p: readout(p, **USUAL),
        "then borrowed directions": lambda p: readout(p, None, **FIXED | {"boost": 0}),
        "then a boost for plain classes": lambda p: readout(p, **FIXED),
        "then settings by cross-validation (quick)": readout,
    },
    "finalists": {
        "DINOv2-S at 336 px": lambda p: readout(p, size=336),
        "DINOv2-B alone, cut at 10.5 blocks": lambda p: readout(p, token_rows(BASE)[:, 20]),
        "S and B in one model": lambda p: readout(p, torch.cat([our_rows(), token_rows(BASE)[:, 20]], dim=1)),
        "S and B as an ensemble (best)": lambda p: (readout(p) + readout(p, token_rows(BASE)[:, 20])) / 2,
    },
    "removed": {
        "no error covariance": lambda p: readout(p, None, **USUAL | {"errors": 0}),
    },
    "features": {
        "class token alone": lambda p: readout(p, token_rows(SMALL)[:, -2], **USUAL),
        "token averaged with its mirror image's": lambda p: readout(
            p, (token_rows(SMALL) + token_rows(SMALL, True))[:, -2], **USUAL
        ),
        "the block before's token joined": lambda p: joined(p, our_rows(), token_rows(SMALL)[:, -3]),
        "DINOv2-B's last token instead": lambda p: readout(p, token_rows(BASE)[:, -1], **USUAL),
        "part-pooled patches joined": lambda p: joined(p, our_rows(), part_rows(p)),
    },
    "scores": {
        "predictive variance": predictive_variance,
        "features sampled for unseen classes": sampled_features,
        "ensemble with part-pooled patches": lambda p: blended(p, readout(p, part_rows(p), **USUAL)),
    },
    "borrowed": {
        f"bare {method}{name}": partial(borrowed, method=method, relevance=relevance, whiten=whiten)
        for method in BARE
        for name, relevance, whiten in (("", False, False), (", relevances", True, False), (", whitened", False, True))
    },
    "attention": {
        "per-attribute attention (Lookout) itself": lambda p: own_scores(p, "lookout"),
        "ensemble with Lookout": lambda p: blended(p, own_scores(p, "lookout")),
    },
    "papers": {
        "PA-GZSL itself": lambda p: own_scores(p, "pa-gzsl"),
        "readout on PA-GZSL's adapter": lambda p: on_adapter(p, "pa-gzsl"),
        "PA-GZSL's attribute peaks joined": lambda p: with_peaks(p, "pa-gzsl"),
        "ensemble with PA-GZSL": lambda p: blended(p, own_scores(p, "pa-gzsl"), 1),
        "HDAFL itself": lambda p: own_scores(p, "hdafl"),
        "readout on HDAFL's adapter": lambda p: on_adapter(p, "hdafl"),
        "HDAFL's attribute peaks joined": lambda p: with_peaks(p, "hdafl"),
        "ensemble with HDAFL": lambda p: blended(p, own_scores(p, "hdafl")),
    },
}

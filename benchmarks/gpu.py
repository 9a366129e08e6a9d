"""Check a GPU and time fine-tuning on it: `python benchmarks/gpu.py`. It needs no nbdev, no data and no network.

1. Losses and gradients on the device, in both precisions, agree with the CPU's, and a step never waits for the device.
2. Both methods learn toy birds there. `--random-weights` does so without downloading ResNet18.
3. Both `paper` presets are timed against the baseline, with a randomly initialised ResNet101 on generated JPEG files.

The timings go to nbs/results/speed.csv. With no GPU, everything runs on the CPU at small sizes to show that the
script works, and the GPU's rows are marked as unmeasured unless they already hold figures.
"""

import copy
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import baseline
import torch
from results import RESULTS, machine
from speed import both_learners, row
from workloads import CUB, check_same_losses, made_up, photographs, scratch, seconds

from zsl_nb.api import train
from zsl_nb.catalogue import PAPERS
from zsl_nb.data.dataset import Dataset
from zsl_nb.descent.loop import Batches, Learner
from zsl_nb.features.backbone import Shape, Tail, create
from zsl_nb.features.encoders import ImageSettings
from zsl_nb.features.inputs import prefetch
from zsl_nb.hardware import Hardware
from zsl_nb.method import Batch, sample_problem
from zsl_nb.pagzsl.model import PAGZSL
from zsl_nb.results import Results
from zsl_nb.training.settings import METHODS, resolve


def check_agreement(method: str, hardware: Hardware) -> None:
    shape = Shape(7, 256, 256)
    kind = METHODS[method]
    classes, batch = sample_problem(shape, attributes=100, classes=40, images=32)
    torch.manual_seed(0)
    reference = kind(shape, classes, kind.Options()).eval()  # no dropout or jitter, which differ by device
    for parameter in reference.parameters():
        torch.nn.init.normal_(parameter, std=0.05)

    def losses_and_gradient(on: Hardware) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
        moved = copy.deepcopy(reference).to(on.device)
        if isinstance(moved, PAGZSL):
            moved.add_teacher(Tail([], shape), steps=3300)
        features = batch.features.clone().to(on.device).requires_grad_()
        with on.autocast():
            losses = moved.losses(Batch(features, batch.labels.to(on.device), (features.detach().flip(0),)))
        return losses, torch.autograd.grad(moved.total(losses), features)[0].flatten().cpu()

    (expected, direction), (losses, gradient) = map(losses_and_gradient, (Hardware("cpu", "fp32"), hardware))
    check_same_losses(losses, expected, hardware.bf16)
    assert torch.cosine_similarity(gradient, direction, dim=0) > (0.98 if hardware.bf16 else 0.999)


def check_learning(method: str, folder: Path, pretrained: bool) -> None:
    metrics = train("toy", folder / method, method=method, epochs=3, pretrained=pretrained).metrics
    print(f"{method} on toy birds: T1 {metrics['T1']:.1f} and H {metrics['H']:.1f}, where chance is 5")
    assert metrics["T1"] > (40 if pretrained else 10)


def fine_tuning(method: str, data: Dataset, hardware: Hardware) -> Iterator[dict[str, Any]]:
    """Seconds a step, decoding included, with and without compiling."""
    on_gpu = hardware.device.type == "cuda"
    small = {} if on_gpu else {"size": 64, "ways" if method == "hdafl" else "batch": 4}
    settings = resolve("cub", {"method": method, "preset": "paper", "pretrained": False, **small})
    assert settings.schedule and isinstance(settings.encoder, ImageSettings)
    schedule = replace(settings.schedule, lr=1e-6, tail_lr=1e-8)  # random weights must not diverge while they are timed
    warm_up, count = (10, 100) if on_gpu else (1, 1)
    (encoder,) = settings.encoder.encoders()
    member = settings.recipe(encoder, data.one_scale).build(data.table, data.is_seen).to(hardware.device)
    examples = member.examples(encoder.inputs(data, hardware), data.trainval, data.labels)
    batches = Batches(examples, schedule, seed=0, views=["weak"] if method == "pa-gzsl" else [])
    learner, _ = both_learners(member.method, member.tail, schedule, hardware, batches(0))
    if on_gpu:
        draw = batches(1)
        torch.cuda.set_sync_debug_mode("warn")
        learner.step(draw)
        torch.cuda.set_sync_debug_mode("default")

    network = baseline.Network(create(settings.encoder.backbone, pretrained=False)).to(hardware.device)
    plain = baseline.PlainLearner(member.method, network, schedule)
    if plain.teacher is not None:
        plain.teacher[0] = copy.deepcopy(network)
    chosen = [batches.sampler(step).tolist() for step in range(warm_up + count)]
    views = [settings.encoder.augment, *["shift"] * len(batches.views)]
    loaded = zip(
        baseline.loader(baseline.Pictures(data.images, settings.encoder.size, views), chosen, hardware.device), chosen
    )

    def plain_step() -> float:
        pictures, indices = next(loaded)
        x, *weak = (view.to(hardware.device, non_blocking=True) for view in pictures)
        return plain.step(x, torch.tensor(data.labels[indices]).to(hardware.device), weak[0] if weak else None)

    def our_time(learner: Learner) -> tuple[float, float]:
        draws = prefetch(batches, range(warm_up + count), hardware.device)
        start_up = seconds(lambda: [learner.step(next(draws)) for _ in range(warm_up)])
        return seconds(lambda: [learner.step(draw) for draw in draws]) / count, start_up

    seconds(lambda: [plain_step() for _ in range(warm_up)])
    plain_s = seconds(lambda: [plain_step() for _ in range(count)]) / count
    for name, compiled in ((f"{method}-finetune-eager", False), (f"{method}-finetune", on_gpu)):
        ours_s, start_up = our_time(Learner(member.method, member.tail, schedule, hardware, compiled))
        yield row(name, plain_s, ours_s, hardware, start_up_s=start_up, machine=machine(hardware.device))


def main() -> None:
    hardware = Hardware()
    results = Results(RESULTS / "speed.csv", ["case", "device"])
    with scratch() as folder:
        for method in PAPERS:
            for precision in ("fp32", "auto"):
                check_agreement(method, Hardware(None, precision))
            print(f"{method} on {hardware.device} agrees with the CPU")
            check_learning(method, folder, pretrained="--random-weights" not in sys.argv)
        data = made_up(CUB, photographs(folder / "images", 600 if hardware.device.type == "cuda" else 150))
        for method in PAPERS:
            for measured in fine_tuning(method, data, hardware):
                if hardware.device.type == "cuda":
                    results.put(measured, decimals=4)
            if (blank := {"case": f"{method}-finetune", "device": "cuda", "status": "unmeasured"}) not in results:
                results.put(blank)


if __name__ == "__main__":
    main()

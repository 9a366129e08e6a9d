"""Time the library against benchmarks/baseline.py on the CPU: `python benchmarks/speed.py [GROUP...]`.

Rows go to nbs/results/speed.csv. The groups are named in `GROUPS`. Run nothing else meanwhile.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import baseline
import numpy as np
import pandas as pd
import torch
from results import RESULTS, machine
from torch.profiler import profile
from torch.utils.flop_counter import FlopCounterMode
from workloads import (
    AWA2,
    CUB,
    SUN,
    Sizes,
    check_same_losses,
    in_turn,
    labelled_rows,
    made_up,
    photographs,
    scratch,
    seconds,
)

from zsl_nb.api import Run, train
from zsl_nb.calibration import Fold, assess, choose
from zsl_nb.catalogue import PAPERS
from zsl_nb.closed_form.eszsl import ESZSL
from zsl_nb.data.attributes import AttributeTransform, describe
from zsl_nb.data.dataset import Dataset
from zsl_nb.descent.loop import Batches, Draw, Learner, Schedule
from zsl_nb.features.backbone import Shape, Tail, create
from zsl_nb.features.encoders import ImageSettings
from zsl_nb.features.inputs import run_trunk
from zsl_nb.files import to_csv, write_whole
from zsl_nb.hardware import Hardware
from zsl_nb.method import Method
from zsl_nb.pagzsl.model import PAGZSL
from zsl_nb.predict import predict
from zsl_nb.results import Results
from zsl_nb.training.settings import METHODS, resolve

CPU = torch.device("cpu")
BACKBONES = {"resnet50": "resnet50.tv_in1k", "dinov2-s": ImageSettings.backbone}
Row = dict[str, Any]


def row(case: str, baseline_s: float, ours_s: float, hardware: Hardware, **more: Any) -> Row:
    precision = "bf16" if hardware.bf16 else "fp32"
    times = {"baseline_s": baseline_s, "ours_s": ours_s, "ratio": baseline_s / ours_s}
    return {"case": case, "device": hardware.device.type, "precision": precision, **times, "status": "measured"} | more


def matrix_rate(hardware: Hardware) -> float:
    """GFLOP/s of a large matrix product."""
    a = torch.randn(2048, 2048).to(torch.bfloat16 if hardware.bf16 else torch.float32)
    return 2 * 2048**3 / min(seconds(lambda: a @ a) for _ in range(8)) / 1e9


def share_of_rate(function: Callable[[], object], time: float, hardware: Hardware) -> float:
    """The arithmetic in `function`, done in `time`, as a percentage of the machine's matrix-product rate."""
    attention = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
    with FlopCounterMode(
        display=False, custom_mapping={attention: lambda q, *_, **__: 4 * q.numel() * q[2]}
    ) as counter:
        function()
    return float(100 * counter.get_total_flops() / 1e9 / time / matrix_rate(hardware))


def both_learners(
    method: Method, tail: Tail, schedule: Schedule, hardware: Hardware, draw: Draw
) -> tuple[Learner, baseline.PlainLearner]:
    """Our learner after a few steps, and a plain one from the same weights that is seen to give the same losses."""
    if isinstance(method, PAGZSL):
        method.add_teacher(tail, steps=3300)
    ours = Learner(method, tail, schedule, hardware)
    method.eval()  # no dropout, so that the two can be compared
    for _ in range(2):
        ours.step(draw, decay=0.1)
    plain = baseline.PlainLearner(method, tail, schedule)
    with torch.no_grad():
        expected = plain.losses(draw.inputs, draw.labels, draw.views[0] if draw.views else None)
    check_same_losses(ours.step(draw, decay=0), expected, hardware.bf16)
    method.train()
    plain.model.train()
    return ours, plain


def head_steps(shape: Shape, sizes: Sizes, images: int, hardware: Hardware) -> list[Callable[[], object]]:
    """One plain and one library step of HDAFL's head, with gradients to the feature map."""
    settings = resolve("", {"method": "hdafl"})
    data = made_up(sizes, [Path(str(n)) for n in range(sizes.seen)])
    transform = AttributeTransform.fit(data.table, one_scale=True)
    torch.manual_seed(0)
    method = METHODS["hdafl"](shape, describe(transform, data.table, data.is_seen), settings.options)
    torch.nn.init.normal_(
        method.get_parameter("kernels.p.weight"), std=2 / shape.local**0.5
    )  # as peaked as trained maps
    features = torch.randn(images, shape.side**2, shape.channels, requires_grad=True)
    draw = Draw(features, torch.randperm(sizes.seen)[: images // 2].repeat_interleave(2))
    assert settings.schedule
    ours, plain = both_learners(method, Tail([], shape), settings.schedule, hardware, draw)
    return [lambda: plain.step(features, draw.labels, None), lambda: ours.step(draw)]


def steps() -> Iterator[Row]:
    cases = {
        "7x7x2048": (7, 2048, CUB, 32),
        "8x8x384": (8, 384, CUB, 32),
        "14x14x2048": (14, 2048, CUB, 32),
        "awa2-14x14x2048": (14, 2048, AWA2, 32),
        "sun-7x7x2048": (7, 2048, SUN, 32),
        "batch128-8x8x384": (8, 384, CUB, 128),
    }
    for number, (name, (side, channels, sizes, images)) in enumerate(cases.items()):
        for precision in ("auto", "fp32") if Hardware("cpu").bf16 and number < 3 else ("auto",):
            hardware = Hardware("cpu", precision)
            plain, ours = head_steps(Shape(side, channels, channels), sizes, images, hardware)
            plain_s, ours_s = in_turn(plain, ours, rounds=1 if images > 32 else 3)
            case = f"hdafl-step-{name}" + ("-fp32" if precision == "fp32" else "")
            yield row(case, plain_s, ours_s, hardware, percent_of_rate=share_of_rate(ours, ours_s, hardware))


def step_profile() -> Iterator[Row]:
    """Where a step's time goes, written to profile.csv."""
    _, ours = head_steps(Shape(8, 384, 384), CUB, 32, Hardware("cpu"))
    with profile() as profiler:
        for _ in range(10):
            ours()
    times = pd.Series({event.key: event.self_cpu_time_total for event in profiler.key_averages()})
    top = (100 * times / times.sum()).nlargest(12).round(1)
    write_whole(RESULTS / "profile.csv", to_csv(top.rename_axis("operation").reset_index(name="percent")))
    yield from ()


def extraction(name: str, paths: list[Path]) -> Row:
    """Seconds an image, from JPEG files to stored features."""
    hardware = Hardware("cpu")
    (encoder,) = ImageSettings(BACKBONES[name], views=1).encoders()
    network = create(BACKBONES[name], pretrained=True)
    data = made_up(Sizes(8, 312, 80), paths)
    if name == "dinov2-s":
        network.set_input_size((224, 224))

    @torch.no_grad()
    def plain() -> None:
        batches = np.arange(len(paths)).reshape(-1, 32).tolist()
        torch.cat(
            [
                network.forward_features(x)
                for (x,) in baseline.loader(baseline.Pictures(paths, 224, ["plain"]), batches, CPU)
            ]
        )

    def ours() -> None:
        with scratch():
            inputs = encoder.inputs(data, hardware)
            inputs.check(data.trainval, [])
            inputs.prepare(data.trainval, training=True)

    plain_s, ours_s = (time / len(paths) for time in in_turn(plain, ours, rounds=1))
    with torch.no_grad():
        share = share_of_rate(lambda: network.forward_features(torch.zeros(1, 3, 224, 224)), ours_s, hardware)
    return row(f"extract-{name}", plain_s, ours_s, hardware, percent_of_rate=share)


def warm_step(method: str, backbone: str, data: Dataset) -> tuple[float, float]:
    """Seconds a step: the baseline reading 32-bit features from memory, and the library reading its cache."""
    settings = resolve("", {"method": method, "backbone": backbone, "views": 1})
    hardware = Hardware("cpu")
    assert settings.schedule
    (encoder,) = settings.encoder.encoders()
    inputs = encoder.inputs(data, hardware)
    inputs.prepare(data.trainval, training=True)
    in_memory = inputs.read(data.trainval).float()
    labels = torch.tensor(data.labels)
    member = settings.recipe(encoder, data.one_scale).build(data.table, data.is_seen)
    examples = member.examples(inputs, data.trainval, data.labels)
    batches = Batches(examples, settings.schedule, seed=0, views=["weak"] if method == "pa-gzsl" else [])
    ours, plain = both_learners(member.method, member.tail, settings.schedule, hardware, batches(0))
    repeat = 20 if method == "pa-gzsl" else 1

    def plain_step(step: int) -> float:
        x = in_memory[chosen := batches.sampler(step)]
        return plain.step(x, labels[chosen], x)

    plain_s, ours_s = in_turn(
        lambda: [plain_step(step) for step in range(repeat)],
        lambda: [ours.step(batches(step)) for step in range(repeat)],
    )
    return plain_s / repeat, ours_s / repeat


def frozen_runs() -> Iterator[Row]:
    """Extraction, and whole runs on CUB projected from it: 15 passes over 7,057 images, then 4,731 test images."""
    hardware = Hardware("cpu")
    step_count = 15 * 7057 // 32
    with scratch() as folder:
        paths = photographs(folder, 300)
        extracted = {name: extraction(name, paths[:160]) for name in BACKBONES}
        yield from extracted.values()
        plain_image = extracted["resnet50"]["baseline_s"]
        our_image = extracted["resnet50"]["ours_s"]
        with scratch():
            for method in PAPERS:
                plain, ours = (
                    step_count * time for time in warm_step(method, BACKBONES["resnet50"], made_up(CUB, paths))
                )
                cold = plain + (32 * step_count + 4731) * plain_image, ours + 11788 * our_image
                yield row(f"{method}-frozen-run", *cold, hardware, status="projected")
                yield row(f"{method}-warm-run", plain, ours, hardware, status="projected")


def solving() -> Iterator[Row]:
    """ESZSL on ResNet101's width at CUB's and SUN's sizes, choosing both penalties."""
    for name, classes, attributes, images in (("cub", 150, 312, 47), ("sun", 645, 102, 16)):
        x, labels, vectors = labelled_rows(classes, attributes, images, width=2048)
        plain = partial(baseline.eszsl_by_grid, x.numpy(), labels.numpy(), vectors.numpy())
        ours = partial(ESZSL.from_rows, x, labels, vectors)
        theirs = plain(feature_ridges=[1e-3], attribute_ridges=[1e-3])
        fixed = ours(feature_ridge=1e-3, attribute_ridge=1e-3)
        torch.testing.assert_close(fixed.v, torch.tensor(theirs).float(), atol=1e-3, rtol=1e-3)
        plain_s, ours_s = in_turn(plain, ours, rounds=1)
        yield row(f"eszsl-{name}", plain_s, ours_s, Hardware("cpu", "fp32"))


def evaluation() -> Iterator[Row]:
    """Choosing gamma and computing every figure, at ten times AWA2's test set."""
    rng = np.random.default_rng(0)
    labels = rng.integers(50, size=137_950)
    seen = np.arange(50) < 40
    scores = (rng.normal(size=(len(labels), 50)) + 3 * np.eye(50)[labels] + 2 * seen).astype(np.float32)

    def plain() -> float:
        return baseline.best_gamma_by_grid(*map(torch.from_numpy, (scores, labels, seen)))

    def ours() -> float:
        return float(assess(scores, labels, seen, choose([Fold(scores, scores[:, 0], labels, seen)]))["H"])

    assert abs(plain() - ours()) < 0.3
    plain_s, ours_s = in_turn(plain, ours)
    yield row("calibrate-137950x50", plain_s, ours_s, Hardware("cpu", "fp32"))


def prediction() -> Iterator[Row]:
    """Seconds an image for `run.predict` on files, against the trunk alone on pixels that are already in memory."""
    with scratch() as folder:
        paths = photographs(folder / "images", 256)
        data = made_up(Sizes(8, 312, 80), paths[:16])
        more = made_up(Sizes(200, 312, 80), paths[:200]).table[8:] * 0.9
        for method in PAPERS:
            run = train(data, folder / method, "cpu", method=method, epochs=1, steps=1, views=1)
            yield one_prediction(run, paths, more)


def one_prediction(run: Run, paths: list[Path], more: pd.DataFrame) -> Row:
    table = pd.concat([run.classifier.table, more])
    trunk = run.predictor.member.encoder.trunk
    hardware = run.classifier.hardware
    pixels = [inputs[0] for _, *inputs in run.predictor.request(paths).batches]
    bare, ours = in_turn(
        lambda: [run_trunk(trunk, x, hardware) for x in pixels],
        lambda: predict(run.predictor.with_table(table), paths),
        rounds=2,
    )
    return row(f"predict-{run.trained.settings.protocol.method}", bare / len(paths), ours / len(paths), hardware)


def start_up() -> Iterator[Row]:
    """Against a program that imports PyTorch and timm before it reads its arguments."""
    commands = {
        "baseline": [sys.executable, "-c", "import torch, timm"],
        "zsl-help": [str(Path(sys.executable).with_name("zsl")), "--help"],
        "import": [sys.executable, "-c", "import zsl_nb"],
    }
    plain, *ours = in_turn(*(partial(subprocess.check_output, command) for command in commands.values()))
    for case, time in zip(list(commands)[1:], ours):
        yield row(case, plain, time, Hardware("cpu", "fp32"))


GROUPS = {
    "steps": steps,
    "profile": step_profile,
    "frozen": frozen_runs,
    "solving": solving,
    "evaluation": evaluation,
    "prediction": prediction,
    "start-up": start_up,
}

if __name__ == "__main__":
    results = Results(RESULTS / "speed.csv", ["case", "device"])
    rates = {
        precision: matrix_rate(Hardware("cpu", precision)) for precision in ("fp32", "bf16")[: 1 + Hardware("cpu").bf16]
    }
    for group in sys.argv[1:] or GROUPS:
        for measured in GROUPS[group]():
            results.put(
                measured | {"machine": machine(CPU), "matrix_gflops": round(rates[measured["precision"]])}, decimals=4
            )

"""Made-up data of the benchmarks' sizes, and a fair way to time two functions."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from PIL import Image
from torch import Tensor

from zsl_nb.data.dataset import Dataset
from zsl_nb.data.images import in_threads
from zsl_nb.data.toy import draw_bird, species


class Sizes(NamedTuple):
    seen: int
    attributes: int
    present: int  # attributes that a class has, on average


CUB = Sizes(150, 312, 80)
AWA2 = Sizes(40, 85, 31)
SUN = Sizes(645, 102, 26)


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder that also holds the feature cache, so that every measurement starts cold."""
    with tempfile.TemporaryDirectory() as name:
        os.environ["ZSL_CACHE"] = name
        yield Path(name)


def photographs(folder: Path, count: int, size: tuple[int, int] = (500, 375)) -> list[Path]:
    """Distinct JPEG files, by default of CUB's usual size, grainy enough to decode as slowly as photographs."""
    birds = species()
    width, height = size
    drawn = [np.asarray(draw_bird(birds.iloc[number], number).resize(size), np.int16) for number in range(16)]

    def write(number: int) -> Path:
        grain = np.random.default_rng(number).integers(-10, 11, (height, width, 1), np.int16)
        Image.fromarray((drawn[number % 16] + grain).clip(0, 255).astype(np.uint8)).save(
            path := folder / f"{number}.jpg", quality=90
        )
        return path

    folder.mkdir(parents=True, exist_ok=True)
    return in_threads(write, range(count))


def made_up(sizes: Sizes, images: list[Path]) -> Dataset:
    """A training set of `images` with a random attribute table. Classes have between half and 1.5 times `present`."""
    rng = np.random.default_rng(0)
    shares = rng.uniform(0.5, 1.5, (sizes.seen, 1)) * sizes.present / sizes.attributes
    has = rng.random((sizes.seen, sizes.attributes)) < shares
    table = pd.DataFrame(has * rng.uniform(0.6, 1, has.shape)).rename(index=str, columns=str)
    numbers = np.arange(len(images))
    none = np.arange(0)
    return Dataset("made up", table, images, numbers % sizes.seen, numbers, none, none, one_scale=True)


def labelled_rows(classes: int, attributes: int, images: int, width: int) -> tuple[Tensor, Tensor, Tensor]:
    """Noisy rows whose class means are linear in the class vectors, with their labels and those vectors."""
    torch.manual_seed(0)
    vectors = torch.nn.functional.normalize(torch.randn(classes, attributes), dim=1)
    labels = torch.arange(classes).repeat_interleave(images)
    return vectors[labels] @ torch.randn(attributes, width) + torch.randn(len(labels), width), labels, vectors


def seconds(function: Callable[[], object]) -> float:
    """The wall time of one call, with any GPU work finished."""
    start = time.perf_counter()
    function()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def in_turn(*functions: Callable[[], object], rounds: int = 3, warm_up: bool = True) -> list[float]:
    """The median time of each function. They take turns, so that a busy spell on the machine hits them all."""
    times = [[seconds(function) for function in functions] for _ in range(rounds + warm_up)][warm_up:]
    return [statistics.median(column) for column in zip(*times)]


def check_same_losses(ours: Mapping[str, Tensor], theirs: Mapping[str, Tensor], bf16: bool) -> None:
    """Refuse to time two things that don't compute the same."""
    tolerance = 0.03 if bf16 else 1e-3
    torch.testing.assert_close(dict(ours), dict(theirs), rtol=tolerance, atol=1e-6, check_device=False)

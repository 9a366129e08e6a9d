"""Peak memory of a frozen run as its data grows tenfold: `python benchmarks/memory.py`. Writes nbs/results/memory.csv.

Memory is the process's anonymous resident pages, which leaves out the mapped cache. Only Linux reports it.
"""

import math
import re
import subprocess
import sys
import time
from pathlib import Path

from results import RESULTS
from workloads import Sizes, made_up, photographs, scratch

from zsl_nb.results import Results


def measured(*arguments: str) -> tuple[float, float]:
    """The seconds and the peak gigabytes of a `zsl` command."""
    start = time.perf_counter()
    samples = []
    with subprocess.Popen([sys.executable, "-m", "zsl_nb.cli", *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if (status := Path(f"/proc/{process.pid}/status")).exists():
                samples += [int(size) * 1024 / 1e9 for size in re.findall(r"RssAnon:\s+(\d+)", status.read_text())]
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(process.returncode)
    return time.perf_counter() - start, max(samples, default=math.nan)


def main() -> None:
    results = Results(RESULTS / "memory.csv", ["images"])
    settings = (
        "--backbone=resnet18.a1_in1k",
        "--method=hdafl",
        "--size=128",
        "--set=skip=2",
        "--set=views=1",
        "--epochs=1",
        "--device=cpu",
    )
    for count in (2_000, 20_000):
        with scratch() as folder:
            data = made_up(Sizes(50, 85, 31), photographs(folder / "drawn", count, (64, 48)))
            data.table.to_csv(folder / "attributes.csv")
            for path, name in zip(data.images, data.table.index[data.labels]):
                (folder / "images" / name).mkdir(parents=True, exist_ok=True)
                path.rename(folder / "images" / name / path.name)
            seconds, gigabytes = measured("train", str(folder), f"--out={folder / 'run'}", *settings)
            cache = sum(path.stat().st_size for path in folder.glob("features/*/*")) / 1e9
        results.put({"images": count, "cache_gb": cache, "memory_gb": gigabytes, "seconds": round(seconds)})


if __name__ == "__main__":
    main()

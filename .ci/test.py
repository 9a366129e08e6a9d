"""What `make test` runs: `python .ci/test.py [FLAG...]`. Each check and each notebook counts as one test."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


def run(tool: str, *arguments: str, folder: Path = ROOT) -> bool:
    return subprocess.run([BIN / tool, *arguments], cwd=folder).returncode == 0


def notebooks_in(root: Path) -> list[Path]:
    return [path for path in root.glob("nbs/**/*.ipynb") if ".ipynb_checkpoints" not in path.parts]


def contents(root: Path) -> dict[Path, bytes]:
    files = [*root.glob("zsl_nb/**/*.py"), *notebooks_in(root)]
    return {path.relative_to(root): path.read_bytes() for path in files}


def export_is_fresh() -> bool:
    """Clean and export a copy of the notebooks from nothing, and compare. That also finds modules left behind."""
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        shutil.copytree(ROOT / "nbs", copy / "nbs")
        shutil.copy(ROOT / "settings.ini", copy)
        exported = run("nbdev_clean", folder=copy) and run("nbdev_export", folder=copy)
        ours, fresh = contents(ROOT), contents(copy)
    stale = sorted(path for path in ours.keys() | fresh.keys() if ours.get(path) != fresh.get(path))
    for path in stale:
        print(f"{path} is stale, uncleaned or left over: run `make export`, and delete modules that have no notebook")
    return exported and not stale


def notebooks(flags: list[str]) -> dict[str, bool]:
    """Whether each notebook ran to its end and passed. nbdev_test exits with 0 for those that it passes over."""
    with tempfile.TemporaryDirectory() as cache:
        # One thread for each worker: PyTorch's threads spin, and are many times slower when they share a core.
        settings = {"OMP_NUM_THREADS": "1", "ZSL_CACHE": cache, "TQDM_DISABLE": "1", "PYTHONUNBUFFERED": "1"}
        command = [str(BIN / "nbdev_test"), "--do_print", "--timing", "--flags", " ".join(flags)]
        done = subprocess.run(
            command, cwd=ROOT, env=os.environ | settings, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
    print(re.sub(r"(?m)^(Starting|- Completed) .*\n", "", done.stdout))
    completed = {Path(path).name for path in re.findall(r"- Completed (.*?\.ipynb)", done.stdout)}
    failed = done.stdout.partition("nbdev Tests Failed On The Following Notebooks")[2].split()
    names = sorted(path.name for path in notebooks_in(ROOT))
    outcomes = {name: name in completed and name not in failed for name in names}
    return outcomes | {"nbdev_test": done.returncode == 0 and bool(names)}


def main() -> int:
    outcomes = {
        "ruff check": run("ruff", "check", "--quiet"),
        "ruff format": run("ruff", "format", "--check", "--quiet"),
        "mypy": run("mypy"),
        "export": export_is_fresh(),
        **notebooks(sys.argv[1:]),
    }
    failed = [name for name, passed in outcomes.items() if not passed]
    for name in failed:
        print(f"FAILED, or not run: {name}")
    print(f"{len(outcomes) - len(failed)} passed, {len(failed)} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

"""What `make test-install` runs: the package as a user gets it, from a wheel and from a git URL.

Each is installed in a new environment that has no nbdev, outside the checkout, and must train and predict there.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = "settings.ini", "setup.py", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE"
PROBE = """
import importlib.util, sys, zsl_nb
assert zsl_nb.__file__.startswith(sys.prefix), zsl_nb.__file__
assert not any(map(importlib.util.find_spec, ["nbdev", "fastcore"]))
"""


def run(folder: Path, *command: str | Path) -> str:
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "ZSL_", "GIT_"))}
    settings = clean | {"ZSL_CACHE": str(folder / "cache"), "TQDM_DISABLE": "1"}
    return subprocess.run(command, cwd=folder, env=settings, check=True, text=True, stdout=subprocess.PIPE).stdout


def repository(folder: Path) -> Path:
    """A git repository of the working tree's package, so that uncommitted changes are tested too."""
    shutil.copytree(ROOT / "zsl_nb", folder / "zsl_nb", ignore=shutil.ignore_patterns("__pycache__"))
    for name in SOURCES:
        shutil.copy(ROOT / name, folder)
    run(folder, "git", "init", "--quiet")
    run(folder, "git", "add", ".")
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    run(folder, "git", *author, "commit", "--quiet", "--message=test")
    return folder


def use(folder: Path, name: str) -> None:
    """Train on toy birds with the defaults, then predict and explain."""
    zsl = folder / "venv/bin/zsl"
    run(folder, folder / "venv/bin/python", "-c", PROBE)
    figures = json.loads(run(folder, zsl, "train", "toy", "--out", name))
    assert figures["H"] > 60, figures
    bird = min(folder.glob("cache/toy*/**/*.jpg"))
    assert run(folder, zsl, "predict", name, bird, "--top", "2").count("\n") == 3
    run(folder, zsl, "explain", name, bird, "--out", f"{name}.png")
    print(f"From a {name}: T1 {figures['T1']:.1f} and H {figures['H']:.1f} on toy birds", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        source = repository(folder / "source")
        run(folder, sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", source)
        (wheel,) = folder.glob("*.whl")
        expected = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("zsl_nb/**/*.py")} | {"zsl_nb/py.typed"}
        with zipfile.ZipFile(wheel) as archive:
            assert {file for file in archive.namelist() if "dist-info" not in file} == expected

        venv.create(folder / "venv", with_pip=True)
        pip = folder / "venv/bin/pip", "--quiet", "--disable-pip-version-check"
        run(folder, *pip, "install", "--no-compile", wheel)
        use(folder, "wheel")
        run(folder, *pip, "uninstall", "--yes", "zsl_nb")
        run(folder, *pip, "install", f"git+{source.as_uri()}")
        use(folder, "git URL")


if __name__ == "__main__":
    main()

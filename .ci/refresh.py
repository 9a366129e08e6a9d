"""Run notebooks in a fresh kernel and store their outputs: `python .ci/refresh.py [NOTEBOOK...]`.

Cells that nbdev_test skips are skipped here too. Progress and messages go to stderr, and are not stored.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

SKIPPED = re.compile(r"^#\| *(notest|real|eval: *false)\b", re.MULTILINE)


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=900, record_timing=False, resources={"metadata": {"path": path.parent}})
    with client.setup_kernel():
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code" and not SKIPPED.search(cell.source):
                client.execute_cell(cell, index)
                hidden = cell.source.startswith("#| hide")
                cell.outputs = [output for output in cell.outputs if not hidden and output.get("name") != "stderr"]
    nbformat.write(notebook, path)
    subprocess.run([Path(sys.executable).with_name("nbdev_clean"), "--fname", path], check=True)


def main() -> int:
    os.environ["TQDM_DISABLE"] = "1"
    failed = 0
    for path in [Path(name) for name in sys.argv[1:]] or sorted(
        [*Path("nbs").glob("*.ipynb"), *Path("nbs").glob("[a-z]*/*.ipynb")]
    ):
        start = time.perf_counter()
        try:
            refresh(path)
            print(f"{path}: {time.perf_counter() - start:.0f} s", flush=True)
        except CellExecutionError as error:
            failed += 1
            print(f"{path} failed:\n{str(error)[-2000:]}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())

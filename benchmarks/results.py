"""What the measuring scripts share: the folder of results, and a table that grows a row at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from zsl_nb.files import to_csv, write_whole

RESULTS = Path(__file__).resolve().parents[1] / "nbs" / "results"


def machine(device: torch.device) -> str:
    """The processor that a figure was measured on."""
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{torch.cpu.get_capabilities().get('cpu_name', 'CPU')}, {torch.get_num_threads()} threads"


class Results:
    """A CSV file whose rows are identified by the `keys` columns. It is saved after every change."""

    def __init__(self, path: Path, keys: Sequence[str]) -> None:
        self.path, self.keys = path, keys

    def _rows(self) -> dict[tuple[str, ...], dict[Any, Any]]:
        rows = pd.read_csv(self.path, dtype=str, na_filter=False).to_dict("records") if self.path.exists() else []
        return {self._key(row): row for row in rows}

    def _key(self, row: Mapping[Any, Any]) -> tuple[str, ...]:
        return tuple(str(row[key]) for key in self.keys)

    def __contains__(self, row: Mapping[str, Any]) -> bool:
        return self._key(row) in self._rows()

    def put(self, row: Mapping[str, Any], decimals: int = 2) -> None:
        """Add `row`, or replace the one with the same keys."""
        rounded = {name: round(value, decimals) if isinstance(value, float) else value for name, value in row.items()}
        print(", ".join(f"{name}={value}" for name, value in rounded.items()), flush=True)
        rows = self._rows() | {self._key(row): rounded}
        write_whole(self.path, to_csv(pd.DataFrame(list(rows.values()), dtype=object)))

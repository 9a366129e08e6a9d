"""What the measuring scripts share: the folders of results and of runs, and the name of the machine."""

from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "nbs" / "results"
RUNS = ROOT / "runs"


def machine(device: torch.device) -> str:
    """The processor that a figure was measured on."""
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{torch.cpu.get_capabilities().get('cpu_name', 'CPU')}, {torch.get_num_threads()} threads"

"""The trained runs behind the rows of a study, for the scripts that look at them further."""

import sys

import pandas as pd
from results import RESULTS, RUNS

from zsl_nb.api import Run, load
from zsl_nb.studies import study_folder


def study_runs(method: str, variant: str, study: str = "ablations") -> list[Run]:
    """A variant's runs on cub-crops, in the order of their seeds."""
    rows = pd.read_csv(RESULTS / f"{study}.csv").sort_values("seed")
    rows = rows[(rows.dataset == "cub-crops") & (rows.method == method) & (rows.variant == variant)]
    folders = [study_folder(RUNS / "studies", dict(row)) for _, row in rows.iterrows()]
    if not folders or not all(folder.exists() for folder in folders):
        sys.exit(f"The runs of '{method}, {variant}' are not in {RUNS}. Delete {study}.csv and run `make studies`.")
    return [load(folder) for folder in folders]

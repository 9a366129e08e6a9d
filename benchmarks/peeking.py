"""What choosing on the test set would have added: `python benchmarks/peeking.py [METHOD:SEED...]`.

Repeats the final training of rows in main.csv, and scores the test set after every epoch, as the field's scripts do.
Writes nbs/results/peeking.csv. Nothing else may use these figures, and no model is saved.
"""

import sys

from main_results import PAPER_RUNS
from results import RESULTS

from zsl_nb.metrics import report
from zsl_nb.results import Results
from zsl_nb.training.calibration import train_once
from zsl_nb.training.checkpoints import History
from zsl_nb.training.model import model_to_train, score
from zsl_nb.training.protocol import set_up


def peek(method: str, seed: int) -> None:
    results = Results(RESULTS / "peeking.csv", ["method", "seed", "epoch"])
    data, settings, inputs = set_up("cub-crops", {"method": method, "seed": seed}, None)
    if {"method": method, "seed": seed, "epoch": settings.epochs} in results:
        return
    inputs.prepare(data.paths(data.trainval), training=True)
    inputs.prepare(paths := data.paths(data.test), training=False)
    model = model_to_train(data.without_test(), inputs, settings)

    def watch(history: History) -> None:
        figures = report(score(model, inputs, paths, data.table)[0], data.labels[data.test], data.seen, gamma=0)
        results.put(
            {
                "method": method,
                "seed": seed,
                "epoch": len(history),
                "T1": figures["T1"],
                "H_oracle": figures["H_oracle"],
            }
        )

    train_once(model, data.without_test(), inputs, settings, "final", watch=watch)


if __name__ == "__main__":
    for name, number in (text.split(":") for text in sys.argv[1:] or [f"{m}:{s}" for m, s in PAPER_RUNS]):
        peek(name, int(number))

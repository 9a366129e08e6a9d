"""What choosing on the test set would have added: `python benchmarks/peeking.py [METHOD:SEED...]`.

Repeats the final training of rows in main.csv, and scores the test set after every epoch, as the field's scripts do.
Writes nbs/results/peeking.csv. Nothing else may use these figures, and no model is saved.
"""

import sys
from dataclasses import replace

from main_results import PAPER_RUNS
from results import RESULTS

from zsl_nb.members import Scorer
from zsl_nb.metrics import report
from zsl_nb.results import Results
from zsl_nb.training.protocol import prepare_members, set_up


def peek(method: str, seed: int) -> None:
    results = Results(RESULTS / "peeking.csv", ["method", "seed", "epoch"])
    plan = set_up("cub-crops", {"method": method, "seed": seed})
    data = plan.data
    row = {"method": method, "seed": seed}
    if row | {"epoch": plan.training().schedule.epochs} in results:
        return
    ((recipe, inputs),) = prepare_members(plan)
    member = recipe.build(data.table, data.is_seen)
    test = member.examples(recipe.encoder.inputs(data, plan.hardware), data.test, data.labels[data.test])
    test.inputs.prepare(data.test, training=False)

    def score_the_test_set(epoch: int) -> dict[str, float]:
        scores = test.apply(Scorer(member, data.table)).numpy()
        figures = report(scores, data.labels[data.test], data.is_seen, gamma=0)
        results.put(row | {"epoch": epoch, "T1": figures["T1"], "H_oracle": figures["H_oracle"]})
        return {}

    examples = member.examples(inputs, data.without_test().trainval, data.train_labels)
    member.fit(examples, replace(plan.training(), validate=score_the_test_set))


if __name__ == "__main__":
    for name, number in (
        text.split(":") for text in sys.argv[1:] or [f"{m}:{s}" for m, s in PAPER_RUNS if m == "pa-gzsl"]
    ):
        peek(name, int(number))

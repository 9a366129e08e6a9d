"""Run one of the papers' experiments. Rows go to nbs/results/STUDY.csv, and those already there are skipped."""

import argparse

from results import RESULTS, RUNS

from zsl_nb.studies import STUDIES, run_study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", default="cub-crops")
    parser.add_argument("--method", help="Run only this method's rows")
    parser.add_argument("--variant", help="Run only the rows of this name")
    parser.add_argument("--device")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="A setting for every row")
    asked = parser.parse_args()
    study, settings = STUDIES[asked.study], dict(change.partition("=")[::2] for change in asked.set)
    variants = [v for v in study.variants if asked.method in (None, v.method) and asked.variant in (None, v.name)]
    if not variants:
        parser.error(f"{asked.study} has no row of that method and name")
    file = RESULTS / f"{asked.study}.csv"
    run_study(study._replace(variants=variants), asked.data, file, RUNS / "studies", asked.device, **settings)


if __name__ == "__main__":
    main()

"""Ridgenet fitted to each form of NIST-4 as `ridgeflow train` fits it, on folds grouped by person.

python benchmarks/classify_fitted.py [FORM...] [--folds 5] [--sample N] [--tuning]

A rejection counts as an error. Each fold abstains under a confidence fixed on the other folds' people.
"""

from argparse import ArgumentParser
from contextlib import suppress

import numpy as np
from classify import NIST4_FORMS, nist4, percent, spread
from tabulate import tabulate

from ridgeflow import Rejected
from ridgeflow.classes import CLASSES, TENTED_ARCH
from ridgeflow.classification.preparation import prepare
from ridgeflow.ridgenet.fitting import fine_tune
from ridgeflow.ridgenet.inputs import SHAPE, network_input
from ridgeflow.ridgenet.network import probabilities, shipped_weights
from ridgeflow.study.steps.folds import stratified_folds

ABSTAINING = 0.145
"""The share aimed at, just under the 15% allowed."""


def fitted(prints, folds):
    labels = np.array([CLASSES.index(row["class"]) for _, row in prints])
    people = np.array([int(row["person"]) for _, row in prints])
    inputs, usable = np.zeros((len(prints), *SHAPE), np.float32), np.zeros(len(prints), bool)
    for number, (path, _) in enumerate(prints):
        with suppress(Rejected):
            inputs[number], usable[number] = network_input(prepare(path).fingerprint), True
    fold, scores = stratified_folds(labels, people, folds, seed=0), np.zeros((len(prints), len(CLASSES)))
    for number in range(folds):
        train, test = usable & (fold != number), usable & (fold == number)
        scores[test] = probabilities(
            fine_tune(shipped_weights(), inputs[train], labels[train], 0), inputs[test]
        )
    right, confidence = usable & (scores.argmax(axis=1) == labels), scores.max(axis=1)
    thresholds = np.array([np.quantile(confidence[fold != number], ABSTAINING) for number in range(folds)])
    answered = confidence > thresholds[fold]
    for who, these in {"all": people >= 0, "check": people % 4 == 1}.items():
        yield {
            "people": who,
            "prints": these.sum(),
            "right %": percent(right[these]),
            "rejected": (~usable[these]).sum(),
            "recall of T %": percent(right[these & (labels == TENTED_ARCH)]),
            "abstaining %": percent(~answered[these]),
            "right of the rest %": percent(right[these & answered]),
        }


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("forms", nargs="*", help=f"any of {', '.join(NIST4_FORMS)} (default: all)")
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--sample", type=int, help="prints of each form (default: all)")
    parser.add_argument("--tuning", action="store_const", const=False, help="leave out the check people")
    arguments = parser.parse_args()
    for form in arguments.forms or NIST4_FORMS:
        rows = list(fitted(spread(nist4(form, arguments.tuning), arguments.sample), arguments.folds))
        print(f"\n{form}\n\n{tabulate(rows, 'keys', 'github', disable_numparse=True)}", flush=True)


if __name__ == "__main__":
    main()

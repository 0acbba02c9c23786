"""Support vector machines for several classes."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import combinations
from typing import ClassVar

import numpy as np
from scipy.special import expit

from ridgeflow.arrays import Array, Floats
from ridgeflow.learning.coupling import couple, fit_logistic
from ridgeflow.learning.estimator import POSITIVE, Classifier
from ridgeflow.learning.similarity import Similarity, expand
from ridgeflow.learning.smo import Machine, train_machine
from ridgeflow.learning.space import Placed
from ridgeflow.learning.training import Queries, Training


class Machines:
    """Two-class machines with one similarity, trained on one training set."""

    def __init__(self, similarity: Similarity, machines: Sequence[Machine]) -> None:
        self.similarity = similarity
        self.weights = np.stack([machine.weights for machine in machines])
        self.biases = np.array([machine.bias for machine in machines])
        self.training_outputs = [machine.outputs for machine in machines]

    def outputs(self, queries: Placed) -> Floats:
        """[query, machine]; positive for a machine's first class."""
        return expand(self.similarity, queries, self.weights) + self.biases


def class_pairs(training: Training) -> list[tuple[int, int]]:
    return list(combinations(range(len(training.classes)), 2))


def one_against_one(training: Training, similarity: Similarity, cost: float, tolerance: float) -> Machines:
    """A machine for each of `class_pairs`."""
    machines = []
    for pair in class_pairs(training):
        spans, targets = [training.slices[label] for label in pair], _pair_targets(training, pair)
        machines.append(train_machine(similarity, training.one_hot, spans, targets, cost, tolerance))
    return Machines(similarity, machines)


def one_against_all(training: Training, similarity: Similarity, cost: float, tolerance: float) -> Machines:
    """A machine for each class."""
    spans, machines = [slice(0, len(training.y))], []
    for label in range(len(training.classes)):
        targets = np.where(training.y == label, 1.0, -1.0)
        machines.append(train_machine(similarity, training.one_hot, spans, targets, cost, tolerance))
    return Machines(similarity, machines)


def _pair_targets(training: Training, pair: tuple[int, int]) -> Floats:
    return np.repeat([1.0, -1.0], training.sizes[list(pair)])


class CoupledSvm(Classifier):
    """One machine per pair of classes, each with a logistic model of its own training outputs."""

    rules: ClassVar = {"C": POSITIVE, "tolerance": POSITIVE}
    C: float
    tolerance: float

    @abstractmethod
    def _similarity(self) -> Similarity: ...

    def _learn(self, training: Training) -> None:
        self.machines_ = one_against_one(training, self._similarity(), self.C, self.tolerance)
        lines = [
            fit_logistic(outputs, _pair_targets(training, pair))
            for outputs, pair in zip(self.machines_.training_outputs, class_pairs(training), strict=True)
        ]
        self.slopes_, self.intercepts_ = np.transpose(lines)

    def _weigh(self, queries: Queries) -> Array:
        wins = expit(self.machines_.outputs(queries.one_hot) * self.slopes_ + self.intercepts_)
        return couple(wins, np.array(class_pairs(self.training_)), self.training_.sizes)

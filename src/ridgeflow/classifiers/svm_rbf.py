"""The SVM with a Gaussian kernel."""

from typing import ClassVar

from ridgeflow.learning.estimator import POSITIVE
from ridgeflow.learning.similarity import Similarity, rbf
from ridgeflow.learning.svm import CoupledSvm


class RbfSvm(CoupledSvm):
    """The kernel is exp(−γ·|x − y|²)."""

    rules: ClassVar = {**CoupledSvm.rules, "gamma": POSITIVE}

    def __init__(self, gamma: float = 0.01, C: float = 1.0, tolerance: float = 1e-3) -> None:
        self.gamma = gamma
        self.C = C
        self.tolerance = tolerance

    def _similarity(self) -> Similarity:
        return rbf(self.gamma)


METHOD = RbfSvm

"""What every extractor provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ridgeflow.arrays import Floats
from ridgeflow.classes import CLASSES
from ridgeflow.stages.fingerprint import Fingerprint


@dataclass(frozen=True)
class Extractor(ABC):
    """A recipe over shared stages. A subclass's dataclass fields are its settings."""

    trained: ClassVar[bool] = True
    """Classifiers learn from its features."""
    fixed: ClassVar[bool] = False
    """It names a class with no training, through `fixed_scores`."""
    may_miss: ClassVar[bool] = False
    """Its features may be NaN, for missing. Its fold stage fills them in."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The length of `features`."""

    @property
    def nominal(self) -> Mapping[int, int]:
        """Column → number of values, for the columns that hold a category as 0, 1, 2…"""
        return {}

    @abstractmethod
    def features(self, fingerprint: Fingerprint) -> Floats:
        """One row of features. Raises `Rejected` with the reason if the method refuses the print."""

    def fold_stage(self) -> Any:
        """A new scikit-learn transformer to `fit_transform(x, y)` on each training fold, or None."""
        return None

    def fixed_scores(self, features: Floats) -> Floats:
        """Scores [print, class] from features [print, column]; the highest wins."""
        return features


@dataclass(frozen=True)
class RuleSet(Extractor):
    """An extractor that gives only a verdict: its features are 1 for that class and 0 for the others."""

    trained = False
    fixed = True

    @property
    def size(self) -> int:
        return len(CLASSES)

    def features(self, fingerprint: Fingerprint) -> Floats:
        return np.eye(self.size, dtype=np.float32)[self.verdict(fingerprint)]

    @abstractmethod
    def verdict(self, fingerprint: Fingerprint) -> int:
        """An index into `CLASSES`."""

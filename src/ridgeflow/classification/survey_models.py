"""A survey method as a model. It keeps its training rows and is fitted again whenever it is loaded."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ridgeflow.arrays import Floats, Integers
from ridgeflow.catalogue import load_method, method_name, method_names
from ridgeflow.classes import CLASSES
from ridgeflow.classification.calibration import SHAPE, calibrated
from ridgeflow.errors import InputError
from ridgeflow.extraction import DELTA_RANGE
from ridgeflow.stages.fingerprint import Fingerprint
from ridgeflow.study.parts import FIXED, SPECIFIC

DEFAULT_CLASSIFIER = "svm_poly"
LARGEST_VALUE = 1e15
"""Its square still fits single precision."""


@dataclass(frozen=True)
class Recipe:
    extractor: str
    classifier: str
    """A name in the catalogue, or `FIXED` for the extractor's own rules."""
    delta: float = 1.0
    extractor_settings: dict[str, Any] = field(default_factory=dict)
    classifier_settings: dict[str, Any] = field(default_factory=dict)

    def view(self, fingerprint: Fingerprint) -> Fingerprint:
        """The print as a study gives it to the method: with this δ, and no stage done."""
        return Fingerprint(fingerprint.image, self.delta)

    def build_extractor(self) -> Any:
        return load_method("extractor", self.extractor, **self.extractor_settings)

    def build_classifier(self) -> Any:
        return load_method("classifier", self.classifier, **self.classifier_settings)


def make_recipe(extractor: str, classifier: str | None, seed: int) -> Recipe:
    """With every setting written out, so that a new default leaves stored models as they are."""
    recipe = Recipe(extractor, classifier_for(extractor, classifier))
    settings = {} if recipe.classifier == FIXED else recipe.build_classifier().get_params(deep=False)
    plain = {name: value for name, value in settings.items() if isinstance(value, str | int | float)}
    return replace(
        recipe,
        extractor_settings=asdict(recipe.build_extractor()),
        classifier_settings=plain | ({"random_state": seed} if "random_state" in settings else {}),
    )


def classifier_for(extractor: str, typed: str | None) -> str:
    """The catalogue's name of a classifier that applies to this extractor."""
    method = load_method("extractor", extractor)
    name = (typed or (DEFAULT_CLASSIFIER if method.trained else FIXED)).strip().lower()
    if name == FIXED:
        applies = method.fixed
    elif name == SPECIFIC:
        name, applies = extractor, extractor in method_names("classifier")
    else:
        name = method_name("classifier", name)
        applies = method.trained and (name == extractor or name not in method_names("extractor"))
    if not applies:
        raise InputError(f"the classifier {typed!r} does not apply to {extractor}")
    return name


class Voter:
    """An extractor's fold stage and a classifier, fitted to these rows."""

    def __init__(self, recipe: Recipe, features: Floats, labels: Integers) -> None:
        self.extractor = recipe.build_extractor()
        self.stage = self.classifier = None
        if recipe.classifier == FIXED:
            return
        from ridgeflow.learning.estimator import Classifier  # fixed rules need not wait for scikit-learn

        if (stage := self.extractor.fold_stage()) is not None:
            self.stage, features = stage, stage.fit_transform(features, labels)
        classifier = recipe.build_classifier()
        extras = {"nominal": self.extractor.nominal} if isinstance(classifier, Classifier) else {}
        self.classifier = classifier.fit(features, labels, **extras)

    def votes(self, features: Floats) -> Floats:
        """[print, class], each row summing to one."""
        one_hot = np.eye(len(CLASSES))
        if self.classifier is None:
            return one_hot[self.extractor.fixed_scores(features).argmax(axis=1)]
        features = features if self.stage is None else self.stage.transform(features)
        if not hasattr(self.classifier, "predict_proba"):
            return one_hot[self.classifier.predict(features)]
        return self.classifier.predict_proba(features) @ one_hot[self.classifier.classes_]


@dataclass(frozen=True)
class SurveyModel:
    recipe: Recipe
    features: Floats
    """No rows for fixed rules."""
    labels: Integers
    calibration: Floats
    priors: Floats

    @cached_property
    def voter(self) -> Voter:
        return Voter(self.recipe, self.features, self.labels)

    def probabilities(self, fingerprint: Fingerprint) -> Floats:
        features = self.voter.extractor.features(self.recipe.view(fingerprint))
        votes = self.voter.votes(np.asarray(features, np.float32)[np.newaxis])
        return calibrated(votes, self.calibration, self.priors)[0]

    def check(self) -> None:
        """Kernels check no bounds, so nothing from a file reaches them before this passes."""
        extractor, features, labels = self.recipe.build_extractor(), self.features, self.labels
        classifier_for(self.recipe.extractor, self.recipe.classifier)
        _require(DELTA_RANGE[0] <= self.recipe.delta <= DELTA_RANGE[1], "δ is out of range")
        _require(labels.ndim == 1 and labels.dtype.kind in "iu", "the labels are not a list of classes")
        _require(np.isin(labels, range(len(CLASSES))).all(), "a label is no class")
        _require(features.dtype == np.float32, "the features are not float32")
        _require(features.shape == (len(labels), extractor.size), "the features have the wrong shape")
        usable = (np.abs(features) < LARGEST_VALUE) | (np.isnan(features) & extractor.may_miss)
        _require(usable.all(), "a feature is not finite")
        for column, count in extractor.nominal.items():
            _require(np.isin(features[:, column], range(count)).all(), "a category is out of range")
        _require(self.calibration.shape == SHAPE, "the calibration has the wrong shape")
        _require((np.abs(self.calibration) < LARGEST_VALUE).all(), "the calibration is not finite")


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise InputError(fault)

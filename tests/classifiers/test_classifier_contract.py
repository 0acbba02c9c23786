"""What every file in classifiers/ must do."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from ridgeflow.catalogue import load_method, method_names
from ridgeflow.classes import CLASSES
from ridgeflow.errors import InputError
from ridgeflow.learning.estimator import Classifier
from ridgeflow.learning.fold import predict_fold

NAMES = method_names("classifier")
NOMINAL = {8: 5, 9: 2}
QUICK_SETTINGS = {"nyongesa": {"steps": 40_000}}

pytestmark = pytest.mark.parametrize("name", NAMES)


def build(name):
    return load_method("classifier", name, **QUICK_SETTINGS.get(name, {}))


def build_own(name):
    """For promises that a classifier taken from another library does not make."""
    if not isinstance(model := build(name), Classifier):
        pytest.skip("not a subclass of Classifier")
    return model


def blobs(labels, seed=0):
    """Eight numeric columns of unlike scales and two nominal ones, which tell the classes apart."""
    random, y = np.random.default_rng(seed), np.asarray(labels)
    centres = 4 * np.random.default_rng(7).normal(size=(len(CLASSES), 8))
    numbers = (centres[y] + random.normal(size=(len(y), 8))) * np.logspace(-3, 3, 8)
    hint = np.where(random.random(len(y)) < 0.9, y, random.integers(5, size=len(y)))
    return np.column_stack([numbers, hint, y % 2]).astype(np.float32), y


def scores(name, x, y, queries, nominal=NOMINAL, seed=0):
    found = predict_fold({name: build(name)}, x, y, queries, nominal, seed)[name].scores
    assert found.shape == (len(queries), len(CLASSES))
    assert found.dtype == np.float32
    assert (found >= 0).all()
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    assert not np.delete(found, np.unique(y), axis=1).any()
    return found


TRAIN, TEST = blobs(np.arange(200) % 5), blobs(np.arange(100) % 5, seed=1)


@pytest.fixture(scope="module")
def bundled():
    return predict_fold({name: build(name) for name in NAMES}, *TRAIN, TEST[0], NOMINAL, seed=3)


def test_is_a_scikit_learn_classifier(name):
    check_estimator(build_own(name), on_skip=None)


@pytest.mark.parametrize("nominal", [NOMINAL, {}])
def test_learns_separate_classes(name, nominal):
    assert np.mean(scores(name, *TRAIN, TEST[0], nominal).argmax(axis=1) == TEST[1]) >= 0.95


def test_same_scores_alone_as_bundled(name, bundled):
    np.testing.assert_array_equal(scores(name, *TRAIN, TEST[0], seed=3), bundled[name].scores)


def test_same_scores_as_an_estimator(name, bundled):
    model = build_own(name)
    if "random_state" in model.get_params():
        model.set_params(random_state=3)
    model = clone(model).fit(*TRAIN, nominal=NOMINAL)
    np.testing.assert_array_equal(model.predict_proba(TEST[0]), bundled[name].scores)


def test_absent_classes_keep_their_columns(name):
    (x, y), (queries, truth) = blobs([1, 4] * 30), blobs([4, 1] * 10, seed=1)
    assert np.mean(scores(name, x, y, queries).argmax(axis=1) == truth) >= 0.9


def test_a_class_of_one_row_spoils_no_other(name):
    (x, y), (queries, truth) = blobs([0, 3] * 30 + [1]), blobs([0, 3] * 10, seed=1)
    assert np.mean(scores(name, x, y, queries).argmax(axis=1) == truth) >= 0.9


@pytest.mark.parametrize("labels", [[2], [2] * 20, [0, 4], [0, 1, 2, 3, 4], [3, 3, 1]])
def test_tiny_training_sets_give_valid_scores(name, labels):
    scores(name, *blobs(labels), TEST[0])


def test_constant_columns_are_ignored(name):
    x, queries, moved = TRAIN[0].copy(), TEST[0].copy(), TEST[0].copy()
    x[:, 0], queries[:, 0], moved[:, 0] = 0.1, 0.1, 1e4
    np.testing.assert_allclose(
        scores(name, x, TRAIN[1], moved), scores(name, x, TRAIN[1], queries), atol=1e-5
    )


def test_identical_rows_give_valid_scores(name):
    x = np.ones((30, 10), np.float32)
    scores(name, x, np.arange(30) % 3, np.vstack([x[:2], TEST[0][:5]]))


def test_repeated_rows_with_conflicting_labels(name):
    x, y = np.tile(TRAIN[0][:50], (4, 1)), np.tile(TRAIN[1][:50], 4)
    y[-10:] = (y[-10:] + 1) % 5
    assert np.mean(scores(name, x, y, TEST[0]).argmax(axis=1) == TEST[1]) >= 0.7


def test_only_nominal_columns(name):
    scores(name, TRAIN[0][:, 8:], TRAIN[1], TEST[0][:, 8:], {0: 5, 1: 2})


def test_unseen_categories_and_far_queries(name):
    queries = TEST[0].copy()
    queries[:50, 8] = 6
    queries[50:, :8] *= 1e6
    scores(name, *TRAIN, queries, {8: 7, 9: 2})


def test_a_column_that_hardly_varies_overflows_nothing(name):
    x = TRAIN[0].copy()
    x[:, 7] *= 1e-38
    scores(name, x, TRAIN[1], TEST[0])


def test_inputs_are_left_alone(name):
    x, y, queries = TRAIN[0].copy(), TRAIN[1].copy(), TEST[0].copy()
    scores(name, x, y, queries)
    for array, original in ((x, TRAIN[0]), (y, TRAIN[1]), (queries, TEST[0])):
        np.testing.assert_array_equal(array, original)


def test_a_fitted_model_keeps_no_gram_matrix(name):
    x, y = blobs(np.arange(600) % 5)
    assert len(pickle.dumps(build_own(name).fit(x, y, nominal=NOMINAL))) < len(x) ** 2


@pytest.mark.parametrize("value", [-1, "many", None, float("nan")])
def test_every_bad_setting_is_named(name, value):
    for setting in build_own(name).get_params().keys() - {"random_state"}:
        with pytest.raises(InputError, match=f"{setting} must be"):
            build(name).set_params(**{setting: value}).fit(*TRAIN)

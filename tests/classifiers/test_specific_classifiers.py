"""The specific classifiers and their parts, against plain twins and scikit-learn."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ridgeflow.catalogue import load_method
from ridgeflow.learning.boosting import BoostedTrees
from ridgeflow.learning.perceptron import Perceptron
from ridgeflow.learning.sorted_columns import sort_columns

ALL, LABELS = make_classification(700, 8, n_informative=6, n_redundant=0, n_classes=4, random_state=0)
ALL = MinMaxScaler().fit(ALL[:500]).transform(ALL).astype(np.float32)
X, Y, QUERIES = ALL[:500], LABELS[:500], ALL[500:]


def fitted(name, **settings):
    return load_method("classifier", name, **settings).fit(X, Y)


def plain_signals(layers, row):
    signals = [row]
    for weights in layers:
        signals.append(1.7165 * expit(1.5 * weights @ signals[-1]))
    return signals


def test_perceptron_matches_its_twin():
    network = Perceptron(X, [11, 3], 4, random := np.random.RandomState(0))
    layers = [
        network.weights[n, :units, :inputs].astype(float)
        for n, (units, inputs) in enumerate([(11, 8), (3, 11), (4, 3)])
    ]
    speeds, typified = [0, 0, 0], (X - X.mean(axis=0)) / X.std(axis=0)
    random.seed(1)
    network.train(X, Y, 400, rate=0.05, momentum=0.7)
    for row in np.random.RandomState(1).randint(len(X), size=400, dtype=np.int32):
        signals = plain_signals(layers, typified[row])
        error = np.eye(4)[Y[row]] - signals[-1]
        for n in (2, 1, 0):
            error = error * 1.5 * signals[n + 1] * (1 - signals[n + 1] / 1.7165)
            speeds[n] = 0.7 * speeds[n] + 0.05 * np.outer(error, signals[n])
            error = error @ layers[n]
            layers[n] += speeds[n]
    np.testing.assert_allclose(
        network.outputs(X), [plain_signals(layers, row)[-1] for row in typified], atol=1e-4
    )


def test_jain_asks_the_network_of_the_two_commonest_neighbours():
    model = fitted("jain", passes=20, random_state=0)
    votes = KNeighborsClassifier(10).fit(X, Y).predict_proba(QUERIES)
    for query, shares, found in zip(QUERIES, votes, model.predict(QUERIES), strict=True):
        pair = tuple(sorted(np.argsort(-shares, kind="stable")[:2]))
        chosen = pair[model.networks_[pair].outputs(query[None]).argmax()]
        assert found == (shares.argmax() if shares.max() == 1 else chosen)


def test_shah_takes_the_nearest_support_vector():
    supports = SVC(gamma=2, C=30, tol=1e-6).fit(X, Y).support_
    expected = KNeighborsClassifier(1).fit(X[supports], Y[supports]).predict(QUERIES)
    assert (expected != KNeighborsClassifier(1).fit(X, Y).predict(QUERIES)).any()
    np.testing.assert_array_equal(fitted("shah", gamma=2, C=30, tolerance=1e-6).predict(QUERIES), expected)


def test_hong_takes_the_first_machine_to_accept_in_bayes_order():
    codes = (LABELS[:, None] + np.random.default_rng(0).integers(3, size=(700, 2))) % [4, 3]
    chances = CategoricalNB().fit(codes[:500], Y).predict_proba(codes[500:])
    machines = [SVC(gamma=3, C=50, tol=1e-6).fit(X, np.equal(Y, label)) for label in range(4)]
    outputs = np.transpose([machine.decision_function(QUERIES) for machine in machines])
    assert {0, 1, 2} <= set((outputs > 0).sum(axis=1))
    expected = [
        next((label for label in np.argsort(-chance) if output[label] > 0), output.argmax())
        for chance, output in zip(chances, outputs, strict=True)
    ]
    x, model = np.hstack([ALL, codes]), load_method("classifier", "hong08", gamma=3, C=50, tolerance=1e-6)
    np.testing.assert_array_equal(model.fit(x[:500], Y, {8: 4, 9: 3}).predict(x[500:]), expected)


def plain_boosting(x, targets, rounds, leaves):
    margins = np.zeros(len(x))
    for _ in range(rounds):
        weights = expit(-targets * margins) / expit(-targets * margins).sum()
        reached = (
            DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(x, targets, weights).apply(x)
        )
        for leaf in np.unique(reached):
            yes, no = (weights[(reached == leaf) & (targets == sign)].sum() + 1 / len(x) for sign in (1, -1))
            margins[reached == leaf] += np.log(yes / no) / 2
    return margins


@pytest.mark.parametrize("decimals", [1, 5])
def test_boosting_matches_its_twin(decimals):
    x, targets = X.round(decimals), np.where(Y == 0, 1.0, -1.0)
    found = BoostedTrees(x, sort_columns(x), targets, rounds=4, leaves=6).outputs(x)
    np.testing.assert_allclose(found, plain_boosting(x, targets, 4, 6), atol=1e-9)


def test_liu_adds_up_its_scales():
    margins = [
        sum(plain_boosting(run, np.where(np.equal(Y, label), 1, -1), 2, 4) for run in (X[:, :4], X[:, 4:]))
        for label in range(4)
    ]
    np.testing.assert_array_equal(
        fitted("liu10", scales=2, trees=2, leaves=4).predict(X), np.argmax(margins, axis=0)
    )


@pytest.mark.parametrize("dimensions", [2, 3])
def test_leung_is_quadratic_on_fishers_axes(dimensions):
    points = LinearDiscriminantAnalysis(n_components=dimensions).fit(X.astype(float), Y).transform(ALL)
    groups = [points[:500][np.equal(Y, label)] for label in range(4)]
    odds = [
        np.log(len(group))
        + multivariate_normal(group.mean(axis=0), np.cov(group.T, ddof=0)).logpdf(points[500:])
        for group in groups
    ]
    found = fitted("leung", dimensions=dimensions).predict_proba(QUERIES)
    np.testing.assert_allclose(found, softmax(odds, axis=0).T, atol=1e-5)


def test_a_ridge_saves_leung_from_more_columns_than_rows():
    y = np.arange(300) % 3
    x = np.random.default_rng(0).normal(size=(300, 100)) + 0.5 * (y[:, None] == np.arange(100) % 3)
    plain, ridged = (load_method("classifier", "leung", ridge=ridge).fit(x[:99], y[:99]) for ridge in (0, 3))
    assert ridged.score(x[99:], y[99:]) > 0.8 > plain.score(x[99:], y[99:])

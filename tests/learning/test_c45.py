from dataclasses import dataclass, field

import numpy as np
import pytest
from scipy.stats import entropy, norm

from ridgeflow.classifiers.c45 import C45
from ridgeflow.learning.sorted_columns import ROW_MASK, sort_columns, split_stretch


@dataclass
class Node:
    column: int = -1
    threshold: float | None = None
    children: list = field(default_factory=list)

    def parts(self, x, rows):
        values = x[rows, self.column]
        taken = values if self.threshold is None else values > self.threshold
        return [(child, rows[taken == branch]) for branch, child in enumerate(self.children)]

    def leaves(self, x, rows):
        if not self.children:
            return [rows]
        return [leaf for child, part in self.parts(x, rows) for leaf in child.leaves(x, part)]

    def shape(self):
        return (
            (self.column, self.threshold, [child.shape() for child in self.children]) if self.children else ()
        )


def bits(counts):
    return counts.sum(axis=-1) * entropy(counts + 1e-300, base=2, axis=-1)


def plain_test(x, y, rows, column, nominal):
    """Gain, gain ratio and node, or None."""
    values, labels, n = x[rows, column], np.eye(y.max() + 1)[y[rows]], len(rows)
    if column in nominal:
        table = (values == np.arange(nominal[column])[:, None]) @ labels
        if (table.sum(axis=1) >= 2).sum() < 2:
            return None
        gain, threshold = (bits(labels.sum(axis=0)) - bits(table).sum()) / n, None
    else:
        levels = np.unique(values)
        below = (values <= levels[:, None]) @ labels
        tables = np.stack([below, labels.sum(axis=0) - below], axis=1)
        cuts = np.flatnonzero(tables.sum(axis=2).min(axis=1) >= np.clip(n / 10 / labels.shape[1], 2, 25))
        if not len(cuts):
            return None
        left_over = bits(tables[cuts]).sum(axis=1)
        cut = cuts[left_over.round(7).argmin()]
        gain = (bits(labels.sum(axis=0)) - left_over.min() - np.log2(len(cuts))) / n
        if gain < 1e-6:
            return None
        table, threshold = (
            tables[cut],
            x[x[:, column] <= levels[cut : cut + 2].mean(dtype=float), column].max(),
        )
    return gain, gain * n / bits(table.sum(axis=1)), Node(column, threshold, [Node() for _ in table])


def plain_grow(x, y, rows, nominal):
    if len(rows) < 4 or len(set(y[rows])) == 1:
        return Node()
    tests = list(filter(None, (plain_test(x, y, rows, column, nominal) for column in range(x.shape[1]))))
    best_ratio, node = 0, Node()
    for gain, ratio, candidate in tests:
        if gain >= np.mean([test[0] for test in tests]) - 1e-3 and ratio > best_ratio + 1e-6:
            best_ratio, node = ratio, candidate
    node.children = [plain_grow(x, y, part, nominal) for _, part in node.parts(x, rows)]
    right = sum(np.bincount(y[leaf]).max(initial=0) for leaf in node.leaves(x, rows))
    return node if right > np.bincount(y[rows]).max() else Node()


def charge(node, x, y, rows):
    total, z = 0, norm.ppf(0.75)
    for leaf in filter(len, node.leaves(x, rows)):
        n = len(leaf)
        f = (n - np.bincount(y[leaf]).max() + 0.5) / n
        limit = (f + z**2 / (2 * n) + z * np.sqrt(f / n - f**2 / n + z**2 / (4 * n**2))) / (1 + z**2 / n)
        total += n * (limit if len(set(y[leaf])) > 1 else 1 - 0.25 ** (1 / n))
    return total


def plain_prune(node, x, y, rows):
    if not node.children:
        return node
    node.children = [plain_prune(child, x, y, part) for child, part in node.parts(x, rows)]
    largest = max(reversed(node.parts(x, rows)), key=lambda part: len(part[1]))[0]
    as_leaf, as_is, raised = (charge(option, x, y, rows) for option in (Node(), node, largest))
    if as_leaf <= min(as_is, raised) + 0.1:
        return Node()
    return plain_prune(largest, x, y, rows) if raised <= as_is + 0.1 else node


def shape(tree, node=0):
    if not tree.branches[node]:
        return ()
    threshold = None if np.isnan(tree.threshold[node]) else tree.threshold[node]
    return (tree.column[node], threshold, [shape(tree, child) for child in tree.children(node)])


@pytest.mark.parametrize("seed", range(6))
def test_trees_match_their_twin(seed):
    random, rows = np.random.default_rng(seed), np.arange(240)
    x = np.column_stack([random.normal(size=(240, 3)), random.integers(4, size=(240, 3))]).astype(np.float32)
    x[:, 1] = x[:, 1].round(1)
    y = np.digitize(x[:, 0] + x[:, 1] * (x[:, 3] % 2) + random.normal(0, 0.8, 240), [-0.6, 0.6])
    nominal = {3: 4, 5: 5} if seed % 2 else {}
    twin = plain_grow(x, y, rows, nominal)
    unpruned = twin.shape()
    assert shape(C45(prune=False).fit(x, y, nominal).tree_) == unpruned
    assert shape(C45().fit(x, y, nominal).tree_) == plain_prune(twin, x, y, rows).shape() != unpruned


def test_quinlans_weather_tree():
    outlook = [0, 0, 1, 2, 2, 2, 1, 0, 0, 2, 0, 1, 1, 2]
    temperature = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]
    humidity = [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91]
    windy = [0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1]
    play = [0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1, 0]
    model = C45().fit(np.column_stack([outlook, temperature, humidity, windy]), play, {0: 3, 3: 2})
    assert shape(model.tree_) == (0, None, [(2, 75, [(), ()]), (), (3, None, [(), ()])])


def test_an_empty_branch_answers_as_its_parent():
    model = C45().fit([[0]] * 10 + [[1]] * 30, [0] * 10 + [1] * 30, {0: 3})
    np.testing.assert_array_equal(model.predict_proba([[0], [1], [2]]), [[1, 0], [0, 1], [0.25, 0.75]])


def test_neighbouring_floats_can_be_told_apart():
    x = np.repeat([np.float32(1), np.nextafter(np.float32(1), np.float32(2))], 10)[:, None]
    y = np.repeat([0, 1], 10)
    np.testing.assert_array_equal(C45().fit(x, y).predict(x), y)


def test_columns_stay_sorted_through_a_split():
    x = np.random.default_rng(0).normal(size=(50, 19)).round(1).astype(np.float32)
    entries, first = sort_columns(x), x[:, 0] > 0
    np.testing.assert_array_equal(entries[:-1] & ROW_MASK, np.argsort(x.T, kind="stable"))
    split_stretch(entries, 0, 50, first.astype(np.uint8))
    np.testing.assert_array_equal(entries[:-1] & ROW_MASK, [np.lexsort((column, ~first)) for column in x.T])

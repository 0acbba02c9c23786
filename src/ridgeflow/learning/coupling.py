"""Class probabilities from the outputs of one machine per pair of classes."""

import numpy as np

from ridgeflow.arrays import Floats, Integers
from ridgeflow.compiled import kernel

RIDGE = 1e-8
NEWTON_STEPS = 100
NEWTON_GAIN = 1e-10
"""Fitting ends when a step promises less than this fall in the loss."""
SETTLED = 1e-3
"""Coupling ends when no probability moves by more."""
COUPLING_ROUNDS = 10_000
TINY = 1e-100


def fit_logistic(outputs: Floats, targets: Floats) -> tuple[float, float]:
    """Slope and intercept of the log odds that the target is +1 and not −1, by ridge logistic regression."""
    mean, spread = outputs.mean(), outputs.std()
    spread = spread if spread > 1e-9 else np.inf
    signed = targets * np.stack([(outputs - mean) / spread, np.ones(len(outputs))])
    penalty = np.diag([2 * RIDGE, 1e-12])
    line, step, loss = np.zeros(2), np.zeros(2), np.inf
    for _ in range(NEWTON_STEPS):
        trial = line - step
        margins = trial @ signed
        odds = np.exp(-np.abs(margins))
        trial_loss = (np.log1p(odds) - np.minimum(margins, 0)).sum() + trial @ penalty @ trial / 2
        if trial_loss > loss:
            step /= 2
            continue
        line, loss = trial, trial_loss
        gradient = penalty @ line - signed @ (np.where(margins > 0, odds, 1) / (1 + odds))
        step = np.linalg.solve((signed * (odds / (1 + odds) ** 2)) @ signed.T + penalty, gradient)
        if gradient @ step < NEWTON_GAIN:
            break
    return line[0] / spread, line[1] - line[0] * mean / spread


def couple(wins: Floats, pairs: Integers, sizes: Integers) -> Floats:
    """Hastie and Tibshirani's probabilities [query, class].

    `wins` [query, pair] is the chance of each pair's first class; `sizes` counts each class's training rows.
    """
    pair_sizes = sizes[pairs].sum(axis=1)
    first, second = np.eye(len(sizes))[pairs.T] * pair_sizes[:, None]
    observed = np.einsum("pc,qp->cq", first, wins) + np.einsum("pc,qp->cq", second, 1 - wins)
    shares = np.empty((len(wins), len(sizes)))
    _couple(np.ascontiguousarray(observed), pairs, pair_sizes, shares)
    return shares


@kernel
def _couple(observed: Floats, pairs: Integers, pair_sizes: Integers, shares: Floats) -> None:
    """Scale each share until its class's expected wins are those `observed` [class, query].

    Queries run along the last axis, so that they advance together. A settled one gives its place to the last.
    """
    classes, active = observed.shape
    queries = np.arange(active)
    share, wins_per_share = np.full(observed.shape, 1 / classes), np.empty(observed.shape)
    moved, total = np.empty(active), np.empty(active)
    for rounds_left in range(COUPLING_ROUNDS, -1, -1):
        for i in range(classes):
            for q in range(active):
                wins_per_share[i, q] = moved[q] = total[q] = 0
        for pair in range(len(pairs)):
            i, j, size = pairs[pair, 0], pairs[pair, 1], pair_sizes[pair]
            for q in range(active):
                unit = size / (share[i, q] + share[j, q] + TINY)
                wins_per_share[i, q] += unit
                wins_per_share[j, q] += unit
        for i in range(classes):
            for q in range(active):
                updated = observed[i, q] / wins_per_share[i, q]
                moved[q] = max(moved[q], abs(updated - share[i, q]))
                total[q] += updated
                share[i, q] = updated
        for i in range(classes):
            for q in range(active):
                share[i, q] /= total[q]
        for q in range(active - 1, -1, -1):
            if moved[q] <= SETTLED or not rounds_left:
                active -= 1
                for i in range(classes):
                    shares[queries[q], i] = share[i, q]
                    share[i, q], observed[i, q] = share[i, active], observed[i, active]
                queries[q] = queries[active]
        if not active:
            break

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
    shares = np.full((len(wins), len(sizes)), 1 / len(sizes))
    _couple(wins, pairs, sizes[pairs].sum(axis=1), shares)
    return shares


@kernel
def _couple(wins: Floats, pairs: Integers, pair_sizes: Integers, shares: Floats) -> None:
    observed, expected = np.empty(shares.shape[1]), np.empty(shares.shape[1])
    for query in range(len(wins)):
        share = shares[query]
        observed[:] = 0
        for pair in range(len(pairs)):
            observed[pairs[pair, 0]] += pair_sizes[pair] * wins[query, pair]
            observed[pairs[pair, 1]] += pair_sizes[pair] * (1 - wins[query, pair])
        for _ in range(COUPLING_ROUNDS):
            expected[:] = 0
            for pair in range(len(pairs)):
                i, j = pairs[pair, 0], pairs[pair, 1]
                unit = pair_sizes[pair] / max(share[i] + share[j], 1e-300)
                expected[i] += unit * share[i]
                expected[j] += unit * share[j]
            moved = total = 0.0
            for i in range(len(share)):
                updated = share[i] * observed[i] / max(expected[i], 1e-300)
                moved = max(moved, abs(updated - share[i]))
                total += updated
                share[i] = updated
            for i in range(len(share)):
                share[i] /= total
            if moved <= SETTLED:
                break

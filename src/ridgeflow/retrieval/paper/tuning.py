"""Where the true finger ranks, and the choice of h² by it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ridgeflow.arrays import Floats, Integers
from ridgeflow.retrieval.paper.bayes import USUAL_BETA, Bayes

BETAS = 10 ** np.arange(-2, 2.5, 0.5)


class Validation(NamedTuple):
    """Genuine prints that the model was not trained on, not even through artificial samples."""

    model: Bayes
    queries: Floats
    fingers: Sequence[str]
    """Each query's own."""


def true_ranks(distances: Floats, enrolled: Sequence[str], fingers: Sequence[str]) -> Integers:
    """The place of each query's own finger, from 1. Fingers at the same distance count as ahead of it."""
    columns = {name: column for column, name in enumerate(enrolled)}
    own = distances[np.arange(len(fingers)), [columns[name] for name in fingers]]
    return len(enrolled) - (distances > own[:, None]).sum(axis=1)


def choose_beta(validations: Iterable[Validation]) -> float:
    """The β with the lowest mean logarithm of the rank, which is steadier than the error at one rank.

    Of equals, and so with no validation at all, it is the nearest to the usual β.
    """
    betas = sorted(BETAS, key=lambda beta: abs(np.log(beta / USUAL_BETA)))
    costs = np.zeros(len(betas))
    for model, queries, fingers in validations:
        for index, beta in enumerate(betas):
            distances = model.with_beta(beta).distances(queries)
            costs[index] += np.log(true_ranks(distances, model.fingers, fingers)).sum()
    return float(betas[costs.argmin()])

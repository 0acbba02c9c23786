"""The default retriever: three passes, each more careful than the last and over fewer prints."""

from collections.abc import Callable, Sequence

import numpy as np

from ridgeflow.arrays import Array, Floats, Integers
from ridgeflow.retrieval.flow_match import flow_likeness, in_lanes
from ridgeflow.retrieval.pairing import pairing_likeness
from ridgeflow.retrieval.ridge_map import ridge_map
from ridgeflow.retrieval.stars import ray_table, star_likeness
from ridgeflow.retrieval.template import FLOW_SIZE, WORD, Template, read_cells, read_minutiae

LONG_LIST, SHORTLIST = 10_000, 150
"""The prints that reach the second pass and the third."""
FLOW_WEIGHT, STAR_WEIGHT = 16, 0.5
"""Against one paired minutia."""


class Signatures:
    """The signatures of all enrolled prints, with their flow codes laid out for scanning."""

    def __init__(self, rows: Array) -> None:
        """`rows` is [print, byte]."""
        self.rows = rows
        self.flows = in_lanes(rows[:, :FLOW_SIZE])

    def __len__(self) -> int:
        return len(self.rows)

    def stars(self, rows: Integers) -> Array:
        """[print, star · ray]."""
        return self.rows[rows, FLOW_SIZE:].view(WORD).astype(np.uint16, copy=False)


def score_prints(
    query: Template, signatures: Signatures, details: Callable[[list[int]], Sequence[bytes]]
) -> Floats:
    """Each enrolled print's likeness to the query. `details` is asked once, for the shortlist's rows.

    A pass only adds to a score, so a print that it leaves out stays behind those that it takes.
    """
    places = read_minutiae([query.details]).places
    table = ray_table(places)
    scores = FLOW_WEIGHT * flow_likeness(
        ridge_map(read_cells(query.details)), signatures.flows, len(signatures)
    )
    rows = _best(scores, LONG_LIST)
    scores[rows] += STAR_WEIGHT * star_likeness(table, signatures.stars(rows))
    rows = rows[_best(scores[rows], SHORTLIST)]
    scores[rows] += pairing_likeness(table, places, *read_minutiae(details(rows.tolist())))
    return scores


def _best(scores: Floats, count: int) -> Integers:
    """The places of the highest scores, in the order of the places."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.sort(np.argpartition(scores, -count)[-count:])

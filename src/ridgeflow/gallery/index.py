"""The part of a gallery that a search keeps in memory."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ridgeflow.arrays import Floats, Integers
from ridgeflow.gallery.records import Candidate
from ridgeflow.retrieval.search import Signatures
from ridgeflow.retrieval.template import SIGNATURE_SIZE


@dataclass(frozen=True)
class Index:
    revision: bytes
    """The state of the file that it was read from."""
    signatures: Signatures
    ids: Integers
    """Each print's id in the file."""
    owners: Integers
    """Each print's finger, as an index into `fingers`."""
    fingers: list[str]
    """In the order of enrolment."""

    @classmethod
    def of(cls, revision: bytes, prints: Iterable[tuple[int, str, bytes]]) -> Self:
        """From each print's id, finger and signature."""
        numbers: dict[str, int] = {}
        ids, owners, joined = [], [], bytearray()
        for number, finger, signature in prints:
            ids.append(number)
            owners.append(numbers.setdefault(finger, len(numbers)))
            joined += signature
        signatures = Signatures(np.frombuffer(joined, np.uint8).reshape(len(ids), SIGNATURE_SIZE))
        return cls(revision, signatures, np.array(ids), np.array(owners), list(numbers))

    def best(self, scores: Floats, top: int) -> list[Candidate]:
        """The fingers whose best prints score highest. Of equals, the one enrolled first comes first."""
        best = np.full(len(self.fingers), -np.inf, scores.dtype)
        np.maximum.at(best, self.owners, scores)
        lowest = np.partition(best, -top)[-top] if top < len(best) else -np.inf
        near = np.flatnonzero(best >= lowest)
        chosen = near[np.argsort(-best[near], kind="stable")[:top]]
        return [Candidate(self.fingers[number], float(best[number])) for number in chosen]

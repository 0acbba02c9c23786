"""Notices when prints that were given one name show different fingers.

`2` on a sheet may be one finger or everyone's right index, and `17_2.png` a second impression or person 17's
second finger. Only the prints can tell.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice, zip_longest

import numpy as np

from ridgeflow.classification.preparation import pixels_of
from ridgeflow.errors import InputError, Rejected
from ridgeflow.gallery.intake import digest_of, template_of
from ridgeflow.gallery.records import Labels
from ridgeflow.gallery.store import Store
from ridgeflow.retrieval.search import Signatures, score_prints
from ridgeflow.retrieval.template import Template

ALIKE = 23
"""A score that two fingers hardly ever reach, and most pairs of even poor prints of one finger do."""
FEWEST_PAIRS, MOST_PAIRS, LEAST_SHARE = 4, 12, 0.25
"""Names are refused if, of so many pairs, under this share are alike."""

Pair = tuple[bytes | str, str]
"""A stored print's details or a new image, and a new image with the same finger's name."""


def check_likeness(labels: Labels, store: Store, dpi: float | None, resolutions: list[float]) -> None:
    """Raises `InputError` if a sample of pairs shows that names with no person stand for several fingers."""
    images = defaultdict(list)
    for image, label in labels.items():
        if not label.person:
            images[label.finger].append(image)

    def template(image: str) -> Template:
        pixels = pixels_of(image)
        if store.has(digest_of(pixels), labels[image].finger, None):
            raise Rejected("enrolled already, perhaps at a resolution that is now being corrected")
        return template_of(pixels, dpi, resolutions)[0]

    stored = store.first_details(list(images), MOST_PAIRS)
    if unlike := _unlike(((one, images[finger][-1]) for finger, one in stored.items()), template):
        raise InputError(
            f"the gallery has fingers of these names already, and they look like other fingers: {unlike[1]} "
            f"is unlike its {labels[unlike[1]].finger!r}. Give --prefix to name the new fingers apart, "
            "or --join if they are the same fingers"
        )
    if unlike := _unlike(_far_apart(images.values()), template):
        raise InputError(
            f"prints of one name look like different fingers, such as {unlike[0]!s} and {unlike[1]}, both "
            f"{labels[unlike[1]].finger!r}. Give --labels, a sheet with a person and a finger column, "
            "or --join if they are meant to be one finger"
        )


def _far_apart(groups: Iterable[list[str]]) -> Iterable[Pair]:
    """Each group's first with its last, and so on inward: neighbours on a sheet are often one person's."""
    pairs = (zip(group[: len(group) // 2], reversed(group), strict=False) for group in groups if group[1:])
    return (pair for depth in zip_longest(*islice(pairs, MOST_PAIRS)) for pair in depth if pair)


def _unlike(pairs: Iterable[Pair], template: Callable[[str], Template]) -> Pair | None:
    """One of the unlike pairs, if they are too many."""
    sample, alike, unlike = list(islice(pairs, MOST_PAIRS)), 0, []
    if len(sample) < FEWEST_PAIRS:
        return None
    for one, other in sample:
        with suppress(Rejected):
            if _score(template(one).details if isinstance(one, str) else one, template(other)) < ALIKE:
                unlike.append((one, other))
            elif (alike := alike + 1) >= LEAST_SHARE * len(sample):
                return None
    compared = alike + len(unlike)
    return unlike[0] if compared >= FEWEST_PAIRS and alike < LEAST_SHARE * compared else None


def _score(details: bytes, other: Template) -> float:
    """A query needs no signature."""
    signatures = Signatures(np.frombuffer(other.signature, np.uint8)[np.newaxis].copy())
    return score_prints(Template(b"", details), signatures, lambda _: [other.details])[0]

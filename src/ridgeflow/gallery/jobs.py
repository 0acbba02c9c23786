"""What a process does with a chunk of files, for an enrolment or a search."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ridgeflow.classification.preparation import pixels_of
from ridgeflow.errors import Rejected
from ridgeflow.gallery.intake import digest_of, template_of
from ridgeflow.gallery.records import PRESENT, REJECTED, Answer, Candidate, Label, Labels, Outcome, Print
from ridgeflow.gallery.store import Store
from ridgeflow.image.finding import images_in
from ridgeflow.image.geometry import DPI_RANGE
from ridgeflow.image.reading import ImageLike

NO_FINGER = "no finger: neither a sheet nor its name gives one"
OTHER_SCALES = (0.8, 0.89, 1.13, 1.26)
"""Resolutions that ridge spacing cannot tell from the expected one, as multiples of it."""
CLEAR_SCORE, MARGIN = 28, 3
"""Under the first, a search with no given resolution tries the others. One must win by the second."""
MOST_FOR_RETRIES = 10_000
"""Prints. In a larger gallery, every query of an unknown finger would take too long."""


@dataclass(frozen=True)
class Enrolment:
    """Makes prints ready to be stored. It only reads the gallery."""

    store: Store
    dpi: float | None
    resolutions: Sequence[float]
    labels: Labels

    def of_image(self, image: ImageLike, path: str, label: Label) -> Print | Outcome:
        pixels = pixels_of(image)
        digest = digest_of(pixels)
        if self.store.has(digest, label.finger, self.dpi):
            return Outcome(path, PRESENT, label.finger)
        template, dpi = template_of(pixels, self.dpi, self.resolutions)
        return Print(path, label, digest, dpi, template)

    def of_files(self, files: list[str]) -> list[Print | Outcome]:
        results: list[Print | Outcome] = []
        for name, source in images_in(files):
            try:
                if name not in self.labels:
                    pixels_of(source)  # That it is unreadable says more.
                    raise Rejected(NO_FINGER)
                results.append(self.of_image(source, name, self.labels[name]))
            except Rejected as reason:
                results.append(self.rejection(name, str(reason)))
        return results

    def rejection(self, name: str, reason: str) -> Outcome:
        return Outcome(name, REJECTED, self.labels[name].finger if name in self.labels else "", reason)


@dataclass(frozen=True)
class Search:
    store: Store
    dpi: float | None
    resolutions: Sequence[float]
    top: int

    def of_image(self, image: ImageLike) -> list[Candidate]:
        pixels = pixels_of(image)
        template, dpi = template_of(pixels, self.dpi, self.resolutions)
        found = self.store.candidates(template, self.top)
        if self.dpi or not found or found[0].score >= CLEAR_SCORE or self.store.loaded > MOST_FOR_RETRIES:
            return found
        to_beat = found[0].score + MARGIN
        for other_dpi in (scale * dpi for scale in OTHER_SCALES):
            if DPI_RANGE[0] <= other_dpi <= DPI_RANGE[1]:
                with suppress(Rejected):
                    other = self.store.candidates(template_of(pixels, other_dpi, [])[0], self.top)
                    if other and other[0].score > to_beat:
                        found, to_beat = other, other[0].score
        return found

    def of_files(self, files: list[str]) -> list[Answer]:
        answers = []
        for name, source in images_in(files):
            try:
                answers.append(Answer(name, self.of_image(source)))
            except Rejected as reason:
                answers.append(Answer(name, [], str(reason)))
        return answers

"""Runs extractors over one shard. Each print is decoded once, and its stages are shared."""

from collections.abc import Mapping
from dataclasses import replace
from time import perf_counter

import numpy as np

from ridgeflow.catalogue import load_method
from ridgeflow.errors import Rejected
from ridgeflow.extraction import load_fingerprint
from ridgeflow.stages.fingerprint import Fingerprint
from ridgeflow.study.parts import Method, Scale
from ridgeflow.study.storage import write_arrays

TIMED_ALONE = slice(4, None, 100)
"""Prints on which no stage is shared, to learn each extractor's own cost. The first few load the kernels."""


class Extraction:
    """One extractor's results on a shard."""

    def __init__(self, method: Method, prints: int) -> None:
        self.extractor = load_method("extractor", method.name, **method.settings)
        self.features = np.zeros((prints, self.extractor.size), np.float32)
        self.reasons = [""] * prints
        self.seconds = np.zeros(prints)

    def add(self, row: int, fingerprint: Fingerprint) -> None:
        start = perf_counter()
        try:
            self.features[row] = self.extractor.features(fingerprint)
        except Rejected as reason:
            self.reject(row, reason)
        self.seconds[row] = perf_counter() - start

    def reject(self, row: int, reason: Rejected) -> None:
        self.reasons[row] = str(reason) or "rejected"


def extract_shard(images: list[str], scale: Scale, outputs: Mapping[str, Method]) -> None:
    """Write each extractor's features, reasons for rejection and times to its path in `outputs`."""
    extractions = {path: Extraction(method, len(images)) for path, method in outputs.items()}
    alone = range(len(images))[TIMED_ALONE]
    loading = 0.0
    for row, image in enumerate(images):
        start = perf_counter()
        try:
            fingerprint = load_fingerprint(image, scale.dpi, scale.delta, scale.period)
        except Rejected as reason:
            for extraction in extractions.values():
                extraction.reject(row, reason)
            continue
        finally:
            loading += perf_counter() - start
        for path, extraction in extractions.items():
            try:
                extraction.add(row, replace(fingerprint, stages={}) if row in alone else fingerprint)
            except Exception as error:
                error.add_note(f"The extractor {outputs[path].name} failed on {image}")
                raise
    for path, extraction in extractions.items():
        arrays = {
            "features": extraction.features,
            "reasons": extraction.reasons,
            "seconds": extraction.seconds.sum(),
            "seconds_alone": extraction.seconds[TIMED_ALONE],
            "seconds_loading": loading / len(extractions),
        }
        write_arrays(path, arrays)

from dataclasses import dataclass

import numpy as np

from ridgeflow.extractors._base import Extractor
from ridgeflow.stages.toy_brightness import brightness, record


@dataclass(frozen=True)
class Trained(Extractor):
    gain: float = 1.0

    @property
    def size(self):
        return 1

    def features(self, fingerprint):
        record("toy_trained")
        return np.array([self.gain * brightness(fingerprint)])


METHOD = Trained

"""Our own method: a small convolutional network on the orientation field, trained on generated prints."""

from dataclasses import dataclass

from ridgeflow.arrays import Floats
from ridgeflow.classes import CLASSES
from ridgeflow.extractors._base import Extractor
from ridgeflow.ridgenet.inputs import network_input
from ridgeflow.ridgenet.network import probabilities, shipped_weights
from ridgeflow.stages.fingerprint import Fingerprint


@dataclass(frozen=True)
class RidgeNet(Extractor):
    trained = False
    fixed = True

    @property
    def size(self) -> int:
        return len(CLASSES)

    def features(self, fingerprint: Fingerprint) -> Floats:
        return probabilities(shipped_weights(), network_input(fingerprint)[None])[0]


METHOD = RidgeNet

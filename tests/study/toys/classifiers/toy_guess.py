"""Answers at random, so that its predictions show whether the seed reaches it."""

from sklearn.dummy import DummyClassifier

from ridgeflow.stages.toy_brightness import record


class Guess(DummyClassifier):
    def fit(self, x, y):
        record("toy_guess")
        return super().fit(x, y)


def METHOD():
    return Guess(strategy="stratified")

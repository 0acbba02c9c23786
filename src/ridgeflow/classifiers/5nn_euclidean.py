"""A vote of the five nearest neighbours by Euclidean distance."""

from functools import partial

from ridgeflow.learning.knn import NearestNeighbours

METHOD = partial(NearestNeighbours, k=5, metric="euclidean")

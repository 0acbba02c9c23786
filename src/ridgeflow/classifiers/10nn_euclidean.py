"""A vote of the ten nearest neighbours by Euclidean distance."""

from functools import partial

from ridgeflow.learning.knn import NearestNeighbours

METHOD = partial(NearestNeighbours, k=10, metric="euclidean")

from functools import partial

from sklearn.neighbors import KNeighborsClassifier

METHOD = partial(KNeighborsClassifier, 1)

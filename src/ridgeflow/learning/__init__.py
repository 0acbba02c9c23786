"""Learning algorithms that classifiers share."""

"""Leung and Leung (2011): retrieval by Gabor cells, artificial samples and a Bayes classifier."""

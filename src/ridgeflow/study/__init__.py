"""Databases, folds, evaluation and stored results."""

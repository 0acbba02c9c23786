"""Enrolled fingers in a file, and the search for those that a print may belong to."""

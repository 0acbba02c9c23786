"""Finds the resolution of a scan, from what its file states and from its ridges."""

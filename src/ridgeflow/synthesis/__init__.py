"""The generator of synthetic prints."""

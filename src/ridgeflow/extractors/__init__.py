"""One file per feature extractor."""

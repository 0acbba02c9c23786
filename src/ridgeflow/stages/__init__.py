"""Named steps that extractors share."""

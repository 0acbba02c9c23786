"""Where a study's prints and labels come from."""

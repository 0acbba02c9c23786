"""What every method must do. `ridgeflow check` and our own tests run these same checks."""

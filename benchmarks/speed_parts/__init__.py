"""The parts of speed.py. Each yields its sections of Markdown."""

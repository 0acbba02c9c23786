"""Named steps that extractors share.

Conventions, everywhere:
- Ridges are dark. Arrays are indexed [row, column].
- Positions are (x, y) in pixels from the image's top left corner; y grows downward.
- Angles are radians, anticlockwise on screen from +x, so a row difference is negated before atan2.
- The ridge direction θ counts modulo π, and is only ever averaged as z = exp(2iθ).
"""

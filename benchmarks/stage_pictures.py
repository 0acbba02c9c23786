"""Draws each extractor's stages on one generated print, for docs/extractors.md.

python benchmarks/stage_pictures.py
"""

from pathlib import Path

import ridgeflow
from ridgeflow.catalogue import method_names
from ridgeflow.drawing import draw_stages
from ridgeflow.synthesis.prints import synthesize

FOLDER = Path(__file__).parents[1] / "docs" / "extractors"
LEFT_LOOP_FINGER = 2

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    image = synthesize("rolled", LEFT_LOOP_FINGER).image
    for name in method_names("extractor"):
        figure = draw_stages(ridgeflow.inspect(image, name), columns=6, panel_inches=1.9)
        figure.savefig(FOLDER / f"{name}.webp", dpi=100, pil_kwargs={"quality": 55})

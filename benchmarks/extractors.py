"""Times each extractor alone and all together, against `baseline.py extract` on the same prints.

    python benchmarks/extractors.py [FOLDER] [--prints 100]

The prints are those in FOLDER, taken as 500 dpi, or else generated rolled ones of 512×480. Decoding and
compilation are not timed; the loader's checks are. Each figure is the best of three passes.
"""

import argparse
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from baseline import run_baseline
from PIL import Image
from threadpoolctl import threadpool_limits

from ridgeflow import Rejected
from ridgeflow.catalogue import load_method, method_names
from ridgeflow.extraction import load_fingerprint
from ridgeflow.image.reading import IMAGE_SUFFIXES, read_image
from ridgeflow.synthesis.prints import synthesize

PASSES = 3


def milliseconds(images: list, names: list[str]) -> float:
    extractors = [load_method("extractor", name) for name in names]
    passes = []
    for _ in range(PASSES):
        start = time.perf_counter()
        for image in images:
            fingerprint = load_fingerprint(image)
            for extractor in extractors:
                with suppress(Rejected):
                    extractor.features(fingerprint)
        passes.append(time.perf_counter() - start)
    return 1000 * min(passes) / len(images)


def baseline_milliseconds(images: list) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for index, image in enumerate(images):
            Image.fromarray(image).save(Path(folder, f"{index}.png"), compress_level=1)
        return min(run_baseline("extract", Path(folder))["ms_per_print"] for _ in range(PASSES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--prints", type=int, default=100)
    arguments = parser.parse_args()
    if arguments.folder:
        paths = sorted(path for path in arguments.folder.rglob("*") if path.suffix in IMAGE_SUFFIXES)
        images = [read_image(path) for path in paths[: arguments.prints]]
    else:
        images = [synthesize("rolled", finger, seed=1).image for finger in range(arguments.prints)]

    names = method_names("extractor")
    runs = {name: [name] for name in names} | {"the survey's fourteen": [n for n in names if n != "ridgenet"]}
    baseline = baseline_milliseconds(images)
    print("| Extractor | ms per print | Share of the baseline |\n|---|---|---|")
    print(f"| baseline | {baseline:.2f} | 1 |")
    with threadpool_limits(1):
        for title, members in runs.items():
            taken = milliseconds(images, members)
            print(f"| {title} | {taken:.2f} | {taken / baseline:.3f} |")


if __name__ == "__main__":
    main()

"""The generator's time for each kind of print."""

from collections.abc import Iterator
from functools import partial

from markdown_tables import section

from ridgeflow.synthesis.database import write_prints
from ridgeflow.synthesis.prints import synthesize
from speed_parts.clock import seconds
from speed_parts.extractors import PASSES, PRINTS
from speed_parts.inputs import FLAT, ROLLED, SIZES, Inputs, baseline_extraction, prints


def tables(inputs: Inputs) -> Iterator[str]:
    folder = inputs.new_path()
    cases = {
        f"A new {SIZES[FLAT]} finger": lambda n: [synthesize(FLAT, k) for k in range(n)],
        "A new finger, written as PNG": lambda n: write_prints(FLAT, range(n), 1, 0, folder),
        "A new finger, written as WSQ": lambda n: write_prints(FLAT, range(n), 1, 0, folder, "wsq"),
        "A further impression": lambda n: [synthesize(FLAT, 0, k) for k in range(n)],
        "A further impression, written as PNG": lambda n: write_prints(FLAT, range(1), n, 1, folder),
        "A new rolled finger": lambda n: [synthesize(ROLLED, k) for k in range(n)],
    }
    theirs = baseline_extraction(prints(inputs, ROLLED, PRINTS), PASSES)["ms_per_print"]
    rows = []
    for title, work in cases.items():
        work(1)
        taken = 1000 * seconds(partial(work, PRINTS)) / PRINTS
        rows.append({"Work": title, "ms": taken, "Share": taken / theirs})
    method = f"One core. The share is of the baseline's time to extract one {SIZES[ROLLED]} print."
    yield section("The generator", method, rows)

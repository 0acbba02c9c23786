"""Each extractor as a function, as a transformer, in the workflow and in a new process."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from markdown_tables import section

from ridgeflow import FeatureExtractor, Rejected, extract, load_method
from ridgeflow.catalogue import built_in_names
from ridgeflow.extraction import load_fingerprint
from ridgeflow.image.reading import read_image
from speed_parts.clock import python, seconds
from speed_parts.inputs import FLAT, ROLLED, SIZES, Inputs, baseline_extraction, images, prints, study

PRINTS, PASSES = 50, 3
ONE_PRINT = "import ridgeflow, sys; ridgeflow.extract(*sys.argv[1:])"
TRANSFORMER, WORKFLOW, PROCESS = "Transformer, ms", "Workflow, ms", "New process, s"


def tables(inputs: Inputs) -> Iterator[str]:
    folders = {preset: prints(inputs, preset, PRINTS) for preset in (ROLLED, FLAT)}
    pixels = {preset: list(map(read_image, images(folder))) for preset, folder in folders.items()}
    theirs = {
        preset: baseline_extraction(folder, PASSES)["ms_per_print"] for preset, folder in folders.items()
    }

    def row(title: str, milliseconds: dict[str, float]) -> dict:
        cells = {"Extractor": title}
        for preset, taken in milliseconds.items():
            cells |= {f"{SIZES[preset]}, ms": taken, f"{SIZES[preset]}, share": taken / theirs[preset]}
        return cells

    def timed(work) -> dict[str, float]:
        return {preset: _each(partial(work, arrays)) for preset, arrays in pixels.items()}

    one_print = prints(inputs, ROLLED, 1)
    timings = study(inputs, inputs.large).timings.query("step == 'extract'").set_index("extractor")
    rows = [row("baseline", theirs) | {TRANSFORMER: "", WORKFLOW: ""}]
    rows[0][PROCESS] = baseline_extraction(one_print, PASSES)["process_seconds"]
    for name in (names := built_in_names("extractor")):
        transformer = FeatureExtractor(name, rejected="nan").fit(pixels[FLAT])
        others = {
            TRANSFORMER: _each(partial(transformer.transform, pixels[FLAT])),
            WORKFLOW: 1000 * timings["seconds_per_print_alone"][name],
            PROCESS: python("-c", ONE_PRINT, images(one_print)[0], name).seconds,
        }
        rows.append(row(name, timed(partial(_extract_all, name))) | others)
    survey = [load_method("extractor", name) for name in names if name != "ridgenet"]
    rows.append(row("the survey's fourteen, sharing stages", timed(partial(_extract_together, survey))))
    method = (
        "One core, on generated prints, decoding apart. The first four columns are `ridgeflow.extract`, "
        "with its share of the baseline, a FingerCode. `FeatureExtractor` and the workflow are timed at "
        f"{SIZES[FLAT]}. A new process starts Python and extracts one {SIZES[ROLLED]} file."
    )
    yield section("Extractors", method, rows)


def _each(work) -> float:
    return 1000 * seconds(work, PASSES) / PRINTS


def _extract_all(name: str, arrays: list) -> None:
    for image in arrays:
        with suppress(Rejected):
            extract(image, name)


def _extract_together(extractors: list, arrays: list) -> None:
    for fingerprint in map(load_fingerprint, arrays):
        for extractor in extractors:
            with suppress(Rejected):
                extractor.features(fingerprint)

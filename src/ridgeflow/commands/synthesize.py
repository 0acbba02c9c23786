"""Write a database of synthetic prints, with its labels and ground truth."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ridgeflow.commands.options import add_cores
from ridgeflow.commands.output import check_writable
from ridgeflow.commands.streams import say


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--preset", default="default", metavar="NAME", help="hqnopert, default, vqandpert or rolled")
    add("--fingers", type=int, required=True, metavar="N", help="number of fingers")
    add("--impressions", type=int, metavar="K", help="prints of each finger (default: 1, or 2 if rolled)")
    add("--seed", type=int, default=0, metavar="S", help="another seed gives other fingers (default: 0)")
    add(
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="a new or empty folder; a stopped run resumes there",
    )
    add("--format", type=str.lower, choices=("png", "wsq"), default="png", help="(default: png)")
    add_cores(parser)


def run(arguments: Namespace) -> None:
    from ridgeflow.synthesis.database import write_database
    from ridgeflow.synthesis.draft import LABELS
    from ridgeflow.synthesis.presets import PRESETS, preset_name

    preset, fingers, output = preset_name(arguments.preset), arguments.fingers, arguments.output
    impressions = PRESETS[preset].impressions if arguments.impressions is None else arguments.impressions
    check_writable(output)
    write_database(preset, fingers, impressions, arguments.seed, output, arguments.format, arguments.cores)
    say(f"Wrote {fingers * impressions} prints of {fingers} fingers, listed in {output / LABELS}")

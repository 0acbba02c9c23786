"""Times every extractor, classifier and command beside the baseline, and prints the tables of docs/speed.md.

    python benchmarks/speed.py [PART...] [--small 300] [--large 2000] [--files 500]

Run it on a quiet machine. `survey`, the whole study from nothing compiled, runs only when it is named.
"""

import os
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryDirectory

from speed_parts import classifiers, commands, extractors, generator, studies
from speed_parts.inputs import Inputs
from threadpoolctl import threadpool_limits

PARTS = {
    "extractors": extractors.tables,
    "classifiers": classifiers.tables,
    "generator": generator.tables,
    "commands": commands.tables,
    "first-run": commands.first_runs,
    "study": studies.tables,
    "survey": studies.survey,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--small", type=int, default=300, help="prints in the small study")
    parser.add_argument("--large", type=int, default=2000, help="prints in the large study")
    parser.add_argument("--files", type=int, default=500, help="files in a command's large input")
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="for studies and large inputs")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its byte code
    with TemporaryDirectory() as folder, threadpool_limits(1):
        inputs = Inputs(Path(folder), arguments.small, arguments.large, arguments.files, arguments.cores)
        for part in arguments.parts or [name for name in PARTS if name != "survey"]:
            for section in PARTS[part](inputs):
                print(section, end="\n\n", flush=True)


if __name__ == "__main__":
    main()

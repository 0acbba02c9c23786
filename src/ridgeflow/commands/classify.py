"""Give the class of every print in some files and folders."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ridgeflow.commands.options import add_verdict_options, check_output
from ridgeflow.commands.plugins import add_plugins, use_plugins
from ridgeflow.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="images, ANSI/NIST transactions, or folders of them")
    add_verdict_options(parser)
    add_plugins(parser)
    add("--output", type=Path, metavar="FILE", help="a stopped run resumes there (default: standard output)")
    add("--format", type=str.lower, choices=("csv", "jsonl"), help="(default: by FILE's suffix, else csv)")
    add("--cores", type=int, default=os.cpu_count() or 1, metavar="N", help="(default: all)")


def run(arguments: Namespace) -> None:
    from ridgeflow.classification.batch import classify_files
    from ridgeflow.classification.rows import format_of
    from ridgeflow.classification.verdicts import make_judge

    if arguments.cores < 1:
        raise InputError(f"--cores must be at least 1, not {arguments.cores}")
    output = None if arguments.output == Path("-") else arguments.output
    if output:
        check_output(output, arguments.model, *arguments.paths)
    use_plugins(arguments)
    judge = make_judge(arguments.dpi, arguments.model, arguments.priors, arguments.max_error)
    form = arguments.format or format_of(output)
    try:
        counts = classify_files(arguments.paths, judge, output, form, arguments.cores, arguments.model)
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    if output:
        tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        print(f"Wrote {output}. New rows: {tally or 'none'}", file=sys.stderr)

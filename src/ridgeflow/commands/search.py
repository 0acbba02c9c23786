"""List the enrolled fingers most like each print: candidates to be examined, not an identification."""

import sys
from argparse import ArgumentParser, Namespace

from ridgeflow.commands.options import add_cores, add_gallery, add_true_dpi, check_output, output_file
from ridgeflow.commands.output import writer
from ridgeflow.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add_gallery(parser)
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="images, ANSI/NIST transactions, or folders of them")
    add("--top", type=int, default=10, metavar="K", help="fingers for each print (default: 10)")
    add_true_dpi(parser)
    add("--output", type=output_file, metavar="FILE", help="the CSV file to write (default: standard output)")
    add_cores(parser)


def run(arguments: Namespace) -> None:
    from ridgeflow.gallery.gallery import Gallery
    from ridgeflow.gallery.rows import ANSWER_HEADER, answer_lines

    gallery, output = Gallery(arguments.gallery), arguments.output
    if output:
        check_output(output, gallery.path, *arguments.paths)
    answers = gallery.search_files(arguments.paths, arguments.top, arguments.dpi, cores=arguments.cores)
    searched = False
    with writer(output) as write:
        write(ANSWER_HEADER)
        for answer in answers:
            if not write(answer_lines(answer)):
                return
            searched |= not answer.reason
            if not answer.candidates:
                print(f"{answer.path}: {answer.reason or 'the gallery is empty'}", file=sys.stderr)
    if not searched:
        raise InputError("no image could be searched")

"""WSQ, decoded in a process of its own.

NIST's C decoder trusts its input: a damaged file can make it write out of bounds, and tables are kept
from one file to the next. So each file gets a bare interpreter.
"""

import subprocess
import sys
from pathlib import Path

import _wsq
from PIL import Image

TIME_LIMIT = 30
"""Seconds: several times what the largest image allowed takes."""
PROGRAM = """
import sys
sys.path.append(sys.argv[1])
import _wsq
sys.stdout.buffer.write(_wsq.decompress(sys.stdin.buffer.read())[0])
"""


def decode_wsq(data: bytes, size: tuple[int, int]) -> Image.Image:
    """`size` is the width and height in the file's header."""
    command = [sys.executable, "-I", "-S", "-c", PROGRAM, str(Path(_wsq.__file__).parent)]
    try:
        decoder = subprocess.run(command, input=data, capture_output=True, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        raise ValueError("the WSQ decoder did not finish") from None
    if decoder.returncode or len(decoder.stdout) != size[0] * size[1]:
        raise ValueError("damaged WSQ data")
    return Image.frombytes("L", size, decoder.stdout)

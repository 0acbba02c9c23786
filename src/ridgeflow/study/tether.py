"""Snakemake, made to stop with all its jobs when the process that started it ends, however that ends.

`launch` starts this as the leader of a new process group, and holds the other end of its standard input.
Every file is written atomically, so stopping at once loses only the jobs in progress.
"""

import os
import signal
import sys
from threading import Thread

from snakemake.cli import main


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    Thread(target=_stop_with_parent, daemon=True).start()
    main()

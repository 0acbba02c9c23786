"""Snakemake, made to stop with all its jobs when the process that started it ends, however that ends.

`launch` starts this as the leader of a new process group, and holds the other end of its standard input.
Every file is written atomically, so stopping at once loses only the jobs in progress. Jobs on a cluster are
outside the group: the first argument is the seconds that Snakemake gets to cancel them.
"""

import atexit
import gc
import os
import signal
import sys
import time
from threading import Thread

from snakemake.cli import main


def _stop_with_parent(grace: float) -> None:
    os.read(sys.stdin.fileno(), 1)
    if grace:
        for stream in (sys.stdout, sys.stderr):  # no one reads the pipe any more
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(grace)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits "ignore"
    Thread(target=_stop_with_parent, args=[float(sys.argv.pop(1))], daemon=True).start()
    atexit.register(gc.freeze)  # spares the last collection, a sixth of the start-up
    main()

"""On the path of every process that scale.py starts: each appends its use of the machine to a file."""

import atexit
import json
import os
import resource
import sys
from pathlib import Path


@atexit.register
def record() -> None:
    job = getattr(sys.modules["__main__"], "snakemake", None)
    rule = getattr(job, "rule", None)
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    # A process's own ru_maxrss would start from its parent's.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    seconds, kilobytes = own.ru_utime + own.ru_stime, int(status["VmHWM"].split()[0])
    if rule:  # a job's children do its work, but Snakemake's are the jobs
        seconds += children.ru_utime + children.ru_stime
        kilobytes = max(kilobytes, children.ru_maxrss)
    with Path(os.environ["RIDGEFLOW_JOB_RECORD"]).open("a") as file:
        row = {"rule": rule or "snakemake", "cpu_seconds": seconds, "peak_mb": kilobytes / 1024}
        print(json.dumps(row), file=file)

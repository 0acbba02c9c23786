"""Runs the Snakemake workflow for a plan, from a checkout or an installed package."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import NamedTemporaryFile

from ridgeflow.errors import InputError
from ridgeflow.sources import PACKAGE
from ridgeflow.study.locking import lock
from ridgeflow.study.plan import Plan
from ridgeflow.study.settings import PATH_SETTINGS

_JOB_STARTS = re.compile(r"Job \d+: (.+)")
_JOBS_IN_ALL = re.compile(r"total +(\d+)")
_FAILED_LOG = re.compile(r"log: (.+\.log) \(check log")
_INPUT_ERROR = re.compile(r"^ridgeflow\.errors\.InputError: (.*)", re.MULTILINE | re.DOTALL)


def workflow_folder() -> Path:
    """The folder of the Snakefile: inside the package when installed, else the checkout's root."""
    packaged = PACKAGE / "_workflow"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]


def launch(plan: Plan, cores: int, target: str, show: Callable[[str], None]) -> None:
    """Bring `target` up to date, and `show` a line as each job starts."""
    lock(plan.layout).close()  # the workflow takes the lock; this is only to fail early and plainly
    root = plan.layout.root.resolve()
    with NamedTemporaryFile("w", suffix=".json", encoding="utf-8") as config:
        json.dump(_portable(plan), config, default=str)
        config.flush()
        command = [
            *(
                sys.executable,
                "-P",
                "-m",
                "ridgeflow.study.tether",
                target,
                "--cores",
                str(cores),
                "--nocolor",
            ),
            *("--snakefile", str(workflow_folder() / "Snakefile"), "--configfile", config.name),
        ]
        status, output = _follow(command, root, show)
    if status:
        logs = [
            (root / log).read_text(errors="replace") for log in dict.fromkeys(_FAILED_LOG.findall(output))
        ]
        if bad_input := _INPUT_ERROR.search(logs[0] if logs else ""):
            raise InputError(bad_input[1].strip())
        raise ChildProcessError("the workflow failed:\n" + ("\n".join(logs).strip() or output[-4000:]))


def _portable(plan: Plan) -> dict:
    """The settings for a workflow that runs in the output folder."""
    databases = {
        name: {
            setting: str(Path(value).expanduser().resolve()) if setting in PATH_SETTINGS and value else value
            for setting, value in entry.items()
        }
        for name, entry in plan.settings["databases"].items()
    }
    return plan.settings | {"output": ".", "databases": databases}


def _follow(command: list[str], folder: Path, show: Callable[[str], None]) -> tuple[int, str]:
    lines = []
    started = total = 0
    with Popen(
        command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=STDOUT, errors="replace", process_group=0
    ) as process:
        for line in process.stdout or ():
            lines.append(line)
            if jobs := _JOBS_IN_ALL.match(line):
                total = int(jobs[1]) - 1  # the target itself does nothing
            elif job := _JOB_STARTS.match(line):
                started += 1
                show(f"[{started}/{total}] {job[1]}")
        return process.wait(), "".join(lines)

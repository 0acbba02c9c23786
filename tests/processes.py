"""Helpers for tests of whole processes."""

import shutil
import subprocess
import sys

import psutil
import pytest

COMMAND = [sys.executable, "-m", "ridgeflow"]


def is_alive(process):
    """An orphan that has died may wait a long time for the system to collect it."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def with_small_disk(folder, size):
    """The start of a command that runs with a real disk of this size at `folder`, which only it can see."""
    folder.mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o size={size} none "$0" && exec "$@"'
    start = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(folder)]
    if not shutil.which("unshare") or subprocess.run([*start, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    return start

"""Where to keep what can be made again, also for a user with no writable home."""

import atexit
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

OWNER_ONLY = 0o700


@cache
def cache_home() -> Path:
    """The user's cache folder or, if that cannot be written, a private one among the temporary files."""
    with suppress(RuntimeError):  # A user without a home at all.
        if (home := user_cache_path()).is_absolute() and is_writable(home / "ridgeflow"):
            return home
    # Machine code is loaded from here, so a folder that someone else made under this name will not do.
    lasting = Path(tempfile.gettempdir(), f"ridgeflow-cache-{os.getuid()}")
    with suppress(OSError):
        lasting.mkdir(OWNER_ONLY, exist_ok=True)
        status = lasting.lstat()
        is_private = stat.S_ISDIR(status.st_mode) and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        if is_private and status.st_uid == os.getuid():
            return lasting
    passing = tempfile.mkdtemp(prefix="ridgeflow-cache-")
    atexit.register(shutil.rmtree, passing, ignore_errors=True)
    return Path(passing)


def is_writable(folder: Path) -> bool:
    """Makes the folder if need be."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK | os.X_OK)

"""Runs a method's code in a process of its own, which nothing that the code does can outlive."""

import faulthandler
import mmap
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from ridgeflow.errors import BrokenMethod, InputError

Result = TypeVar("Result")
Announce = Callable[[str], None]
"""Says what is being worked on, such as "on a.png", for the message if the process dies."""
PLACE_BYTES = 1024
LONGEST_MESSAGE = 600


class Crash(Exception):
    """The work raised an exception, exited or was killed. The message is one line."""

    def __init__(self, message: str, is_bad_input: bool = False) -> None:
        super().__init__(message)
        self.is_bad_input = is_bad_input


def isolated(work: Callable[[Announce], Result], with_traceback: bool = True) -> Result:
    """`work`'s result, or `Crash`. The process is forked, so it starts with all that this one has loaded."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with mmap.mmap(-1, PLACE_BYTES) as place, receiver:
        process = context.Process(target=_serve, args=(work, place, sender, with_traceback))
        with sender:
            process.start()
        try:
            # Workers that it started hold the pipe open, so the pipe cannot tell that it has died.
            while not receiver.poll(0.1) and process.is_alive():
                pass
            message = receiver.recv() if receiver.poll() else None
        except EOFError:
            message = None
        except BaseException:
            process.kill()
            raise
        process.join()
        result, fault, is_bad_input = message or (None, _cause_of_death(process.exitcode or 0), False)
        if fault:
            where = place[:].rstrip(b"\0").decode(errors="replace")
            raise Crash(f"{fault} ({where})" if where else fault, is_bad_input)
    return cast(Result, result)


def _serve(
    work: Callable[[Announce], Any], place: mmap.mmap, sender: Connection, with_traceback: bool
) -> None:
    def announce(text: str) -> None:
        place[:] = text.encode(errors="replace")[:PLACE_BYTES].ljust(PLACE_BYTES, b"\0")

    if with_traceback:
        faulthandler.enable(sys.stderr)
    else:
        faulthandler.disable()
    try:
        sender.send((work(announce), "", False))
    except BaseException as error:
        if with_traceback:
            traceback.print_exc()
        text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        is_bad_input = isinstance(error, InputError) and not isinstance(error, BrokenMethod)
        line = " ".join(text.split()).removesuffix(":")[:LONGEST_MESSAGE]
        sender.send((None, line or type(error).__name__, is_bad_input))


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its process exited with status {status}"
    if status == -signal.SIGKILL:
        return "its process was killed, perhaps for lack of memory"
    return f"its process died: {signal.strsignal(-status)}"

"""Carries out a command of the command line, and listens to it. Ctrl-C stops it."""

import ctypes
import shlex
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from . import _audit, _processes, _session
from ._native import Error, Halt, Job, Lab
from ._progress import ProgressLine

POLL_SECONDS = 0.05
PATIENCE_SECONDS = 0.8
"""How long a stopped command has to save its finished trials, before it is left to end by itself."""


@dataclass
class Console:
    """Where a command's words go, and what the commands that it prints begin with."""

    output: Callable[[str], object]
    note: Callable[[str], object]
    program: str = "ringleader"
    launcher: str = shlex.join([sys.executable, "-m", "ringleader"])


def execute(
    arguments: list[str], console: Console, tick: _processes.Tick | None = None, lab: Lab | None = None
) -> int:
    """Runs a command, and returns its exit status: 0 if all holds, and 1 if a check failed.

    `tick` takes the place of the progress line. It is called often, with a share or `None`.
    """
    _session.faults.clear()
    progress = ProgressLine()
    job = (lab or _session.lab).start(arguments, console.program, console.launcher, _processes.can_fork())
    try:
        while True:
            event = job.next(POLL_SECONDS)
            if _session.faults:
                raise _session.faults[0]
            match event:
                case ("output", text):
                    progress.clear()
                    console.output(text)
                case ("note", text):
                    progress.clear()
                    console.note(text)
                case ("progress", words, share) if tick is None:
                    progress.update(words, share)
                case ("commands", commands):
                    job.answer(_processes.side_by_side(commands, _execute_quietly, progress))
                case ("end", status, error):
                    break
            if tick is None:
                progress.draw()
            else:
                tick(event[2] if event and event[0] == "progress" else None)
    except BaseException:
        progress.clear()
        _stop(job, console)
        _audit.conclude()
        raise
    progress.clear()
    # A class that breaks the rules is the likely cause of any other error too.
    error = _audit.conclude() or error
    if error is not None:
        raise Error(error)
    return int(status)


def _execute_quietly(arguments: list[str], tick: _processes.Tick) -> None:
    execute(arguments, Console(output=len, note=len), tick)


def _stop(job: Job, console: Console) -> None:
    """Ends a command, and passes on its last words."""
    threads = job.stop()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        match job.next(POLL_SECONDS):
            case ("end", _, _):
                return
            case ("output", text):
                console.output(text)
            case None:
                # A handler may be in a loop that never ends. The trial that this cuts short is not kept.
                for thread in sys._current_frames().keys() & threads:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Halt))

"""What lasts from one call to the next: the algorithms, and a folder for files that nobody named."""

import functools
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from ._native import Lab

P = ParamSpec("P")
T = TypeVar("T")

lab = Lab()
"""The built-in algorithms, and those that have been registered."""

faults: list[Exception] = []
"""Exceptions in formulas and measures. They are no fault of the election, so they end the command."""

last_send = ""
"""The last `send` in a Python handler that ended its trial, in words."""


def note_last_send(port: int) -> None:
    """The engine calls this from within that `send`."""
    global last_send
    [caller, _] = traceback.extract_stack(limit=2)
    last_send = f" It was port {port}, in `{caller.name}`, at line {caller.lineno}: {caller.line}"


def watched(function: Callable[P, T]) -> Callable[P, T]:
    """`function`, with its exceptions added to `faults`."""

    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except Exception as fault:
            faults.append(fault)
            raise

    return call


@functools.cache
def _temporary() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="ringleader-")


def scratch_folder() -> Path:
    """A new folder, which goes when Python ends."""
    return Path(tempfile.mkdtemp(dir=_temporary().name))

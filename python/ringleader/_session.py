"""What lasts from one call to the next: the algorithms, and a folder for files that nobody named."""

import functools
import tempfile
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

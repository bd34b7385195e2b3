"""Runs commands side by side in forked processes, which inherit the algorithms that are registered."""

import multiprocessing
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection, wait

from ._native import Error
from ._progress import ProgressLine

Tick = Callable[[float | None], None]
Execute = Callable[[list[str], Tick], None]

REPORT_SECONDS = 0.1


def can_fork() -> bool:
    """Whether this process may have children. One in a `multiprocessing` pool may not."""
    return "fork" in multiprocessing.get_all_start_methods() and not multiprocessing.current_process().daemon


def side_by_side(commands: list[list[str]], execute: Execute, progress: ProgressLine) -> str | None:
    """Runs each command in a process of its own, and returns the first error."""
    context = multiprocessing.get_context("fork")
    shares: dict[Connection, float] = {}
    children = []
    sys.stdout.flush()
    try:
        for command in commands:
            ours, theirs = context.Pipe()
            shares[ours] = 0.0
            child = context.Process(target=_work, args=(command, execute, theirs, [*shares]), daemon=True)
            with warnings.catch_warnings():
                # Python warns of other threads. Ours are idle, and hold no lock.
                warnings.simplefilter("ignore", DeprecationWarning)
                child.start()
            children.append(child)
            theirs.close()
        return _listen(shares, progress)
    finally:
        # A child stops, and saves its trials, as soon as its line is closed.
        for line in shares:
            line.close()
        for child in children:
            child.join()


def _listen(shares: dict[Connection, float], progress: ProgressLine) -> str | None:
    working = [*shares]
    while working:
        ready = wait(working, REPORT_SECONDS)
        for line in [line for line in working if line in ready]:
            try:
                news = line.recv()
            except EOFError:
                return "a process that ran a shard has died, perhaps for lack of memory"
            if isinstance(news, str):
                return news
            shares[line] = 1.0 if news is None else news
            if news is None:
                working.remove(line)
        progress.update(f"{len(shares)} processes", sum(shares.values()) / len(shares))
        progress.draw()
    return None


def _work(command: list[str], execute: Execute, line: Connection, parent_ends: list[Connection]) -> None:
    """Sends its share of the work that is done, and in the end `None` or an error's text."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in parent_ends:
        end.close()
    last_report = 0.0

    def tick(share: float | None) -> None:
        nonlocal last_report
        if line.poll():
            raise KeyboardInterrupt
        if share is not None and time.monotonic() - last_report > REPORT_SECONDS:
            last_report = time.monotonic()
            line.send(share)

    try:
        try:
            execute(command, tick)
            line.send(None)
        except Error as error:
            line.send(str(error))
        except Exception:  # noqa: BLE001 - the parent raises it
            line.send(traceback.format_exc())
    finally:
        # Threads that were left to end by themselves must not keep the process alive.
        sys.stdout.flush()
        os._exit(0)

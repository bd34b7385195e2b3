"""The commands of the command line, as functions. A keyword is a flag, with `_` in place of `-`."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _calls, _session, _values
from ._native import Error
from ._results import Result
from ._trials import Finding, Trial, command

Algorithm = str | type
File = str | os.PathLike[str]
Folder = File | Result


class Text(str):
    """What a command printed. A notebook shows it without quotes."""

    def __repr__(self) -> str:
        return self.rstrip()


def _path(folder: Folder) -> Path:
    return folder.folder if isinstance(folder, Result) else Path(folder)


def sim(algorithm: Algorithm | None = None, **parameters: Any) -> Trial:
    """Runs one trial: `sim("chang-roberts", n=8, uids="descending", seed=1)`."""
    return Trial("sim", [], {"algorithm": algorithm, **parameters})


def replay(folder: Folder, row: int, **flags: Any) -> Trial:
    """Runs a stored row again. Rows count from 1. The trial has `failed` if it differs from the row."""
    return Trial("replay", [_path(folder)], {"row": row, **flags})


def enumerate(algorithm: Algorithm | None = None, **parameters: Any) -> Finding:
    """Simulates every arrangement of uids and initiators, for exact costs."""
    return Finding("enumerate", {"algorithm": algorithm, **parameters})


def explore(algorithm: Algorithm | None = None, **parameters: Any) -> Finding:
    """Proves an election right on every schedule of a small network, or shows how it goes wrong."""
    return Finding("explore", {"algorithm": algorithm, **parameters})


def search(algorithm: Algorithm | None = None, **parameters: Any) -> Finding:
    """Looks for the costliest case, or with `goal="best"` or `"failure"` for the cheapest or a failing one."""
    return Finding("search", {"algorithm": algorithm, **parameters})


def run(
    experiment: File | Mapping[str, Any], out: File | None = None, name: str = "experiment", **flags: Any
) -> Any:
    """Runs an experiment, which is a file's path or its content as a dict, and returns its `Result`.

    With `out`, the result is kept in a subfolder of it, named after the file or else `name`.
    With `dry_run=True` or `shard="1/2"` there is no result, and what the command printed is returned.
    """
    is_content = isinstance(experiment, Mapping)
    file = _values.experiment_file(experiment, name) if isinstance(experiment, Mapping) else Path(experiment)
    if file.is_dir():
        raise Error(f"{file}: this is a folder; give `run` one experiment file at a time")
    if out is None and (flags.get("resume") or flags.get("shard")):
        raise Error("`resume` and `shard` need a folder that lasts; give one with out=")
    above = _session.scratch_folder() if out is None else Path(out)
    try:
        _, printed = command("run", [file], {**flags, "out": above})
    except Error as error:
        if not is_content:
            raise
        # The user never saw the file, so its name and its lines mean nothing.
        raise Error(re.sub(rf"{re.escape(str(file))}(:\d+)*", name, str(error))) from None
    if flags.get("dry_run") or flags.get("shard"):
        return Text(printed)
    result = Result(above / file.stem)
    if (row := result._first_panic()) is not None:
        replay(result, row)
    return result


def load(folder: File) -> Result:
    """Opens a result folder. It loads no code, so register the algorithms that it names first."""
    return Result(Path(folder))


def plot(folder: Folder, table: str | Sequence[str] | None = None) -> Result:
    """Redoes the analysis and the charts from stored rows. `table` is `"latex"` or `"markdown"`."""
    command("plot", [_path(folder)], {"table": table})
    return Result(_path(folder))


def merge(folder: File, **flags: Any) -> Result:
    """Joins the shards in a result folder."""
    command("merge", [folder], flags)
    return Result(Path(folder))


def verify(folder: Folder, **flags: Any) -> str:
    """Simulates stored rows again, or `sample` of them. Raises `Error` if one differs."""
    status, printed = command("verify", [_path(folder)], flags)
    if status != 0:
        raise Error(_calls.in_python(printed).rstrip())
    return Text(printed)


def graph(network: Any, **flags: Any) -> dict[str, Any]:
    """Describes a graph file, or a networkx graph."""
    if hasattr(network, "is_directed") and network.is_directed():
        flags.setdefault("direction", "directed")
    return dict(json.loads(command("graph", [_values.graph_file(network)], {**flags, "json": True})[1]))


def init(file: File | None = None, **flags: Any) -> str:
    """Writes a commented starter experiment."""
    return Text(command("init", [] if file is None else [file], flags)[1])


def list(algorithm: str | None = None) -> str:
    """Lists the algorithms and the values of each key, or tells one algorithm's story."""
    return Text(command("list", [] if algorithm is None else [algorithm], {})[1])


def slurm(experiment: File, shards: int, sbatch: Sequence[str] = (), **flags: Any) -> str:
    """Submits an experiment file to Slurm. For algorithms in Python, use `ringleader --load FILE slurm`."""
    return Text(command("slurm", [experiment], {**flags, "shards": shards}, sbatch)[1])


def schema() -> dict[str, Any]:
    """The JSON Schema of experiment files."""
    return dict(json.loads(command("schema", [], {})[1]))


def completions(shell: str) -> str:
    """A completion script for a shell."""
    return Text(command("completions", [shell], {})[1])

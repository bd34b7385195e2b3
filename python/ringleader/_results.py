"""A result folder, as pandas frames and charts."""

import base64
import csv
import html
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from . import _calls, _session

if TYPE_CHECKING:
    from pandas import DataFrame

TEXT_COLUMNS = ("sweep", "algorithm", "topology", "outcome")
"""These stay text, even where they look like numbers."""


class Result:
    """The rows of an experiment, with their summary, their checks and the verdict.

    In a notebook it shows the verdict and the charts.
    """

    folder: Path
    """Where its files are. Without `out=` the folder goes when Python ends."""
    verdict: str
    """`pass`, `inconclusive` or `fail`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.verdict, self._text = _session.lab.open(folder)

    @cached_property
    def runs(self) -> "DataFrame":
        """One row for each trial."""
        return self._frame("runs.csv")

    @cached_property
    def summary(self) -> "DataFrame":
        """One row for each cell and measure, with the mean and its interval."""
        return self._frame("summary.csv")

    @cached_property
    def checks(self) -> "DataFrame":
        """One row for each check, with its verdict and its evidence."""
        return self._frame("checks.csv")

    @cached_property
    def comparisons(self) -> "DataFrame":
        """One row for each pair of algorithms that ran on the same trials."""
        import pandas

        has_any = (self.folder / "comparisons.csv").exists()
        return self._frame("comparisons.csv") if has_any else pandas.DataFrame()

    @property
    def charts(self) -> list[Path]:
        """Its charts, as PNG files. Each has an SVG beside it."""
        return sorted(self.folder.glob("*.png"))

    def _frame(self, name: str) -> "DataFrame":
        import pandas

        types = dict.fromkeys(TEXT_COLUMNS, str)
        return pandas.read_csv(
            self.folder / name, dtype=types, keep_default_na=False, na_values=[""], low_memory=False
        )

    def _first_panic(self) -> int | None:
        """The number of the first row in which a handler raised an exception."""
        if "panicked" not in (self.folder / "checks.csv").read_text(encoding="utf-8"):
            return None
        with open(self.folder / "runs.csv", encoding="utf-8", newline="") as file:
            rows = enumerate(csv.DictReader(file), start=1)
            return next((number for number, row in rows if row["outcome"] == "panicked"), None)

    def __repr__(self) -> str:
        return _calls.in_python(self._text)

    def _repr_html_(self) -> str:
        parts = [f'<pre style="white-space:pre-wrap">{html.escape(repr(self))}</pre>']
        for chart in self.charts:
            source = f"data:image/png;base64,{base64.b64encode(chart.read_bytes()).decode()}"
            parts.append(
                f'<img alt="{html.escape(chart.stem)}" src="{source}" style="width:min(100%,720px)">'
            )
        return "\n".join(parts)

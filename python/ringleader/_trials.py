"""One trial, and what `enumerate`, `explore` and `search` find."""

import html
import json
import sys
from collections.abc import Sequence
from typing import Any

from . import _calls, _session, _values
from ._job import Console, execute
from ._native import Error

HINTS = {
    "no-leader": ". A node leads when it calls decide with its own uid.",
    "wrong-leader": '. Another uid leads than was promised: the largest, unless the decorator has elects="…".',
    "event-limit": ". It may never end; story() shows what it does, and event_limit= lets it run longer.",
}


def command(
    function: str, arguments: list[Any], keywords: dict[str, Any], passed_on: Sequence[str] = ()
) -> tuple[int, str]:
    """Runs a command, shows its notes, and returns its exit status and what it printed."""
    printed: list[str] = []
    console = Console(output=printed.append, note=lambda text: print(_calls.in_python(text), file=sys.stderr))
    words = [function, *map(str, arguments), *_values.flags(keywords)]
    status = execute([*words, "--", *passed_on] if passed_on else words, console)
    return status, "".join(printed)


def _as_json(function: str, arguments: list[Any], keywords: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    """The same for a command that prints one JSON object."""
    status, text = command(function, arguments, {**keywords, "json": True})
    return status, json.loads(text)


class Trial:
    """One simulated election. In a notebook it shows the player."""

    row: dict[str, Any]
    """Its parameters and measures, by the names of the columns of `runs.csv`."""
    outcome: str
    """`elected`, or the way in which it failed."""
    traceback: str | None
    """Where a handler raised an exception, if one did."""
    failed: bool
    """Whether it elected wrongly or got stuck, or a formula or a stored row disagrees with it."""
    verdict: str
    """`pass`, `inconclusive` or `fail`, as its checks or its stored row give it."""

    def __init__(self, function: str, arguments: list[Any], keywords: dict[str, Any]) -> None:
        keywords = _values.plain("", keywords)
        wants_events = keywords.pop("events", False)
        _session.last_send = ""
        status, self.row = _as_json(function, arguments, keywords)
        watching = {"trace", "diagram", "nodes", "ticks", "width", "height", "font_size", "legend", "title"}
        kept = {key: value for key, value in keywords.items() if key not in watching}
        self._call = (function, [str(argument) for argument in arguments], kept)
        self._lab = _session.lab
        self.outcome = self.row["outcome"]
        cause = self.row.pop("cause", None)
        self._hint = HINTS.get(self.outcome, "") if cause is None else f". {cause}"
        self._hint += _session.last_send if self.outcome == "bad-port" else ""
        self.verdict = self.row.pop("verdict", "fail" if status else "pass")
        self.traceback = self.row.pop("panic", None)
        self.failed = status != 0 or self.outcome != "elected" or bool(self.row.get("stuck"))
        if wants_events:
            print(self.story())
        if self.traceback is not None:
            print(f"{self.traceback}\nRepeat it with\n  {self.call}", file=sys.stderr)

    @property
    def call(self) -> str:
        """The call that repeats it."""
        return _calls.written(*self._call)

    def story(self) -> str:
        """Its events in plain words, and then its measures."""
        return self._again(events=True)

    def player(self, **window: Any) -> str:
        """The page that plays it step by step. `nodes="0..15"` and `ticks="0..50"` choose a part."""
        page = _session.scratch_folder() / "player.html"
        self._again(**window, diagram=page)
        return page.read_text(encoding="utf-8")

    def _again(self, **flags: Any) -> str:
        function, arguments, keywords = self._call
        printed: list[str] = []
        words = [function, *arguments, *_values.flags({**keywords, **flags})]
        # The class may have been defined again since, and this must still be the same trial.
        execute(words, Console(output=printed.append, note=len), lab=self._lab)
        return "".join(printed).rstrip()

    def __repr__(self) -> str:
        row = self.row
        has_leader = self.outcome == "elected" and row.get("leader") is not None
        ending = f"elected uid {row['leader']}" if has_leader else self.outcome
        return f"{row['algorithm']}, n = {row['n']}: {ending}, {row['messages']} messages{self._hint}"

    def _repr_html_(self) -> str:
        heading = f"<p>{html.escape(repr(self))}</p>"
        try:
            page = html.escape(self.player())
        except Error as too_large:
            return f"{heading}<p>{html.escape(str(too_large))}</p>"
        frame = 'title="The player" sandbox="allow-scripts" style="width:100%;height:720px;border:0"'
        return f'{heading}<iframe {frame} srcdoc="{page}"></iframe>'


class Finding:
    """What `enumerate`, `explore` or `search` found. Each field of `--json` is an attribute.

    All have `failed`, which says whether some run elects wrongly, and `checks`. Their `verdict` is `pass`
    only if the formulas hold too, and an exploration is complete. `explore` adds `complete`, `min`, `max` and `states`.
    """

    fields: dict[str, Any]
    """All that the command's `--json` prints."""

    def __init__(self, function: str, keywords: dict[str, Any]) -> None:
        _, self.fields = _as_json(function, [], keywords)
        # For `enumerate`, the field `failed` holds the first failing case.
        failure = self.fields["failed"] if function == "enumerate" else None
        self.fields["failed"] = bool(self.fields["failed"])
        self._function = function
        self._witness = failure or self.fields.get("worst") or self.fields
        if self._witness.get("outcome") == "panicked":
            self.trial()

    def __getattr__(self, name: str) -> Any:
        fields = vars(self).get("fields", {})
        if name not in fields:
            raise AttributeError(f"this finding has no `{name}`; it has {', '.join(fields)}")
        return fields[name]

    def trial(self) -> Trial:
        """The run that it points to: the failure if there is one, and else the costliest or the sought."""
        return Trial(*_calls.parse(self._witness["command"]))

    def __repr__(self) -> str:
        fields = self.fields
        if fields["failed"]:
            ending = "gets stuck" if fields.get("stuck") else f"ends in {self._witness['outcome']}"
            lines = [f"a run {ending}", *fields.get("story", [])]
        elif self._function == "search":
            lines = [
                f"no failure; the run found has {fields['election_messages']} election messages",
                fields["note"],
            ]
        elif not fields.get("complete", True):
            lines = [f"inconclusive, because {fields['stopped_by']}. Nothing is proved."]
        else:
            cases = "schedule" if self._function == "explore" else "arrangement"
            cases += " that ends" if fields.get("endless") else ""
            most = "any number of" if fields["max"] is None else fields["max"]
            lines = [f"every {cases} elects, with {fields['min']} to {most} election messages"]
        lines[0] = f"{fields['algorithm']}, n = {fields['n']}: {lines[0]}"
        for check in fields["checks"]:
            is_told = check["kind"] in ("election", "recovery") and fields["failed"]
            if check["verdict"] != "pass" and not is_told and not fields.get("stopped_by"):
                lines.append(f"{check['verdict']}: {check['statement']}: {check['evidence']}")
        if fields["failed"]:
            lines.append(f"Repeat it with\n  {_calls.in_python(self._witness['command'])}")
        return "\n".join(lines)

"""Turns the commands that Ringleader prints into the calls that do the same in Python."""

import re
import shlex
from typing import Any

_COMMAND = re.compile(r"\bringleader (sim|replay|explore|search|enumerate|verify|plot) (.*)$", re.MULTILINE)


def parse(command: str) -> tuple[str, list[str], dict[str, Any]]:
    """The function, the arguments and the keywords for a command."""
    _, function, *words = shlex.split(command)
    arguments: list[str] = []
    keywords: dict[str, Any] = {}
    key = None
    for word in words:
        if word.startswith("--"):
            key = word[2:].replace("-", "_")
            keywords[key] = True
        elif key is None:
            arguments.append(word)
        else:
            keywords[key] = int(word) if word.isdecimal() else word
            key = None
    return function, arguments, keywords


def written(function: str, arguments: list[str], keywords: dict[str, Any]) -> str:
    """The call as one would type it."""
    values = [repr(argument) for argument in arguments] + [
        f"{key}={value!r}" for key, value in keywords.items()
    ]
    return f"rl.{function}({', '.join(values)})"


def in_python(text: str) -> str:
    """`text`, with a call in place of each command that ends a line."""

    def call(command: re.Match[str]) -> str:
        try:
            return written(*parse(command[0]))
        except ValueError:
            # It was a sentence, with an apostrophe.
            return command[0]

    return _COMMAND.sub(call, text)

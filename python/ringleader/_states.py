"""Tells which values are immutable, and which states are the same."""

import dataclasses
import enum
import numbers
from collections import deque
from typing import Any

from ._native import Context, Node, Round, StandingContext

ATOMS = (type(None), numbers.Number, str, bytes, range, enum.Enum)
CURES: dict[type, str] = {
    list: "a tuple",
    dict: "a NamedTuple or a frozen dataclass",
    set: "a frozenset",
    bytearray: "bytes",
}


def check_immutable(value: Any) -> None:
    """Refuses a message or a timer that could change after it has been sent."""
    if isinstance(value, ATOMS):
        return
    if isinstance(value, tuple | frozenset):
        parts = [*value]
    elif dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen:  # type: ignore[union-attr]
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    else:
        cure = CURES.get(type(value), "a tuple, or a class under @dataclass(frozen=True)")
        raise TypeError(
            f"a message or a timer must be immutable, or it could change while it is on its way. "
            f"This one has a {type(value).__name__}, {value!r}; use {cure}"
        )
    for part in parts:
        check_immutable(part)


def freeze(value: Any, seen: dict[int, int] | None = None) -> str:
    """A text that two values share only if they hold the same, with the same types and in the same order."""
    if isinstance(value, ATOMS):
        return repr(value)
    if isinstance(value, Node | Context | Round | StandingContext):
        return type(value).__name__
    seen = {} if seen is None else seen
    if not isinstance(value, tuple | frozenset):
        # One list under two names is another state than two equal lists.
        if id(value) in seen:
            return f"#{seen[id(value)]}"
        seen[id(value)] = len(seen)
    return f"{type(value).__qualname__}({','.join(freeze(part, seen) for part in _parts(value))})"


def _parts(value: Any) -> list[Any]:
    slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
    parts: list[Any] = [*getattr(value, "__dict__", {}).items()]
    parts += [(name, getattr(value, name)) for name in slots if hasattr(value, name)]
    if isinstance(value, dict):
        return parts + [*value.items()]
    if isinstance(value, tuple | list | set | frozenset | deque | bytearray):
        return parts + [*value]
    if callable(value) or not (hasattr(value, "__dict__") or slots):
        raise TypeError(f"comparable=True cannot compare a state that holds a {type(value).__name__}")
    return parts

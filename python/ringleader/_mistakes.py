"""Finds a beginner's mistakes in an algorithm's class, before any trial."""

import contextlib
import difflib
import dis
import inspect
import itertools
from collections import deque
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

from ._native import Error, is_simulating

# Each handler's parameters, and whether a class must have it.
_DESCRIPTIONS = {
    "describe": ("self", False),
    "carried_uid": ("message", False),
    "bits": ("message, widths", False),
}
HANDLERS = {
    "asynchronous": {
        "start": ("self, ctx", True),
        "receive": ("self, port, message, ctx", True),
        "timer": ("self, timer, ctx", False),
        **_DESCRIPTIONS,
    },
    "rounds": {
        "start": ("self, round", False),
        "send": ("self, round", True),
        "receive": ("self, inbox, round", True),
        **_DESCRIPTIONS,
    },
    "standing": {
        "start": ("self, ctx", True),
        "receive": ("self, port, message, ctx", True),
        "timer": ("self, timer, ctx", True),
        "status": ("self", True),
        "stored": ("self", True),
        "restore": ("self, stored", True),
        **_DESCRIPTIONS,
    },
}
CHANCE_MODULES = {"random", "_random", "secrets", "uuid"}
MUTABLE = (list, dict, set, deque, bytearray)
SHARED = "which all nodes and all trials would share. Give each node its own in __init__, as self.{}"


def check(cls: type, kind: str, parameters: list[str]) -> None:
    """Raises `Error` with the first mistake in `cls`, and its cure."""
    members = {name: value for base in reversed(cls.__mro__[:-1]) for name, value in vars(base).items()}
    members = {name: getattr(value, "__func__", value) for name, value in members.items()}
    functions = [*_reachable([value for value in members.values() if isinstance(value, FunctionType)])]
    handlers = {"__init__": (", ".join(["self", "node", *parameters]), True), **HANDLERS[kind]}
    mistakes = [
        *_in_handlers(cls, members, handlers, functions),
        *_in_class_attributes(members),
        *(mistake for function in functions for mistake in _in_code(function)),
    ]
    if mistakes:
        raise Error(f"class {cls.__name__}: {mistakes[0]}")


def _in_handlers(
    cls: type, members: dict[str, Any], handlers: dict[str, tuple[str, bool]], functions: list[FunctionType]
) -> Iterator[str]:
    called = {name for function in functions for code in _codes(function.__code__) for name in code.co_names}
    strays = [name for name, value in members.items() if isinstance(value, FunctionType)]
    strays = [name for name in strays if name not in handlers and name not in called]
    for name, (parameters, is_required) in handlers.items():
        heading = f"def {name}({parameters})"
        if name not in members:
            similar = [stray for stray in strays if name.strip("_") in stray.lower().split("_")]
            similar += difflib.get_close_matches(name, strays, cutoff=0.7)
            if similar:
                yield f"nothing ever calls `{similar[0]}`. Did you mean `{heading}`?"
            elif is_required:
                yield f"it needs `{heading}`"
            continue
        handler = getattr(cls, name)
        if inspect.isgeneratorfunction(handler) or inspect.iscoroutinefunction(handler):
            yield f"`{name}` must do its work and return, with no `yield` or `async`. To wait, set a timer"
        try:
            inspect.signature(handler).bind(*parameters.split(", "))
        except TypeError:
            static = "" if parameters.startswith("self") else " under @staticmethod"
            yield f"`{name}` has the wrong parameters; write `{heading}`{static}"
        written, expected = [*inspect.signature(handler).parameters], parameters.split(", ")
        if any(word in expected and word != meant for word, meant in zip(written, expected, strict=False)):
            yield f"`{name}` has its parameters in the wrong order; write `{heading}`"


def _in_class_attributes(members: dict[str, Any]) -> Iterator[str]:
    for name, value in members.items():
        if isinstance(value, MUTABLE) and not name.startswith("__"):
            yield f"`{name}` is a {type(value).__name__} of the class, {SHARED.format(name)}, or make it a tuple"


def _in_code(function: FunctionType) -> Iterator[str]:
    place = f"`{function.__name__}`"
    for default in [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]:
        if isinstance(default, MUTABLE):
            yield f"{place} has the default value {default!r}, {SHARED.format('something')}"
    outside = _outside(function)
    for code in _codes(function.__code__):
        for step in dis.get_instructions(code):
            name = str(step.argval)
            is_outer = step.opname == "STORE_DEREF" and name in function.__code__.co_freevars
            if step.opname == "STORE_GLOBAL" or is_outer:
                yield f"{place} changes the variable `{name}`, {SHARED.format(name)}"
            imports_chance = step.opname == "IMPORT_NAME" and name in CHANCE_MODULES
            is_loaded = step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and name in outside
            if imports_chance or (is_loaded and _is_chance(outside[name], code)):
                yield (
                    f"{place} uses `{name}`, whose numbers do not come from the trial's seed, so no row could "
                    f"be repeated. Call ctx.random_below(bound) in a handler"
                )


def _is_chance(value: Any, code: CodeType) -> bool:
    if isinstance(value, ModuleType):
        home = value.__name__ + (".random" if "random" in code.co_names else "")
    else:
        owner = getattr(value, "__self__", value)
        home = str(getattr(owner, "__module__", type(owner).__module__))
    return home.split(".")[0] in CHANCE_MODULES or home.startswith("numpy.random")


def _outside(function: FunctionType) -> dict[str, Any]:
    """The variables from outside a function that it can see."""
    variables = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        # A cell is empty until its variable is first given a value.
        with contextlib.suppress(ValueError):
            variables[name] = cell.cell_contents
    return variables


def _codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the lambdas and comprehensions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _reachable(methods: list[FunctionType]) -> list[FunctionType]:
    """The methods, and the functions of the same file or notebook that they call."""
    functions = [*methods]
    for function in functions:
        outside = _outside(function)
        names = [name for code in _codes(function.__code__) for name in (*code.co_names, *code.co_freevars)]
        for value in map(outside.get, names):
            is_own = isinstance(value, FunctionType) and value.__globals__ is function.__globals__
            if is_own and isinstance(value, FunctionType) and value not in functions:
                functions.append(value)
    return functions


def returns_nothing(function: object) -> bool:
    """Whether every way out of a function gives `None`, as when `return` has been forgotten."""
    if not isinstance(function, FunctionType):
        return False
    for before, step in itertools.pairwise(dis.get_instructions(function)):
        is_none = before.opname == "LOAD_CONST" and before.argval is None and not step.is_jump_target
        if step.opname == "RETURN_VALUE" and not is_none:
            return False
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return False
    return True


def with_fixed_attributes(cls: type) -> type:
    """The same class, whose handlers cannot assign to its attributes."""

    def assign(owner: type, name: str, value: Any) -> None:
        if is_simulating() and not name.startswith("__"):
            raise TypeError(f"this assigns to `{name}` of the class, {SHARED.format(name)}")
        type.__setattr__(owner, name, value)

    metaclass = type("Algorithm", (type(cls),), {"__setattr__": assign})
    body = {
        "__module__": cls.__module__,
        "__qualname__": cls.__qualname__,
        "__doc__": cls.__doc__,
        "__slots__": (),
    }
    return cast(type, metaclass(cls.__name__, (cls,), body))

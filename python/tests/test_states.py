"""`explore` tells apart states of every kind, or refuses to compare them. It never proves a wrong election."""

import array
import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import io
import random
import threading
import types
import weakref

import numpy as np
import pytest

import ringleader as rl


def setter(name):
    return lambda box, value: setattr(box, name, value)


def attribute_of(base, *arguments):
    kind = type("Box", (base,), {"first": 0})
    return lambda: kind(*arguments), setter("first"), lambda box: box.first


def item_of(make):
    return make, lambda box, value: box.__setitem__(0, value), lambda box: box[0]


class PrivateSlot:
    __slots__ = ("__first",)

    def put(self, value):
        self.__first = value

    def get(self):
        return self.__first


class Forgetful:
    first = 0

    def __getstate__(self):
        return {}


class NeverCopied:
    def __deepcopy__(self, memo):
        return self


class AlwaysEqual:
    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0

    def __repr__(self):
        return "same"


@dataclasses.dataclass
class Uncompared:
    first: int = dataclasses.field(default=0, compare=False, repr=False)


Colour = enum.Enum("Colour", "RED GREEN")


def cycle():
    box = [0]
    box.append(box)
    return box


def closure():
    first = 0

    def swap(value=None):
        nonlocal first
        first = first if value is None else value
        return first

    return swap


def generator():
    def keep():
        first = yield
        while True:
            yield first

    started = keep()
    next(started)
    return started


def with_a_view():
    whole = np.zeros(2, int)
    return whole, whole[:1]


def with_a_bound_method():
    items = []
    return items, items.append


def alias_if_two(box, value):
    box[1] = box[0] if value == 2 else []


COMPARED = {
    "private slot": (PrivateSlot, PrivateSlot.put, PrivateSlot.get),
    "subclass of int": attribute_of(int, 5),
    "subclass of float": attribute_of(float, 0.5),
    "subclass of str": attribute_of(str, "text"),
    "subclass of bytes": attribute_of(bytes, b"text"),
    "subclass of tuple": attribute_of(tuple, [1]),
    "subclass of frozenset": attribute_of(frozenset, [1]),
    "subclass of list": attribute_of(list),
    "subclass of dict": attribute_of(dict),
    "subclass of set": attribute_of(set),
    "subclass of deque": attribute_of(collections.deque),
    "exception": attribute_of(Exception),
    "namespace": (types.SimpleNamespace, setter("first"), lambda box: box.first),
    "own equality": (AlwaysEqual, setter("first"), lambda box: box.first),
    "dataclass": (Uncompared, setter("first"), lambda box: box.first),
    "StringIO": (io.StringIO, lambda box, value: box.write(str(value)), lambda box: int(box.getvalue())),
    "place in a file": (lambda: io.BytesIO(b"abc"), io.BytesIO.seek, io.BytesIO.tell),
    "array": item_of(lambda: array.array("i", [0])),
    "bytearray": item_of(lambda: bytearray(1)),
    "numpy array": item_of(lambda: np.zeros(2000, int)),
    "defaultdict": item_of(lambda: collections.defaultdict(int)),
    "cycle": item_of(cycle),
    "order of keys": (
        dict,
        lambda box, value: box.update({value: 0, 3 - value: 0}),
        lambda box: next(iter(box)),
    ),
    "aliasing": (lambda: [[], None], alias_if_two, lambda box: 2 if box[0] is box[1] else 1),
    "1 and True": (list, lambda box, value: box.append(value == 2 or 1), lambda box: 1 + (box[0] is True)),
    "length of a deque": (
        list,
        lambda box, value: box.append(collections.deque(maxlen=value)),
        lambda box: box[0].maxlen,
    ),
    "enum": (list, lambda box, value: box.append(Colour(value)), lambda box: box[0].value),
    "fraction": (list, lambda box, value: box.append(fractions.Fraction(1, value)), lambda box: 1 / box[0]),
    "decimal": (list, lambda box, value: box.append(decimal.Decimal(value)), lambda box: box[0]),
    "time": (list, lambda box, value: box.append(datetime.timedelta(value)), lambda box: box[0].days),
    "partial": (list, lambda box, value: box.append(functools.partial(abs, value)), lambda box: box[0]()),
    "iterator": (lambda: iter([0, 1, 2]), lambda box, value: [next(box) for _ in range(value)], next),
    "generator of chance": (
        lambda: random.Random(0),
        random.Random.seed,
        lambda box: 1 + (box.random() == random.Random(2).random()),
    ),
}
REFUSED = {
    "closure": (closure, lambda box, value: box(value), lambda box: box()),
    "generator": (generator, lambda box, value: box.send(value), next),
    "left out of its pickle": (Forgetful, setter("first"), lambda box: box.first),
    "shared by its copies": (NeverCopied, setter("first"), lambda box: box.first),
    "subclass of defaultdict": attribute_of(collections.defaultdict),
    "subclass of Counter": attribute_of(collections.Counter),
    "view of an array": (with_a_view, lambda box, value: box[0].fill(value), lambda box: box[1][0]),
    "method of a list": (with_a_bound_method, lambda box, value: box[1](value), lambda box: box[0][0]),
    "memoryview": item_of(lambda: memoryview(bytearray(1))),
    "lock": item_of(lambda: [0, threading.Lock()]),
    "weak reference": item_of(lambda: [0, weakref.ref(Uncompared)]),
}


def explore(kind, wrong_first):
    """The middle of a star keeps in a box which leaf it heard first, and later goes wrong if that is `wrong_first`."""
    make, put, get = kind

    @rl.algorithm("boxed", granted="network-size", comparable=True)
    class Boxed:
        def __init__(self, node):
            self.uid, self.heard, self.box = node.uid, 0, make()

        def start(self, ctx):
            ctx.decide(3)
            if self.uid != 3:
                ctx.send(0, self.uid)

        def receive(self, port, message, ctx):
            self.heard += 1
            if message == "ping":
                ctx.send(port, "pong")
            elif message == "pong":
                ctx.decide(2 if get(self.box) == wrong_first else 3)
            elif self.heard == 1:
                put(self.box, message)
            else:
                ctx.send(0, "ping")

    return rl.explore("boxed", topology="star", uids=[3, 1, 2]).verdict


@pytest.mark.parametrize("name", COMPARED)
def test_a_difference_in_this_kind_of_state_is_seen(name):
    assert [explore(COMPARED[name], wrong_first) for wrong_first in (1, 2, 9)] == ["fail", "fail", "pass"]


@pytest.mark.parametrize("name", REFUSED)
def test_a_state_that_copying_and_pickling_do_not_cover_is_refused(name):
    with pytest.raises(rl.Error, match="cannot compare a node's state"):
        explore(REFUSED[name], wrong_first=2)

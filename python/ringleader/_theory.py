"""Formulas: what theory says of an algorithm. Each becomes a check."""

import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, SupportsFloat, TypeVar, cast

from ._native import fact_of_case

T = TypeVar("T")


class _Fact(Generic[T]):
    """A property of the case whose formula is being worked out."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, case: object, owner: type | None = None) -> T:
        return cast(T, self if case is None else fact_of_case(self._name))


class Case:
    """The conditions of one trial, without its results. A formula's rule gets one."""

    n = _Fact[int]()
    """The number of nodes."""
    k = _Fact[int]()
    """The number of initiators."""
    links = _Fact[int]()
    """The number of one-way links."""
    diameter_bound = _Fact[int]()
    """The bound on the diameter that nodes are told."""
    topology = _Fact[str | None]()
    """Such as `"ring"`; `None` for a file."""
    arguments = _Fact[list[float]]()
    """The values of the algorithm's parameters."""
    uid_rule = _Fact[str]()
    """The value of the `uids` key."""
    uids = _Fact[list[int]]()
    """This trial's uids, by node."""
    initiator_rule = _Fact[str]()
    """The value of the `initiators` key."""
    initiators = _Fact[list[int]]()
    """The nodes that start in this trial."""
    is_average = _Fact[bool]()
    """Whether all arrangements of the initiators' uids are equally likely."""
    starts_together = _Fact[bool]()
    """Whether all initiators start at tick 0."""
    start_gap = _Fact[int | None]()
    """The ticks from one initiator's start to the next one's, if that is fixed."""
    delay = _Fact[str]()
    """The value of the `delay` key."""
    is_fifo = _Fact[bool]()
    """Whether no message overtakes another on a link."""
    live_nodes = _Fact[int]()
    """For a standing algorithm, the nodes that are up from the start."""
    election_timeout = _Fact[str | None]()
    """For a standing algorithm, the value of that key."""
    duration = _Fact[int | None]()
    """For a standing algorithm, the value of that key."""


Rule = Callable[[Case], SupportsFloat | None]
"""Gives a number, or `None` where the formula does not apply. An `int` or a `Fraction` is exact."""


@dataclass(frozen=True)
class Formula:
    """What `exactly`, `at_least`, `at_most`, `mean`, `variance` and `distribution` make."""

    _relation: str
    _measure: str
    _text: str
    _rule: Callable[[Case], Any]

    def _value(self) -> Any:
        """The rule's answer for the current case, as the engine takes it."""
        value = self._rule(Case())
        if value is None:
            return None
        if self._relation == "distribution":
            return sorted((int(outcome), float(weight)) for outcome, weight in value.items())
        if not isinstance(value, numbers.Real):
            raise TypeError(f"the rule of `{self._text}` must give a number or None, and gave {value!r}")
        if isinstance(value, numbers.Rational):
            ratio = (int(value.numerator), int(value.denominator))
            if max(map(abs, ratio)) < 2**63:
                return ratio
        return float(value)


def exactly(measure: str, text: str, rule: Rule) -> Formula:
    """The value of `measure`, such as `"election_messages"`, in every trial. `text` is shown to users."""
    return Formula("exactly", measure, text, rule)


def at_least(measure: str, text: str, rule: Rule) -> Formula:
    """A bound from below on every trial."""
    return Formula("at_least", measure, text, rule)


def at_most(measure: str, text: str, rule: Rule) -> Formula:
    """A bound from above on every trial."""
    return Formula("at_most", measure, text, rule)


def mean(measure: str, text: str, rule: Rule) -> Formula:
    """The mean over a cell's trials. The rule must not read what varies between them, such as `uids`."""
    return Formula("mean", measure, text, rule)


def variance(measure: str, text: str, rule: Rule) -> Formula:
    """The variance over a cell's trials. The rule must not read what varies between them."""
    return Formula("variance", measure, text, rule)


def distribution(measure: str, text: str, rule: Callable[[Case], Mapping[int, float] | None]) -> Formula:
    """Every value, with a weight in proportion to its chance."""
    return Formula("distribution", measure, text, rule)

"""Algorithms of the catalogue, written again in Python. Each must give the rows of its twin."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import ringleader as rl


def harmonic_mean(case):
    if case.is_average and case.starts_together:
        return case.n * sum(Fraction(1, i) for i in range(1, case.n + 1))


@rl.algorithm(
    "py-chang-roberts",
    assumes=["ring", "all-start"],
    comparable=True,
    formulas=[
        rl.mean("election_messages", "n H(n)", harmonic_mean),
        rl.at_most("election_messages", "n(n+1)/2", lambda case: case.n * (case.n + 1) // 2),
    ],
)
class ChangRoberts:
    def __init__(self, node):
        self.uid = node.uid
        self.is_fresh = True

    def start(self, ctx):
        if self.is_fresh:
            self.is_fresh = False
            ctx.send(rl.NEXT, ("token", self.uid))

    def receive(self, port, message, ctx):
        kind, uid = message
        if kind == "token" and uid < self.uid:
            return self.start(ctx)
        self.is_fresh = False
        if kind == "token" and uid > self.uid:
            ctx.send(rl.NEXT, message)
        elif kind == "token" or uid != self.uid:
            ctx.decide(uid)
            ctx.announce(rl.NEXT, ("elected", uid))

    def describe(self):
        return "fresh" if self.is_fresh else "<b>awake</b>"

    @staticmethod
    def carried_uid(message):
        return message[1]

    @staticmethod
    def bits(message, widths):
        return 1 + widths.uid


class Token(NamedTuple):
    round: int
    draw: int
    hops: int = 1
    unique: bool = True


@rl.algorithm(
    "py-itai-rodeh",
    assumes=["ring", "fifo", "all-start"],
    granted="network-size",
    elects="any",
    parameters={"K": range(2, 1000)},
    measures={"rounds": rl.Max(lambda node: node.round)},
)
class ItaiRodeh:
    def __init__(self, node, choices):
        self.uid, self.n, self.choices = node.uid, node.network_size, choices
        self.round, self.draw = 0, None

    def draw_again(self, ctx):
        self.round, self.draw = self.round + 1, 1 + ctx.random_below(self.choices)
        ctx.send(rl.NEXT, Token(self.round, self.draw))

    def start(self, ctx):
        if self.round == 0:
            self.draw_again(ctx)

    def receive(self, port, message, ctx):
        self.start(ctx)
        if not isinstance(message, Token):
            if message != self.uid:
                ctx.decide(message)
                ctx.announce(rl.NEXT, message)
        elif self.draw is None or message[:2] > (self.round, self.draw):
            self.draw = None
            ctx.send(rl.NEXT, message._replace(hops=message.hops + 1))
        elif message[:2] == (self.round, self.draw):
            if message.hops < self.n:
                ctx.send(rl.NEXT, message._replace(hops=message.hops + 1, unique=False))
            elif message.unique:
                ctx.decide(self.uid)
                ctx.announce(rl.NEXT, self.uid)
            else:
                self.draw_again(ctx)


@rl.algorithm("py-bully", assumes="complete", granted=["neighbour-uids", "delay-bound"], uses_every_link=True)
class Bully:
    def __init__(self, node):
        self.uid, self.patience, self.beaten = node.uid, 2 * node.delay_bound + 1, False
        self.larger = [port for port in node.ports if node.neighbour_uid(port) > node.uid]

    def challenge(self, ctx):
        larger, self.larger = self.larger, None
        if larger:
            for port in larger:
                ctx.send(port, "challenge")
            ctx.set_timer(self.patience)
        elif larger is not None:
            self.timer(None, ctx)

    def start(self, ctx):
        if not self.beaten:
            self.challenge(ctx)

    def receive(self, port, message, ctx):
        if message == "challenge":
            ctx.send(port, "answer")
            return self.challenge(ctx)
        self.beaten = True
        if message != "answer":
            ctx.decide(message)

    def timer(self, timer, ctx):
        if not self.beaten:
            ctx.decide(self.uid)
            for port in ctx.ports:
                ctx.announce(port, self.uid)


@rl.algorithm("py-floodmax", rounds=True, assumes="all-start", granted="diameter-bound")
class FloodMax:
    def __init__(self, node):
        self.largest, self.rounds = node.uid, node.diameter_bound

    def start(self, round):
        if round.number >= self.rounds:
            round.decide(self.largest)
            round.halt()

    def send(self, round):
        for port in round.ports:
            round.send(port, self.largest)

    def receive(self, inbox, round):
        self.largest = max([self.largest, *(uid for _, uid in inbox)])
        self.start(round)


@dataclass(frozen=True)
class Letter:
    kind: str
    term: int
    uid: int = 0
    rank: int = 0


@rl.algorithm("py-raft", standing=True, granted="network-size")
class Raft:
    def __init__(self, node):
        self.uid, self.n = node.uid, node.network_size
        self.term, self.vote, self.rank = 0, None, 0
        self.role, self.leader, self.answers = "follower", None, {}

    def start(self, ctx):
        if self.role != "leader":
            self.restart_timer(ctx)

    def restart_timer(self, ctx):
        ctx.set_timer(ctx.draw_election_timeout(), "election")

    def timer(self, timer, ctx):
        if timer == "heartbeat":
            for port in ctx.ports:
                ctx.send_control(port, Letter("heartbeat", self.term, self.uid))
            return ctx.set_timer(ctx.heartbeat_period, "heartbeat")
        self.term, self.vote = self.term + 1, self.uid
        self.role, self.leader, self.answers = "candidate", None, {}
        self.restart_timer(ctx)
        for port in ctx.ports:
            ctx.send(port, Letter("request", self.term, self.uid, self.rank))
        self.count_votes(ctx)

    def count_votes(self, ctx):
        if sum(self.answers.values()) + 1 > self.n // 2:
            self.role, self.leader, self.rank = "leader", self.uid, self.term
            ctx.cancel_timer("election")
            self.timer("heartbeat", ctx)

    def step_down(self, ctx):
        if self.role == "leader":
            ctx.cancel_timer("heartbeat")
            self.restart_timer(ctx)
        self.role, self.leader = "follower", None

    def receive(self, port, letter, ctx):
        if letter.term > self.term:
            self.term, self.vote = letter.term, None
            self.step_down(ctx)
        is_current = letter.term == self.term
        if letter.kind == "heartbeat":
            if is_current:
                self.step_down(ctx)
                self.leader, self.rank = letter.uid, letter.term
                self.restart_timer(ctx)
            ctx.send_control(port, Letter("answer", self.term))
        elif letter.kind == "request":
            is_granted = is_current and letter.rank >= self.rank and self.vote in (None, letter.uid)
            if is_granted:
                self.vote = letter.uid
                self.restart_timer(ctx)
            ctx.send(port, Letter("yes" if is_granted else "no", self.term))
        elif letter.kind != "answer" and is_current and self.role == "candidate":
            self.answers.setdefault(port, letter.kind == "yes")
            self.count_votes(ctx)

    def status(self):
        return rl.Status(self.leader, self.term, self.vote)

    def stored(self):
        return self.term, self.vote, self.rank

    def restore(self, stored):
        self.term, self.vote, self.rank = stored

"""Times Chang–Roberts in Python: as a class on Ringleader, as a plain script on heapq, and on SimPy.

All three elect on the same ring, over FIFO links whose delays are uniform from 1 to 1,000.
"""

import heapq
import os
import random
import time
from collections.abc import Callable, Generator
from typing import Any

import simpy

import ringleader as rl

N = 16_384
TURNS = 7
TRIALS_OF_A_STUDY = 64
Message = tuple[str, int]


@rl.algorithm("mine", assumes=["ring", "all-start"])
class Mine:
    def __init__(self, node: rl.Node) -> None:
        self.uid = node.uid

    def start(self, ctx: rl.Context) -> None:
        ctx.send(rl.NEXT, ("token", self.uid))

    def receive(self, port: int, message: Message, ctx: rl.Context) -> None:
        kind, uid = message
        if kind == "token" and uid > self.uid:
            ctx.send(rl.NEXT, message)
        elif (kind == "token" and uid == self.uid) or (kind == "elected" and uid != self.uid):
            ctx.decide(uid)
            ctx.announce(rl.NEXT, ("elected", uid))


def on_ringleader(uids: list[int]) -> int:
    """The whole call, which also draws the uids, judges the election, and runs it again as a check."""
    return int(rl.sim(algorithm="mine", n=len(uids), delay="uniform(1,1000)", threads=1).row["messages"])


def in_a_study(uids: list[int]) -> int:
    """Many rings of the same size, of which only a few are run again."""
    sweep = {"algorithm": "mine", "n": len(uids), "delay": "uniform(1,1000)"}
    result = rl.run({"repetitions": TRIALS_OF_A_STUDY, "sweep": sweep}, threads=1, no_plots=True)
    return int(result.runs.messages.sum())


def on_heapq(uids: list[int]) -> int:
    n, sent = len(uids), 0
    queue: list[tuple[int, int, int, Message]] = []
    last_arrival, leaders = [0] * n, [0] * n
    draw = random.random

    def send(node: int, now: int, message: Message) -> None:
        nonlocal sent
        sent += 1
        arrival = last_arrival[node] = max(last_arrival[node], now + 1 + int(draw() * 1000))
        heapq.heappush(queue, (arrival, sent, (node + 1) % n, message))

    for node, own in enumerate(uids):
        send(node, 0, ("token", own))
    while queue:
        now, _, node, message = heapq.heappop(queue)
        (kind, uid), own = message, uids[node]
        if kind == "token" and uid > own:
            send(node, now, message)
        elif (kind == "token" and uid == own) or (kind == "elected" and uid != own):
            leaders[node] = uid
            send(node, now, ("elected", uid))
    assert set(leaders) == {n}
    return sent


def on_simpy(uids: list[int]) -> int:
    """A process and an inbox for each node. A message in flight is only a timeout with a callback."""
    n, sent = len(uids), 0
    env = simpy.Environment()
    inboxes = [simpy.Store(env) for _ in uids]
    leaders = [0] * n

    def live(node: int, own: int) -> Generator[simpy.Event, Any, None]:
        last_arrival = 0.0

        def deliver(timeout: simpy.Event) -> None:
            inboxes[(node + 1) % n].put(timeout.value)

        def send(message: Message) -> None:
            nonlocal sent, last_arrival
            sent += 1
            last_arrival = max(last_arrival, env.now + 1 + int(random.random() * 1000))
            env.timeout(last_arrival - env.now, message).callbacks.append(deliver)

        send(("token", own))
        while True:
            kind, uid = message = yield inboxes[node].get()
            if kind == "token" and uid > own:
                send(message)
            elif (kind == "token" and uid == own) or (kind == "elected" and uid != own):
                leaders[node] = uid
                send(("elected", uid))

    for node, own in enumerate(uids):
        env.process(live(node, own))
    env.run()
    assert set(leaders) == {n}
    return sent


def main() -> None:
    # Ringleader works on a thread of its own, and two cores of a shared machine may differ in speed.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    reference = rl.sim(algorithm="chang-roberts", n=N, delay="uniform(1,1000)").row
    rivals: dict[str, Callable[[list[int]], int]] = {
        "Ringleader, a study": in_a_study,
        "Ringleader, one trial": on_ringleader,
        "heapq": on_heapq,
        "SimPy": on_simpy,
    }
    best = dict.fromkeys(rivals, float("inf"))
    # The machine's speed drifts, so the rivals take turns, and each is credited with its best.
    for _ in range(TURNS):
        for name, run in rivals.items():
            began = time.perf_counter()
            messages = run(reference["uids_by_node"])
            best[name] = min(best[name], (time.perf_counter() - began) * 1e9 / messages)
            assert run is in_a_study or messages == reference["messages"], name
    print("| On | Nanoseconds a message | Ringleader's lead |\n|:--|--:|--:|")
    for name, nanoseconds in best.items():
        print(f"| {name} | {nanoseconds:,.0f} | {nanoseconds / best['Ringleader, a study']:.1f}× |")


if __name__ == "__main__":
    main()

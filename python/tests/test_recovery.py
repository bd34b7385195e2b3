"""A cluster that never elects again fails, and a hunt finds the faults that bring that about."""

import pytest

import ringleader as rl

RIGHT, STALE_TERMS, DEAF_CANDIDATE = range(3)


@rl.algorithm(
    "prevoting", standing=True, assumes="complete", granted="network-size", parameters={"bug": range(3)}
)
class Prevoting:
    """Raft with pre-votes, whose log grows by one entry with each heartbeat.

    With STALE_TERMS, a pre-vote is granted in the voter's own term, and one for an old term gets no answer.
    With DEAF_CANDIDATE, a candidate ignores pre-votes, and campaigns again without them.
    """

    def __init__(self, node, bug):
        self.uid, self.n, self.bug = node.uid, node.network_size, bug
        self.term, self.vote, self.log = 0, None, (0, 0)
        self.role, self.leader, self.heard, self.supporters = "follower", None, 0, set()

    def start(self, ctx):
        ctx.set_timer(ctx.draw_election_timeout(), "election")

    def follow(self, term, ctx):
        if term > self.term:
            self.term, self.vote = term, None
        ctx.cancel_timer("heartbeat")
        self.role, self.leader = "follower", None
        self.start(ctx)

    def campaign(self, ballot, ctx):
        term = self.term + 1
        if ballot == "vote":
            self.term, self.vote = term, self.uid
        self.role, self.leader, self.supporters = ballot, None, set()
        self.start(ctx)
        for port in ctx.ports:
            ctx.send(port, (ballot, term, self.uid, self.log))

    def timer(self, timer, ctx):
        if timer == "election":
            skips_the_prevote = self.bug == DEAF_CANDIDATE and self.role == "vote"
            return self.campaign("vote" if skips_the_prevote else "prevote", ctx)
        self.log = (self.term, self.log[1] + 1)
        for port in ctx.ports:
            ctx.send_control(port, ("heartbeat", self.term, self.uid, self.log))
        ctx.set_timer(ctx.heartbeat_period, "heartbeat")

    def receive(self, port, message, ctx):
        kind, term, sender, content = message
        if kind == "prevote" and self.bug == DEAF_CANDIDATE and self.role == "vote":
            return
        is_only_proposed = kind == "prevote" or (kind == "prevote-answer" and content)
        if term > self.term and not is_only_proposed:
            self.follow(term, ctx)
        if term < self.term:
            if kind == "heartbeat" or (kind == "prevote" and self.bug != STALE_TERMS):
                ctx.send(port, ("refusal", self.term, self.uid, False))
        elif kind == "heartbeat":
            self.follow(term, ctx)
            self.leader, self.heard, self.log = sender, ctx.now, content
        elif kind in ("prevote", "vote"):
            self.answer(port, message, ctx)
        elif kind == f"{self.role}-answer" and content:
            self.count(port, ctx)

    def answer(self, port, request, ctx):
        ballot, term, candidate, log = request
        has_a_leader = self.role == "leader" or (
            self.leader and ctx.now - self.heard < ctx.shortest_election_timeout
        )
        is_free = term > self.term or self.vote in (None, candidate)
        grants = log >= self.log and is_free and not has_a_leader
        if grants and ballot == "vote":
            self.vote = candidate
        ctx.send(
            port,
            (f"{ballot}-answer", term if grants and self.bug != STALE_TERMS else self.term, self.uid, grants),
        )

    def count(self, port, ctx):
        self.supporters.add(port)
        if len(self.supporters) + 1 <= self.n // 2:
            return
        if self.role == "prevote":
            return self.campaign("vote", ctx)
        self.role, self.leader = "leader", self.uid
        ctx.cancel_timer("election")
        self.timer("heartbeat", ctx)

    def status(self):
        return rl.Status(self.leader, self.term, self.vote)

    def stored(self):
        return self.term, self.vote, self.log

    def restore(self, stored):
        self.term, self.vote, self.log = stored


def test_a_cluster_that_never_elects_again_fails():
    failover = "crash(leader), restart(all)"
    faults = f"0: partition(2); 1000: {failover}; 2000: {failover}; 3000: crash(leader), heal"
    sweep = {"algorithm": [f"prevoting({bug})" for bug in (STALE_TERMS, RIGHT)], "n": 3, "faults": faults}
    result = rl.run({"repetitions": 10, "sweep": sweep}, no_plots=True)
    assert [*result.runs.stuck] == [1] * 10 + [0] * 10 and set(result.runs.outcome) == {"elected"}
    assert [*result.checks.query("kind == 'recovery'").verdict] == ["fail", "pass"]


@pytest.mark.parametrize("bug", [STALE_TERMS, DEAF_CANDIDATE])
def test_a_hunt_finds_the_faults_and_tells_the_story(bug):
    found = rl.search(f"prevoting({bug})", goal="failure", n=3)
    assert found.verdict == "fail" and found.stuck and "It is stuck. From tick" in repr(found)
    assert found.trial().row["stuck"] == 1 and found.trial().verdict == "fail"


def test_a_hunt_does_not_accuse_the_right_one():
    assert rl.search(f"prevoting({RIGHT})", goal="failure", n=3, steps=1500).verdict == "pass"

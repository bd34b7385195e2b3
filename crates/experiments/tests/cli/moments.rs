//! Formulas for means that a cell cannot test.

use ringleader::ring::{self, Message};
use ringleader::{
    Algorithm, Assumption, CheckKind, Context, Decision, Formula, Lab, Measure, Port, Process, Results,
    RunOptions, Sweep, Uid, Verdict,
};

/// Chang–Roberts, where every node starts.
struct Largest(Uid);

impl Process for Largest {
    type Message = Message;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        ctx.send(Port::NEXT, Message::Token(self.0));
    }

    fn receive(&mut self, _: Port, message: Message, ctx: &mut impl Context<Self>) {
        match message {
            Message::Token(uid) if uid == self.0 => ring::win(self.0, ctx),
            Message::Token(uid) if uid > self.0 => ctx.send(Port::NEXT, message),
            Message::Token(_) => {}
            Message::Elected(leader) => ring::learn(leader, self.0, ctx),
        }
    }
}

fn run(formula: Formula, mode: &str) -> Results {
    let algorithm = Algorithm::new("largest", |node, _| Largest(node.uid()))
        .assumes(Assumption::Ring)
        .assumes(Assumption::AllStart)
        .formula(formula);
    let sweep = Sweep::new("largest").n([5]).set("mode", mode);
    Lab::new().register(algorithm).build(sweep).unwrap().run(&RunOptions::new()).unwrap()
}

#[test]
fn an_enumeration_does_not_hold_another_measures_mean_against_its_costs() {
    let results = run(Formula::mean(Measure::AnnouncementMessages, "n", |case| Some(case.n())), "enumerate");
    assert_eq!(results.verdict(), Verdict::Inconclusive, "{results}");
    assert!(results.checks().all(|check| check.kind() != CheckKind::Mean || check.observed().is_none()));
}

#[test]
fn repetitions_are_not_advised_for_a_formula_that_varies() {
    let reads_uids =
        Formula::mean(Measure::Time, "1 on sorted uids", |case| Some(u64::from(case.uids().is_sorted())));
    let printed = run(reads_uids, "sample").to_string();
    assert!(printed.contains("varies between trials") && !printed.contains("repetitions"), "{printed}");
}

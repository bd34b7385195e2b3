use ringleader_algorithms::internal::{Catalogue, Outcome, Setting};
use ringleader_algorithms::{Algorithm, Decision, Promise};
use ringleader_sim_core::{Context, Port, Process, Topology, Uid};

/// Decides on the leaders that its script names, with no election at all.
struct Scripted(Uid, &'static [u32]);

impl Process for Scripted {
    type Message = ();
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        self.1.iter().for_each(|&leader| ctx.decide(Decision::new(Uid::new(leader), self.0)));
    }

    fn receive(&mut self, _: Port, (): (), _: &mut impl Context<Self>) {}
}

fn judge(scripts: [&'static [u32]; 3], promise: Promise) -> (Outcome, Option<u32>) {
    let mut catalogue = Catalogue::default();
    let scripted = Algorithm::new("scripted", move |node, _| {
        Scripted(node.uid(), scripts[node.uid().get() as usize - 1])
    });
    catalogue.add(scripted.elects(promise).define());
    let trial = crate::run(&catalogue.parse("scripted").unwrap(), &Setting::new(Topology::Ring, 3), 0);
    (trial.outcome, trial.leader)
}

#[test]
fn each_kind_of_failed_election_is_named() {
    assert_eq!(judge([&[3], &[3, 3], &[3]], Promise::Largest), (Outcome::Elected, Some(3)));
    assert_eq!(judge([&[2, 3], &[3], &[3]], Promise::Largest).0, Outcome::ChangedDecision);
    assert_eq!(judge([&[1], &[3], &[3]], Promise::Largest), (Outcome::SeveralLeaders, Some(3)));
    assert_eq!(judge([&[3], &[3], &[]], Promise::Largest), (Outcome::NoLeader, None));
    assert_eq!(judge([&[2], &[2], &[2]], Promise::Largest), (Outcome::WrongLeader, Some(2)));
    assert_eq!(judge([&[2], &[2], &[2]], Promise::LargestStarted).0, Outcome::WrongLeader);
    assert_eq!(judge([&[2], &[2], &[2]], Promise::Any).0, Outcome::Elected);
    assert_eq!(judge([&[2], &[3], &[3]], Promise::Largest).0, Outcome::Disagreement);
    assert_eq!(judge([&[], &[3], &[3]], Promise::Largest).0, Outcome::Disagreement);
}

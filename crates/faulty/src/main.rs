//! Chang–Roberts with one planted bug at a time. A bug strikes from the ring size in the name, as
//! in `panics(4)`. The bugs that need a rare schedule are in `races`.

mod forgetful;
mod races;
mod strict;

use ringleader::ring::{self, Message};
use ringleader::{
    Algorithm, Assumption, Cli, Context, Decision, Formula, Grant, Measure, Number, Parameter, Port, Process,
    Uid, Uids,
};

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    Panics,
    BadPort,
    Endless,
    Multiplies,
    TwoLeaders,
    Fickle,
    ExtraMessage,
    LostAnnouncement,
    /// Harmless, but it rules out the ring's symmetry.
    SetsTimer,
    /// Harmless, but it rules out schedules.
    ReadsClock,
    /// Harmless, but its falls are too many to explore.
    RollsDice,
}

struct Faulty {
    uid: Uid,
    /// Only the node with uid 1 has it.
    bug: Option<Bug>,
}

impl Process for Faulty {
    type Message = Message;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        let token = Message::Token(self.uid);
        ctx.send(Port::NEXT, token);
        match self.bug {
            Some(Bug::Panics) => panic!("a planted panic"),
            Some(Bug::BadPort) => ctx.send(Port::new(7), token),
            Some(Bug::Endless | Bug::Multiplies) => ctx.send(Port::NEXT, Message::Token(Uid::new(u32::MAX))),
            Some(Bug::Fickle) => ctx.decide(Decision::new(self.uid, self.uid)),
            Some(Bug::ExtraMessage) => ctx.send(Port::NEXT, token),
            Some(Bug::SetsTimer) => ctx.set_timer(1, ()),
            Some(Bug::ReadsClock) => drop(ctx.now()),
            Some(Bug::RollsDice) => drop(ctx.random_below(1 << 40)),
            _ => {}
        }
    }

    fn receive(&mut self, _: Port, message: Message, ctx: &mut impl Context<Self>) {
        match (message, self.bug) {
            (Message::Token(uid), Some(Bug::Multiplies)) if uid > self.uid => {
                (0..2).for_each(|_| ctx.send(Port::NEXT, message))
            }
            (Message::Token(uid), _) if uid > self.uid => ctx.send(Port::NEXT, message),
            (Message::Token(uid), _) if uid == self.uid => ring::win(self.uid, ctx),
            (Message::Token(_), _) | (Message::Elected(_), Some(Bug::LostAnnouncement)) => {}
            (Message::Elected(_), Some(Bug::TwoLeaders)) => ctx.decide(Decision::new(self.uid, self.uid)),
            (Message::Elected(leader), _) => ring::learn(leader, self.uid, ctx),
        }
    }
}

fn algorithm(name: &str, bug: Bug) -> Algorithm<Faulty> {
    Algorithm::new(name, move |node, arguments| Faulty {
        uid: node.uid(),
        bug: (node.uid().get() == 1 && node.network_size() >= arguments.integer(0)).then_some(bug),
    })
    .parameter(Parameter::integer("from", 1..=1000))
    .assumes(Assumption::Ring)
    .assumes(Assumption::AllStart)
    .granted(Grant::NetworkSize)
    .formula(Formula::mean(Measure::ElectionMessages, "n*H(n)", |case| {
        case.is_average().then(|| Number::harmonic(case.n()) * case.n())
    }))
    .formula(Formula::exactly(Measure::ElectionMessages, "n(n+1)/2", |case| {
        (*case.uid_rule() == Uids::Descending).then(|| case.n() * (case.n() + 1) / 2)
    }))
}

fn main() -> std::process::ExitCode {
    let bugs = [
        ("panics", Bug::Panics),
        ("bad-port", Bug::BadPort),
        ("endless", Bug::Endless),
        ("multiplies", Bug::Multiplies),
        ("two-leaders", Bug::TwoLeaders),
        ("fickle", Bug::Fickle),
        ("extra-message", Bug::ExtraMessage),
        ("lost-announcement", Bug::LostAnnouncement),
        ("sets-timer", Bug::SetsTimer),
        ("reads-clock", Bug::ReadsClock),
        ("rolls-dice", Bug::RollsDice),
    ];
    // These two variables stand for a user's edit, with a new revision or without.
    let edit = std::env::var_os("EDITED").map(|_| Bug::ExtraMessage);
    let corrected = Algorithm::new("le-lann", move |node, _| Faulty { uid: node.uid(), bug: edit })
        .revision(std::env::var_os("CORRECTED").map_or(1, |_| 2));
    let cli = Cli::new().register(corrected).register(strict::algorithm());
    bugs.into_iter()
        .fold(forgetful::register(races::register(cli)), |cli, (name, bug)| {
            cli.register(algorithm(name, bug))
        })
        .run()
}

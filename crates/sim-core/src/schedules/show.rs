//! Shows a played run to an observer, as the engine would. A step takes the place of a tick.

use super::automata::{Effect, Input};
use super::histories::Histories;
use super::play::Run;
use crate::abort::catch_abort;
use crate::ids::Tick;
use crate::observer::{Event, Happening, Observer, Payload, show_state};
use crate::process::Process;
use crate::scenario::Scenario;

/// `histories` must have played `run`, and have been [keeping words](Histories::keeping_words).
pub fn show<P: Process>(
    scenario: &Scenario<'_>,
    histories: &Histories<'_, P>,
    run: &Run<P::Decision>,
    observer: &mut dyn Observer<P::Decision>,
) {
    let events = &run.agenda.events;
    // A message that the run never got to is due just after its end.
    let end = run.history.last().map_or(0, |last| last.tick) + 1;
    let mut arrivals: Vec<Option<Tick>> = vec![Some(end); events.len()];
    for happened in &run.history {
        arrivals[happened.event] = Some(happened.tick).filter(|_| !happened.step.is_lost);
    }
    let payload = |number: u32| {
        let message = histories.message(number);
        Payload { message, uid: P::carried_uid(message) }
    };
    // The starts have the first numbers, and each send or timer takes the next.
    let mut caused = events.iter().filter(|event| event.cause.is_some());

    // An observer that has seen enough aborts.
    catch_abort(&mut || {
        for (call, happened) in run.history.iter().filter(|happened| !happened.step.is_lost).enumerate() {
            let node = happened.step.lane.handler();
            let mut tell = |happening: Happening<'_, P::Decision>| {
                observer.observe(&Event { tick: happened.tick, node, happening });
            };
            match events[happened.event].input {
                Input::Start => tell(Happening::Start),
                Input::Message(port, number) => tell(Happening::Receive { port, payload: payload(number) }),
                Input::Timer(number) => tell(Happening::Timer(&histories.timer_name(node, number))),
            }
            if let Some(Input::Message(_, older)) = happened.overtook.map(|older| events[older].input) {
                let older = histories.message(older);
                tell(Happening::Remark(&format!("gets it out of order: {older:?} was sent before it")));
            }
            for effect in &happened.effects {
                match *effect {
                    Effect::Decide(ref decision) => tell(Happening::Decide(decision)),
                    Effect::SetTimer(_) => drop(caused.next()),
                    Effect::Send(_, number, traffic) => {
                        let event = caused.next().expect("a send causes an event");
                        tell(Happening::Send {
                            to: event.lane().handler(),
                            arrival: arrivals[event.number],
                            traffic,
                            payload: payload(number),
                            bits: scenario
                                .widths
                                .and_then(|widths| P::bits(histories.message(number), widths)),
                        });
                    }
                }
            }
            show_state(observer, happened.tick, node, &|| histories.description(call));
        }
    });
}

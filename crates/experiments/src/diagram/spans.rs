//! The states of a run that last: a node is dead, a node leads, or there is no working leader.

use ringleader_sim_core::{NodeId, Tick};

use crate::trial::{Step, StepKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Dead(NodeId),
    Leading(NodeId),
    Outage,
}

pub struct Span {
    pub state: State,
    pub from: Tick,
    /// `None` while it lasts.
    pub to: Option<Tick>,
}

/// The spans that reach into a window of time.
#[derive(Default)]
pub struct Spans(pub Vec<Span>);

impl Spans {
    /// Takes the next step of the run. The window begins at `first_tick`.
    pub fn add(&mut self, step: &Step, first_tick: Tick) {
        let node = step.node;
        let leads = step.status.map(|status| status.leader() == Some(step.uid));
        if leads == Some(false) || step.kind == StepKind::Crash {
            self.end(State::Leading(node), step.tick, first_tick);
        }
        match step.kind {
            StepKind::Crash => self.begin(State::Dead(node), step.tick),
            StepKind::Restart => self.end(State::Dead(node), step.tick, first_tick),
            StepKind::Outage => self.begin(State::Outage, step.tick),
            StepKind::Recovery => self.end(State::Outage, step.tick, first_tick),
            StepKind::Lead if leads == Some(true) => {
                self.end(State::Leading(node), step.tick, first_tick);
                self.begin(State::Leading(node), step.tick);
            }
            _ => {}
        }
    }

    fn begin(&mut self, state: State, tick: Tick) {
        self.0.push(Span { state, from: tick, to: None });
    }

    fn end(&mut self, state: State, tick: Tick, first_tick: Tick) {
        let Some(place) = self.0.iter().rposition(|span| span.state == state && span.to.is_none()) else {
            return;
        };
        self.0[place].to = Some(tick);
        if tick < first_tick {
            self.0.remove(place);
        }
    }

    pub fn has(&self, is_meant: impl Fn(State) -> bool) -> bool {
        self.0.iter().any(|span| is_meant(span.state))
    }
}

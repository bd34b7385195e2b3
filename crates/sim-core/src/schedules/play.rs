//! Plays one schedule, which a [`Policy`] chooses as the run goes on.

use super::Starting;
use super::agenda::{Agenda, Event, EventName, EventNumber};
use super::automata::{Automata, Effect, Input, StateId};
use super::schedule::{Lane, Schedule, Step};
use crate::abort::Abort;
use crate::delay::Order;
use crate::ids::{NodeId, Tick};
use crate::report::Totals;
use crate::scenario::Scenario;

/// Makes all the choices of a run.
pub trait Policy {
    /// The rank of a new event. Of the events that may happen, the one with the lowest rank does.
    fn rank(&mut self, event: &Event) -> u64;

    /// The step to take now, whatever the ranks say.
    fn dictate(&mut self) -> Option<Step> {
        None
    }

    /// Whether this message, whose turn has come, is lost. It is asked only if links may lose any.
    fn loses(&mut self, event: &Event) -> bool;

    /// What a coin of `node` shows. It must be below `sides`.
    fn coin(&mut self, node: NodeId, sides: u64) -> u64;
}

/// An event that has happened.
pub(super) struct Happened<D> {
    pub event: EventNumber,
    pub step: Step,
    /// Steps count from 1, and stand in for ticks. Initiators that start together do so at 0.
    pub tick: Tick,
    /// The oldest message that it has overtaken on its link.
    pub overtook: Option<EventNumber>,
    pub effects: Vec<Effect<D>>,
}

/// A run that has been played.
pub struct Run<D> {
    /// Its counts. They have no time.
    pub totals: Totals,
    /// By node, its last decision.
    pub decisions: Vec<Option<D>>,
    /// By node, whether it sent, set a timer or decided when it was asked to start.
    pub acted_on_start: Vec<bool>,
    /// Whether it ended because a process asked for the time.
    pub read_the_clock: bool,
    /// Why it ended, if its policy asked for something impossible.
    pub misfit: Option<String>,
    pub(super) agenda: Agenda,
    pub(super) history: Vec<Happened<D>>,
    pub(super) coins: Vec<(NodeId, u64)>,
}

/// Runs `scenario` until no event is left. Its delays play no part.
pub fn play<D: Clone + PartialEq>(
    scenario: &Scenario<'_>,
    starting: Starting,
    automata: &mut dyn Automata<D>,
    policy: &mut dyn Policy,
) -> Run<D> {
    let nodes = scenario.network.nodes() as usize;
    let run = Run {
        totals: Totals::default(),
        decisions: vec![None; nodes],
        acted_on_start: vec![false; nodes],
        read_the_clock: false,
        misfit: None,
        agenda: Agenda::new(scenario.order == Order::Fifo),
        history: Vec::new(),
        coins: Vec::new(),
    };
    let mut player = Player { scenario, automata, policy, states: Vec::new(), tick: 0, run };
    player.run.totals.abort = player.play(starting).err();
    player.run.totals.last_decision = None;
    player.run
}

struct Player<'a, D> {
    scenario: &'a Scenario<'a>,
    automata: &'a mut dyn Automata<D>,
    policy: &'a mut dyn Policy,
    /// By node.
    states: Vec<StateId>,
    tick: Tick,
    run: Run<D>,
}

impl<D: Clone + PartialEq> Player<'_, D> {
    fn play(&mut self, starting: Starting) -> Result<(), Abort> {
        self.states = self.automata.begin()?;
        let mut starts = Vec::new();
        for node in self.scenario.initiators() {
            starts.push(self.add(Lane::Start(node), Input::Start, None)?);
        }
        if starting == Starting::Together {
            for start in starts {
                self.carry_out(start, false)?;
            }
        }
        while let Some((event, is_lost)) = self.choose() {
            self.tick += 1;
            self.carry_out(event, is_lost)?;
        }
        Ok(())
    }

    /// The next event, and whether it is lost.
    fn choose(&mut self) -> Option<(EventNumber, bool)> {
        let agenda = &self.run.agenda;
        let may_lose = self.scenario.loss > 0.0;
        let Some(step) = self.policy.dictate() else {
            let event = &agenda.events[agenda.first_by_rank()?];
            let is_message = matches!(event.input, Input::Message(..));
            return Some((event.number, may_lose && is_message && self.policy.loses(event)));
        };
        let cause = match agenda.find(step) {
            Ok(_) if step.is_lost && !may_lose => "links lose nothing unless `loss` is above 0",
            Ok(event) => return Some((event, step.is_lost)),
            Err(cause) => cause,
        };
        self.run.misfit.get_or_insert(format!("step {}, `{step}`, cannot happen: {cause}", self.tick + 1));
        None
    }

    fn add(&mut self, lane: Lane, input: Input, cause: Option<EventNumber>) -> Result<EventNumber, Abort> {
        let (scenario, run) = (self.scenario, &mut self.run);
        let events = run.agenda.events.len() as u64;
        // Whoever raised the signal throws this run away, so its reason for ending does not matter.
        if events >= scenario.event_limit || scenario.stop.is_some_and(|stop| stop.is_raised()) {
            return Err(Abort::EventLimit);
        }
        if events - run.history.len() as u64 >= scenario.pending_limit {
            run.totals.hit_pending_limit = true;
            return Err(Abort::EventLimit);
        }
        Ok(run.agenda.add(lane, input, cause, |event| self.policy.rank(event)))
    }

    fn carry_out(&mut self, number: EventNumber, is_lost: bool) -> Result<(), Abort> {
        let run = &mut self.run;
        let event = run.agenda.events[number];
        let overtook = run.agenda.older_on_its_link(number).filter(|_| !is_lost);
        let step = Step { lane: event.lane(), place: run.agenda.remove(number), is_lost };
        run.history.push(Happened { event: number, step, tick: self.tick, overtook, effects: Vec::new() });
        if is_lost {
            run.totals.lost += 1;
            return Ok(());
        }
        let node = event.lane().handler();
        if let Input::Message(port, _) = event.input {
            run.totals.count_delivery(self.tick, node, port);
        }
        let mut toss = |sides: u64| {
            let value = self.policy.coin(node, sides);
            if value >= sides {
                let cause = format!("a coin of node {node} shows 0 to {}, and never {value}", sides - 1);
                run.misfit.get_or_insert(cause);
            }
            run.coins.push((node, value));
            value % sides
        };
        let reaction = self.automata.react(node, self.states[node.index()], event.input, &mut toss);
        self.states[node.index()] = reaction.state;
        run.read_the_clock |= reaction.read_the_clock;
        for effect in reaction.effects {
            self.apply(&event, &effect)?;
            self.run.history.last_mut().expect("the event was added above").effects.push(effect);
        }
        reaction.abort.map_or(Ok(()), Err)
    }

    fn apply(&mut self, event: &Event, effect: &Effect<D>) -> Result<(), Abort> {
        let node = event.lane().handler();
        let had_decided = self.run.decisions[node.index()].is_some();
        match *effect {
            Effect::Send(port, message, traffic) => {
                let hop = self.scenario.network.hop(node, port).expect("the recorder has checked the port");
                self.add(
                    Lane::Messages(node, hop.to),
                    Input::Message(hop.port, message),
                    Some(event.number),
                )?;
                self.run.totals.count_sent(traffic);
            }
            Effect::SetTimer(timer) => {
                self.add(Lane::Timers(node), Input::Timer(timer), Some(event.number))?;
                self.run.totals.timers += 1;
            }
            Effect::Decide(ref decision) => {
                let Run { totals, decisions, .. } = &mut self.run;
                totals.count_decision(self.tick, &mut decisions[node.index()], decision.clone());
            }
        }
        let is_a_later_decision = had_decided && matches!(effect, Effect::Decide(_));
        if event.input == Input::Start && !is_a_later_decision {
            self.run.acted_on_start[node.index()] = true;
        }
        Ok(())
    }
}

impl<D> Run<D> {
    /// The events that were chosen, which leaves out the starts of those who start together.
    fn chosen(&self) -> &[Happened<D>] {
        &self.history[self.history.partition_point(|happened| happened.tick == 0)..]
    }

    /// For each step, whether an older event was waiting.
    fn jumps_the_queue(&self) -> Vec<bool> {
        let mut oldest_later = self.agenda.oldest().unwrap_or(EventNumber::MAX);
        let mut jumps = vec![false; self.chosen().len()];
        for (jumps, happened) in jumps.iter_mut().zip(self.chosen()).rev() {
            *jumps = oldest_later < happened.event;
            oldest_later = oldest_later.min(happened.event);
        }
        jumps
    }

    /// The shortest schedule that repeats it.
    pub fn schedule(&self) -> Schedule {
        let mut steps = self.chosen().iter().zip(self.jumps_the_queue());
        let last_needed = steps.rposition(|(happened, jumps)| jumps || happened.step.is_lost);
        let needed = &self.chosen()[..last_needed.map_or(0, |last| last + 1)];
        Schedule::new(self.coins.clone(), needed.iter().map(|happened| happened.step).collect())
    }

    /// Its events by name, in the order in which they happened, each with whether it was lost.
    pub fn order(&self) -> Vec<(EventName, bool)> {
        let name_of = |happened: &Happened<D>| self.agenda.events[happened.event].name;
        self.chosen().iter().map(|happened| (name_of(happened), happened.step.is_lost)).collect()
    }

    /// For each place of [`Self::order`] at which an older event was waiting, the places of the events that
    /// it would have been plainer to take: the one that was overtaken, and the oldest.
    pub fn plainer_choices(&self) -> Vec<(usize, usize)> {
        let chosen = self.chosen();
        let mut choices = Vec::new();
        let mut oldest_later: Option<usize> = None;
        let mut place_of = vec![None; self.agenda.events.len()];
        for (place, happened) in chosen.iter().enumerate().rev() {
            place_of[happened.event] = Some(place);
            match oldest_later {
                Some(later) if chosen[later].event < happened.event => choices.push((place, later)),
                Some(_) | None => oldest_later = Some(place),
            }
            choices.extend(happened.overtook.and_then(|older| place_of[older]).map(|later| (place, later)));
        }
        choices.reverse();
        choices.dedup();
        choices
    }

    /// The messages that overtook another on their link.
    pub fn overtakings(&self) -> usize {
        self.history.iter().filter(|happened| happened.overtook.is_some()).count()
    }

    /// The steps that were taken while an older event was waiting.
    pub fn steps_out_of_turn(&self) -> usize {
        self.jumps_the_queue().into_iter().filter(|&jumps| jumps).count()
    }

    /// The starts, messages and timers that it had.
    pub fn events(&self) -> u64 {
        self.agenda.events.len() as u64
    }

    /// Whether any node drew a random number.
    pub fn tossed_coins(&self) -> bool {
        !self.coins.is_empty()
    }
}

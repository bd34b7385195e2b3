//! Space-time diagrams of one trial.
//!
//! This file chooses the steps. `sheet` lays them out on a canvas of `ringleader_charts`, with their `signs`,
//! `spans` and `tags`.

mod sheet;
mod signs;
mod spans;
mod tags;

use std::ops::{ControlFlow, RangeInclusive};

use ringleader_algorithms::internal::{Arrangement, Outcome, TrialResult};
use ringleader_charts::{Picture, PictureSize};
use ringleader_sim_core::{NodeId, Tick, Topology, Traffic, Uid};

use self::sheet::Scene;
use self::spans::Spans;
use crate::base::error::{Result, refuse};
use crate::base::text::counted;
use crate::config::Key;
use crate::plan::Cell;
use crate::trial::{Step, StepKind, trace};

const MOST_NODES: u32 = 64;
const MOST_MARKS: usize = 3000;
/// So much is drawn of a schedule that does not end, unless the user chooses a window.
const STEPS_OF_ENDLESS_RUN: Tick = 40;

/// The part of a run to draw.
#[derive(Clone, Debug, Default)]
pub struct Window {
    pub nodes: Option<RangeInclusive<u64>>,
    pub ticks: Option<RangeInclusive<Tick>>,
}

/// How a diagram is fitted to its page.
#[derive(Clone, Debug, Default)]
pub struct DiagramStyle {
    pub size: PictureSize,
    pub hides_legend: bool,
    /// In place of the made-up one. Empty for none.
    pub title: Option<String>,
}

/// Gathers the steps within a window.
pub struct Diagram {
    scene: Scene,
    subject: String,
    style: DiagramStyle,
    /// The tick of the first step for which there was no room.
    overflow: Option<Tick>,
}

impl Diagram {
    pub fn new(cell: &Cell, window: &Window) -> Result<Self> {
        let n = cell.setting.n;
        let is_ring = matches!(cell.setting.layout.topology(), Some(Topology::Ring | Topology::TwoWayRing));
        let (first, last) = window.nodes.clone().map_or((0, u64::MAX), RangeInclusive::into_inner);
        if first >= n.into() {
            refuse!("--nodes: there is no node {first}; the nodes are 0 to {}", n - 1);
        }
        let (first, last) = (first as u32, last.min(u64::from(n - 1)) as u32);
        if last - first >= MOST_NODES {
            let offer = format!("--nodes {first}..{} --ticks 0..50", first + 15);
            refuse!(
                "this run is too large to draw: it has {} nodes, and a diagram holds {MOST_NODES}; choose a window, such as {offer}",
                last - first + 1
            );
        }
        let ticks = window.ticks.clone().unwrap_or(0..=Tick::MAX);
        Ok(Self {
            scene: Scene {
                n,
                nodes: first..=last,
                ticks,
                wraps: is_ring && last - first + 1 == n,
                time_unit: cell.time_unit(),
                steps: Vec::new(),
                spans: Spans::default(),
                end: 0,
            },
            subject: cell.describe([Key::Algorithm, Key::Topology, Key::N]),
            style: DiagramStyle::default(),
            overflow: None,
        })
    }

    pub fn styled(self, style: DiagramStyle) -> Self {
        Self { style, ..self }
    }

    pub fn add(&mut self, step: &Step) {
        if step.tick <= *self.scene.ticks.end() && self.overflow.is_none() {
            self.scene.spans.add(step, *self.scene.ticks.start());
        }
        if !self.shows(step) {
            return;
        }
        if self.scene.steps.len() < MOST_MARKS {
            self.scene.steps.push(step.clone());
        } else if self.overflow.is_none() {
            self.overflow = Some(step.tick);
        }
    }

    /// Whether it has run out of room. Of a schedule that never ends, the first steps are drawn all the same.
    pub fn is_sure_to_be_refused(&self) -> bool {
        self.overflow.is_some() && self.scene.time_unit != "step"
    }

    /// Whether the step is of a kind that is drawn, and reaches into the window.
    fn shows(&self, step: &Step) -> bool {
        if matches!(
            step.kind,
            StepKind::Receive | StepKind::Timer | StepKind::Remark | StepKind::Outage | StepKind::Recovery
        ) {
            return false;
        }
        let (first_tick, last_tick) = (*self.scene.ticks.start(), *self.scene.ticks.end());
        let arrives_after_start = step.arrival.is_some_and(|arrival| arrival > first_tick);
        let is_in_time = step.tick <= last_tick && (step.tick >= first_tick || arrives_after_start);

        let is_shown = |node: NodeId| self.scene.nodes.contains(&node.get());
        let sends_to_shown = step.kind.is_sending() && step.peer.is_some_and(|peer| is_shown(peer.node));
        is_in_time && (is_shown(step.node) || step.kind.is_everywhere() || sends_to_shown)
    }

    pub fn picture(mut self, trial: &TrialResult, uids: &[Uid]) -> Result<Picture> {
        let mut title = format!("{}: {} election messages", self.subject, trial.election_messages);
        if let Some(leadership) = &trial.leadership {
            let downtime = counted(leadership.downtime().unwrap_or(0), "tick");
            title = format!(
                "{}: {}, {downtime} of downtime",
                self.subject,
                counted(leadership.elections, "election")
            );
            self.scene.end = trial.time.unwrap_or(0);
        }
        let is_schedule = self.scene.time_unit == "step";
        if is_schedule && trial.outcome != Outcome::Elected {
            title = format!("{}: a schedule that ends in {}", self.subject, trial.outcome);
        }
        let has_no_last_tick = *self.scene.ticks.end() == Tick::MAX;
        if is_schedule && trial.outcome == Outcome::EventLimit && has_no_last_tick && self.overflow.is_some()
        {
            let first = *self.scene.ticks.start();
            self.scene.ticks = first..=first + STEPS_OF_ENDLESS_RUN;
            self.scene.steps.retain(|step| step.tick <= first + STEPS_OF_ENDLESS_RUN);
            self.overflow = None;
            title = format!("{}: {STEPS_OF_ENDLESS_RUN} steps of a schedule that does not end", self.subject);
        }
        if let Some(tick) = self.overflow {
            let (first_node, first_tick) = (*self.scene.nodes.start(), *self.scene.ticks.start());
            let has_heartbeats = self.scene.steps.iter().any(|step| step.traffic() == Some(Traffic::Control));
            let advice = if has_heartbeats { "add --no-heartbeats, or " } else { "" };
            // Suggest eight nodes, and half the time that there was room for.
            let last_node = (first_node + 7).min(*self.scene.nodes.end());
            let last_tick = first_tick + tick.saturating_sub(first_tick) / 2;
            let offer = format!("--nodes {first_node}..{last_node} --ticks {first_tick}..{last_tick}");
            refuse!(
                "this run is too large to draw: a diagram holds {MOST_MARKS} arrows and marks; {advice}choose a window, such as {offer}"
            );
        }
        Ok(sheet::draw(&self.scene, self.style.title.as_ref().unwrap_or(&title), uids, &self.style))
    }

    /// The whole of one trial.
    pub fn of_trial(cell: &Cell, seed: u64, found: Option<&Arrangement>) -> Result<Picture> {
        let mut diagram = Self::new(cell, &Window::default())?;
        let mut listen = |step: &Step| {
            diagram.add(step);
            if diagram.is_sure_to_be_refused() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let (trial, _, uids) =
            trace::run_showing(trace::Heartbeats::LeftOut, cell, seed, found, Some(&mut listen));
        diagram.picture(&trial, &uids)
    }
}

//! Draws a space-time diagram: a line for each node, and an arrow for each message.

use std::ops::RangeInclusive;

use itertools::Itertools;
use ringleader_sim_core::{NodeId, Tick, Traffic, Uid};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Point, picture, width, wrapped};
use super::frame::EDGE;
use super::legend::{Legend, Sample};
use super::palette::{Colour, FAINT, GRID, INK, MUTED, PAPER, colour};
use super::signs::{draw_shaft, draw_sign};
use crate::trial::trace::{Deed, Step};

const WIDTH: f64 = 960.0;

/// The steps to draw, and the window that they lie in.
pub struct Scene {
    pub n: u32,
    pub nodes: RangeInclusive<u32>,
    pub ticks: RangeInclusive<Tick>,
    /// On a whole ring node 0 is drawn again at the foot, so that no arrow has to cross the page.
    pub wraps: bool,
    pub steps: Vec<Step>,
}

pub fn draw(scene: &Scene, title: &str, uids: &[Uid]) -> String {
    let sheet = Sheet::new(scene, title, uids);
    let legend = sheet.legend();
    picture((WIDTH, sheet.bottom + 62.0 + legend.height + EDGE), |canvas| {
        sheet.draw_ground(canvas);
        let is_in_front = |step: &&Step| step.peer.is_some_and(|peer| peer.1 != Traffic::Control);
        scene.steps.iter().sorted_by_key(is_in_front).for_each(|step| sheet.draw_arrow(canvas, step));
        scene.steps.iter().for_each(|step| sheet.draw_mark(canvas, step));
        legend.draw(canvas, (sheet.left, sheet.bottom + 62.0));
    })
}

/// A diagram's layout.
struct Sheet<'a> {
    scene: &'a Scene,
    title: Vec<String>,
    /// For each line: its label and uid.
    lines: Vec<(String, Uid)>,
    /// The uids that have a colour, from the largest.
    coloured: Vec<Uid>,
    time: Axis,
    last_tick: Tick,
    left: f64,
    top: f64,
    bottom: f64,
    pitch: f64,
}

impl<'a> Sheet<'a> {
    fn new(scene: &'a Scene, title: &str, uids: &[Uid]) -> Self {
        let line = |node: u32| (format!("node {node}, uid {}", uids[node as usize]), uids[node as usize]);
        let lines = scene
            .nodes
            .clone()
            .map(line)
            .chain(scene.wraps.then(|| ("node 0 again".to_owned(), uids[0])))
            .collect_vec();
        let first_tick = *scene.ticks.start();
        let last_tick = scene
            .steps
            .iter()
            .map(|step| step.arrival.unwrap_or(step.tick + u64::from(step.deed == Deed::Lose)))
            .max()
            .unwrap_or(0)
            .clamp(first_tick, *scene.ticks.end());
        let left = EDGE + 30.0 + lines.iter().map(|line| width(&line.0, 13.0)).fold(0.0, f64::max);
        let (title, pitch) =
            (wrapped(title, 17.0, WIDTH - left - EDGE, 3), (400.0 / lines.len() as f64).clamp(18.0, 70.0));
        let top = EDGE + 23.0 * title.len() as f64 + 4.0;
        let coloured = scene
            .steps
            .iter()
            .filter_map(|step| step.carried)
            .chain(lines.iter().map(|line| line.1))
            .sorted()
            .rev()
            .dedup()
            .collect();
        let time = Axis::linear(first_tick as f64, (last_tick as f64).max(first_tick as f64 + 1.0), true);
        Self {
            scene,
            title,
            coloured,
            time,
            last_tick,
            left,
            top,
            bottom: top + pitch * lines.len() as f64,
            pitch,
            lines,
        }
    }

    fn colour_of(&self, uid: Option<Uid>) -> Colour {
        uid.and_then(|uid| self.coloured.iter().position(|&known| known == uid)).map_or(MUTED, colour)
    }

    fn place(&self, tick: f64, line: f64) -> Point {
        (self.left + self.time.place(tick) * (WIDTH - EDGE - self.left), self.top + (line + 0.5) * self.pitch)
    }

    /// A node outside the window lies just beyond the first line or the last.
    fn line_of(&self, node: NodeId) -> f64 {
        (f64::from(node.get()) - f64::from(*self.scene.nodes.start()))
            .clamp(-0.45, self.lines.len() as f64 - 0.55)
    }

    /// The lines of the two ends of a link.
    fn lines_of(&self, from: NodeId, to: NodeId) -> (f64, f64) {
        let (n, foot) = (self.scene.n, f64::from(self.scene.n));
        match (from.get(), to.get()) {
            (last, 0) if self.scene.wraps && last == n - 1 => (self.line_of(from), foot),
            (0, last) if self.scene.wraps && last == n - 1 && n > 2 => (foot, self.line_of(to)),
            _ => (self.line_of(from), self.line_of(to)),
        }
    }

    fn draw_ground(&self, canvas: &Canvas<'_>) {
        for (i, line) in self.title.iter().enumerate() {
            canvas.text(line, (self.left, EDGE + 23.0 * (i as f64 + 0.5)), 17.0, Anchor::Left, INK);
        }
        for (tick, label) in &self.time.ticks {
            let x = self.place(*tick, 0.0).0;
            canvas.line([(x, self.top), (x, self.bottom)], GRID, 0.75);
            canvas.text(label, (x, self.bottom + 14.0), 13.0, Anchor::Centre, INK);
        }
        canvas.text(
            "time (ticks)",
            ((self.left + WIDTH - EDGE) / 2.0, self.bottom + 38.0),
            14.5,
            Anchor::Centre,
            INK,
        );
        for (i, (label, uid)) in self.lines.iter().enumerate() {
            let (y, is_repeat) = (self.place(0.0, i as f64).1, self.scene.wraps && i + 1 == self.lines.len());
            canvas.line([(self.left, y), (WIDTH - EDGE, y)], FAINT, 1.0);
            canvas.text(
                label,
                (self.left - 26.0, y),
                13.0,
                Anchor::Right,
                if is_repeat { MUTED } else { INK },
            );
            canvas.rectangle(
                (self.left - 19.0, y - 5.0),
                (self.left - 9.0, y + 5.0),
                self.colour_of(Some(*uid)),
                1.0,
            );
        }
    }

    fn draw_arrow(&self, canvas: &Canvas<'_>, step: &Step) {
        let Some((to, traffic)) = step.peer.filter(|_| matches!(step.deed, Deed::Send | Deed::Lose)) else {
            return;
        };
        let (from, to) = self.lines_of(step.node, to);
        // A lost message has no arrival, so it gets halfway in half a tick.
        let (sent, due) = (step.tick as f64, step.arrival.map_or(step.tick as f64 + 1.0, |at| at as f64));
        let at = |tick: f64| self.place(tick, from + (to - from) * (tick - sent) / (due - sent).max(1.0));
        let end = if step.arrival.is_some() { due.min(self.last_tick as f64) } else { sent + 0.5 };
        let ink = if traffic == Traffic::Control { FAINT } else { self.colour_of(step.carried) };
        draw_shaft(canvas, at(sent.max(*self.scene.ticks.start() as f64)), at(end), traffic, ink, end == due);
        if step.arrival.is_none() {
            draw_sign(canvas, Deed::Lose, at(end), ink);
        }
    }

    fn draw_mark(&self, canvas: &Canvas<'_>, step: &Step) {
        if !matches!(step.deed, Deed::Send | Deed::Lose) {
            let line =
                step.peer.map_or(self.line_of(step.node), |(from, _)| self.lines_of(from, step.node).1);
            let (x, y) = self.place(step.tick as f64, line);
            if step.deed == Deed::Crash {
                canvas.line([(x, y), (WIDTH - EDGE, y)], PAPER, 2.0);
                canvas.dashed((x, y), (WIDTH - EDGE, y), FAINT, 0.75);
            }
            draw_sign(
                canvas,
                step.deed,
                (x, y),
                if step.deed == Deed::Swallow { self.colour_of(step.carried) } else { INK },
            );
        }
    }

    fn legend(&self) -> Legend {
        let steps = &self.scene.steps;
        let arrows = [
            (Traffic::Work, "message, in its uid's colour", MUTED),
            (Traffic::Announcement, "announcement", MUTED),
            (Traffic::Control, "control message", FAINT),
        ];
        let arrows = arrows
            .into_iter()
            .filter(|arrow| steps.iter().any(|step| step.peer.is_some_and(|peer| peer.1 == arrow.0)));
        let arrows = arrows.map(|(traffic, name, ink)| {
            (
                name.to_owned(),
                Box::new(move |canvas: &Canvas<'_>, (x, y): Point| {
                    draw_shaft(canvas, (x - 13.0, y), (x + 13.0, y), traffic, ink, true)
                }) as Sample,
            )
        });
        let signs = [
            (Deed::Start, "start"),
            (Deed::Swallow, "swallowed"),
            (Deed::Lose, "lost"),
            (Deed::Suspect, "new epoch"),
            (Deed::Decide, "decides"),
            (Deed::Lead, "leads"),
            (Deed::Crash, "crash"),
        ];
        let signs = signs.into_iter().filter(|sign| {
            steps.iter().any(|step| step.deed == sign.0 || (step.deed, sign.0) == (Deed::Discard, Deed::Lose))
        });
        let signs = signs.map(|(deed, name)| {
            (
                name.to_owned(),
                Box::new(move |canvas: &Canvas<'_>, at| draw_sign(canvas, deed, at, INK)) as Sample,
            )
        });
        let mut legend = Legend::default();
        legend.add_group(arrows.collect(), WIDTH - EDGE - self.left);
        legend.add_group(signs.collect(), WIDTH - EDGE - self.left);
        legend
    }
}

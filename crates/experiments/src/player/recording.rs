//! What the page is given. `page/recording.js` describes each field.

use ringleader_sim_core::Tick;
use serde::Serialize;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub title: String,
    pub unit: &'static str,
    pub opening: String,
    pub closing: String,
    pub first_tick: Tick,
    pub first_count: u64,
    pub is_ring: bool,
    pub nodes: Vec<Station>,
    pub links: Vec<[usize; 2]>,
    pub events: Vec<Happening>,
    pub messages: Vec<Message>,
    pub blocked: Vec<Blocked>,
    pub formulas: Vec<Formula>,
}

#[derive(Serialize)]
pub struct Station {
    pub index: u32,
    pub uid: u32,
    pub name: String,
    pub x: f64,
    pub y: f64,
    pub views: Vec<View>,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct View {
    pub step: usize,
    pub role: Role,
    pub note: String,
    pub state: String,
    pub timers: Vec<Timer>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Idle,
    Active,
    Candidate,
    Follower,
    Leader,
    Down,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Timer {
    pub name: String,
    pub set: Tick,
    pub due: Tick,
}

#[derive(Serialize)]
pub struct Happening {
    pub tick: Tick,
    pub node: Option<usize>,
    pub words: String,
    pub sign: &'static str,
    pub count: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub from: usize,
    pub to: usize,
    pub sent: usize,
    pub gone: usize,
    pub sent_tick: Tick,
    pub due_tick: Option<Tick>,
    pub label: String,
    pub traffic: &'static str,
    pub uid: Option<u32>,
}

#[derive(Serialize)]
pub struct Blocked {
    pub step: usize,
    pub links: Vec<[usize; 2]>,
}

#[derive(Serialize)]
pub struct Formula {
    pub words: String,
    pub value: f64,
}

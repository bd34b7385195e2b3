use proptest::prelude::*;
use ringleader_sim_core::internal::Spelled;
use ringleader_sim_core::*;

/// Sends 0..count at its start, and logs what it meets.
#[derive(Default)]
struct Logger {
    count: u32,
    timer: Option<Tick>,
    log: Vec<(Tick, &'static str, u32)>,
}

impl Process for Logger {
    type Message = u32;
    type Timer = u32;
    type Decision = ();

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        self.log.push((ctx.now(), "start", 0));
        self.timer.into_iter().for_each(|ticks| ctx.set_timer(ticks, 7));
        (0..self.count).for_each(|i| ctx.send(Port::NEXT, i));
    }

    fn receive(&mut self, _: Port, message: u32, ctx: &mut impl Context<Self>) {
        self.log.push((ctx.now(), "message", message));
    }

    fn timer(&mut self, timer: u32, ctx: &mut impl Context<Self>) {
        self.log.push((ctx.now(), "timer", timer));
    }
}

fn burst(count: u32, change: impl FnOnce(Scenario<'_>) -> Scenario<'_>) -> Report<Logger, ()> {
    let ring = Topology::Ring.build(2, 0).unwrap();
    simulate(change(Scenario::new(&ring)), None, |_| Logger { count, ..Logger::default() })
}

fn arrivals(report: &Report<Logger, ()>) -> Vec<(Tick, u32)> {
    report.processes()[1].log[1..].iter().map(|&(tick, _, message)| (tick, message)).collect()
}

#[test]
fn within_a_tick_starts_come_first_and_the_rest_in_order_of_scheduling() {
    let ring = Topology::Ring.build(1, 0).unwrap();
    let starts = [(5, NodeId::new(0)), (2, NodeId::new(0))];
    let scenario = Scenario::new(&ring).starts(&starts).delay(Delay::Constant(3));
    let report = simulate(scenario, None, |_| Logger { count: 1, timer: Some(3), log: Vec::new() });
    assert_eq!(
        report.processes()[0].log[..4],
        [(2, "start", 0), (5, "start", 0), (5, "timer", 7), (5, "message", 0)]
    );
}

#[test]
fn a_fifo_link_holds_back_what_an_unordered_one_lets_overtake() {
    let run = |order| arrivals(&burst(200, |s| s.delay(Delay::Pareto(10.0, 0.5)).order(order)));
    let mut unordered = run(Order::Any);
    assert!(!unordered.is_sorted_by_key(|arrival| arrival.1));
    unordered.sort_by_key(|arrival| arrival.1);
    let held_back = unordered.iter().scan(0, |last, &(tick, message)| {
        *last = tick.max(*last);
        Some((*last, message))
    });
    assert_eq!(run(Order::Fifo), Vec::from_iter(held_back));
}

#[test]
fn a_delay_per_link_is_drawn_once() {
    let report = burst(50, |s| s.delay(Delay::Uniform(1, 1_000_000)).delay_per(DelayPer::Link));
    let ticks = arrivals(&report);
    assert!(ticks.iter().all(|arrival| arrival.0 == ticks[0].0));
    assert_ne!(report.processes()[0].log[1].0, ticks[0].0);
}

#[test]
fn lost_messages_count_as_sent() {
    let report = burst(10_000, |s| s.loss(0.25));
    assert_eq!(report.totals().messages(), 20_000);
    assert!(arrivals(&report).len().abs_diff(7500) < 200);
}

#[test]
fn budgets_and_the_end_of_time_stop_a_run() {
    assert_eq!(burst(4, |s| s.event_limit(10)).totals().abort(), None);
    assert_eq!(burst(4, |s| s.event_limit(9)).totals().abort(), Some(&Abort::EventLimit));
    assert_eq!(burst(u32::MAX, |s| s.event_limit(u64::MAX)).totals().abort(), Some(&Abort::EventLimit));
    assert_eq!(arrivals(&burst(1, |s| s.delay(Delay::Constant(u64::MAX - 1)))), [(u64::MAX - 1, 0)]);
    assert_eq!(
        burst(1, |s| s.delay(Delay::Lognormal(99.0, 1.0))).totals().abort(),
        Some(&Abort::TimeOverflow)
    );
}

#[test]
fn a_missing_port_or_grant_stops_a_run() {
    let alone = Topology::Path.build(1, 0).unwrap();
    let report = simulate(Scenario::new(&alone), None, |_| Logger { count: 1, ..Logger::default() });
    assert_eq!(report.totals().abort(), Some(&Abort::BadPort));
    let report = simulate(Scenario::new(&alone), None, |node| Logger {
        count: node.network_size(),
        ..Logger::default()
    });
    assert!(
        matches!(report.totals().abort(), Some(Abort::Panicked(message)) if message.contains("not granted"))
    );
}

struct Counter(u64);

impl Observer<()> for Counter {
    fn observe(&mut self, event: &Event<'_, ()>) {
        self.0 += u64::from(matches!(event.happening, Happening::Receive { .. }));
    }
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn an_observer_sees_every_delivery_and_changes_nothing(
        delay in prop::sample::select(&["constant(3)", "uniform(1,9)", "pareto(5,0.4)"][..]),
        seed: u64,
    ) {
        let ring = Topology::Ring.build(9, 0).unwrap();
        let scenario = Scenario::new(&ring).delay(Delay::parse(delay).unwrap()).seed(seed);
        let make = |_: &Node<'_>| Logger { count: 20, timer: Some(4), log: Vec::new() };
        let mut counter = Counter(0);
        let (watched, unwatched) = (simulate(scenario.clone(), Some(&mut counter), make), simulate(scenario, None, make));
        prop_assert_eq!(watched.totals(), unwatched.totals());
        prop_assert_eq!(counter.0, 180);
    }
}

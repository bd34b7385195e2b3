//! A protocol that is no election: a broadcast by flooding, on the simulator alone.
//!
//! Run it with `cargo run -p ringleader-sim-core --example broadcast`.

use ringleader_sim_core::{Context, Delay, Invalid, NodeId, Port, Process, Scenario, Topology, simulate};

/// Passes the news to every neighbour but the one that first brought it.
#[derive(Default)]
struct Flood {
    informed: bool,
}

impl Flood {
    fn inform(&mut self, hops: u32, source: Option<Port>, ctx: &mut impl Context<Self>) {
        if !std::mem::replace(&mut self.informed, true) {
            ctx.decide(hops);
            ctx.ports().filter(|&port| Some(port) != source).for_each(|port| ctx.send(port, hops + 1));
        }
    }
}

impl Process for Flood {
    /// The hops that the news has made.
    type Message = u32;
    type Timer = ();
    /// The hops that it took to arrive first.
    type Decision = u32;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        self.inform(0, None, ctx);
    }

    fn receive(&mut self, port: Port, hops: u32, ctx: &mut impl Context<Self>) {
        self.inform(hops, Some(port), ctx);
    }
}

fn main() -> Result<(), Invalid> {
    let torus = Topology::Torus.build(256, 0)?;
    let source = [(0, NodeId::new(0))];
    let scenario = Scenario::new(&torus).starts(&source).delay(Delay::Exponential(10.0)).seed(7);
    let report = simulate(scenario, None, |_| Flood::default());

    let (messages, informed) = (report.totals().messages(), report.decisions().iter().flatten().count());
    println!(
        "{informed} nodes informed by {messages} messages in {} ticks",
        report.totals().time().unwrap_or(0)
    );
    // Every link carries the news, but for one that leads back from each node other than the source.
    assert_eq!((informed, messages), (256, 1024 - 255));
    Ok(())
}

#[test]
fn the_broadcast_informs_every_node() -> Result<(), Invalid> {
    main()
}

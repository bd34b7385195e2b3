//! Prints the tables of `docs/performance.md`: with no argument the comparison with peers, and with
//! `scaling` how Ringleader's own cost changes with threads, delays and size. With `guard`, it fails if a
//! workload has grown slower. With `explore`, it compares `ringleader explore` with model checkers.

mod explore;
mod guard;
mod ns3;
mod product;
mod simcore_model;
mod workload;

use ns3::Ns3;
use product::Product;
use workload::{FLOOD, LARGE, Result, SMALL, Timing, WORST, Workload};

/// The machine's speed drifts, so rivals take turns, and each is credited with its best.
const TURNS: usize = 9;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    if let [command, case] = &arguments[..]
        && command == "stateright"
    {
        return explore::stateright(case);
    }
    let scratch = tempfile::tempdir()?;
    let product = Product::build(scratch.path())?;
    match arguments.first().map(String::as_str) {
        None => compare(&product, Ns3::build(scratch.path())),
        Some("scaling") => scaling(&product),
        Some("guard") => guard::check(&product),
        Some("explore") => explore::compare(&product, scratch.path()),
        Some(_) => Err("give no argument, `scaling`, `guard` or `explore`".into()),
    }
}

fn compare(product: &Product, ns3: Option<Ns3>) -> Result<()> {
    if ns3.is_none() {
        println!("ns-3 is left out: it needs g++ and Debian's libns3-dev.\n");
    }
    println!("Nanoseconds a message, on one thread:\n");
    println!(
        "| Workload | Messages | Ringleader | simcore | ns-3 | Lead on the faster peer |\n|:--|--:|--:|--:|--:|--:|"
    );
    for workload in [WORST, LARGE, FLOOD, SMALL] {
        let mut best = [f64::INFINITY; 3];
        let (first, _) = product.run(&workload, 1)?;
        let uids = product.uids(&workload)?;
        for _ in 0..TURNS {
            let simcore = simcore_model::run(&workload, &uids)?.check_against(&first, "simcore")?;
            let ns3 = ns3.as_ref().map(|ns3| ns3.run(&workload, &uids, &first)).transpose()?;
            for (best, timing) in
                best.iter_mut().zip([Some(product.run(&workload, 1)?.0), Some(simcore), ns3])
            {
                *best = timing.map_or(*best, |timing| best.min(timing.nanoseconds()));
            }
        }
        let [ours, simcore, ns3] = best;
        let shown = if ns3.is_finite() { format!("{ns3:.0}") } else { "–".into() };
        println!(
            "| {} | {} | {ours:.1} | {simcore:.0} | {shown} | {:.1}× |",
            workload.name,
            first.messages,
            simcore.min(ns3) / ours
        );
    }
    Ok(())
}

/// The best of each, taking turns.
fn best_of<const N: usize>(product: &Product, runs: [(Workload, u32); N]) -> Result<[Timing; N]> {
    let mut best = [Timing { seconds: f64::INFINITY, ..Timing::default() }; N];
    for _ in 0..TURNS {
        for (best, (workload, threads)) in best.iter_mut().zip(&runs) {
            *best = best.faster(product.run(workload, *threads)?.0);
        }
    }
    Ok(best)
}

fn scaling(product: &Product) -> Result<()> {
    println!("| Workload | Two threads against one |\n|:--|--:|");
    let uneven = Workload {
        name: "n = 8 to 262,144, 7 trials each",
        n: "{ from = 8, to = 262144, times = 2 }",
        trials: 7,
        ..LARGE
    };
    for workload in [SMALL, uneven] {
        let [one, two] = best_of(product, [(workload, 1), (workload, 2)])?;
        println!("| {} | {:.2}× |", workload.name, one.seconds / two.seconds);
    }

    let delays =
        ["uniform(1,1000)", "uniform(1,1000000)", "exponential(500)", "lognormal(5,2)", "pareto(100,1.1)"];
    println!(
        "\n| Nanoseconds a message | `{}` |\n|:--|{}",
        delays.join("` | `"),
        "--:|".repeat(delays.len())
    );
    for workload in [LARGE, FLOOD, SMALL] {
        let costs = best_of(product, delays.map(|delay| (Workload { delay, ..workload }, 1)))?
            .map(|timing| timing.nanoseconds());
        println!(
            "| {} | {} |",
            workload.name,
            costs.map(|cost| format!("{cost:.1} ({:.1}×)", cost / costs[0])).join(" | ")
        );
    }

    let [flood, steady] =
        best_of(product, [(FLOOD, 1), (Workload { n: "65536", delay: "constant(1)", ..FLOOD }, 1)])?
            .map(|timing| timing.nanoseconds());
    println!(
        "\nFloodMax at `constant(1)` on a 256 × 256 torus: {steady:.1} ns a message, {:.1}× cheaper than flood.",
        flood / steady
    );

    println!("\n| n | Trials | Nanoseconds a message | Peak memory, MB |\n|--:|--:|--:|--:|");
    let sizes = [
        ("10000", 100),
        ("100000", 10),
        ("1000000", 1),
        ("10000000", 1),
        ("8", 100_000),
        ("8", 1_000_000),
        ("8", 10_000_000),
    ];
    for (n, trials) in sizes {
        let (timing, bytes) = product.run(&Workload { n, trials, ..LARGE }, 1)?;
        println!("| {n} | {trials} | {:.1} | {:.0} |", timing.nanoseconds(), bytes as f64 / 1e6);
    }
    Ok(())
}

//! The verdicts on made-up measurements, whose true law is known.

use ringleader_sim_core::internal::{Purpose, Stream};

use super::series::Point;
use super::verdict::judge;
use crate::analysis::check::{Check, Verdict};
use crate::base::expression::Expression;

const SEEDS: u64 = 40;

fn doubling(from: u32, to: u32) -> Vec<f64> {
    (from.ilog2()..=to.ilog2()).map(|power| f64::from(1 << power)).collect()
}

fn over_n(sizes: Vec<f64>) -> Vec<[f64; 2]> {
    sizes.into_iter().map(|n| [n, n]).collect()
}

fn over_k(ns: &[f64], most: u32) -> Vec<[f64; 2]> {
    ns.iter()
        .flat_map(|&n| doubling(1, most).into_iter().filter(move |&k| k <= n).map(move |k| [n, k]))
        .collect()
}

/// How many seeds pass, are inconclusive, and fail. `error` is the standard error of each mean.
fn verdicts(truth: &str, claim: &str, sizes: &[[f64; 2]], error: f64) -> [u64; 3] {
    let (truth, claim) = (Expression::parse(truth).unwrap(), Expression::parse(claim).unwrap());
    let mut counts = [0; 3];
    for seed in 0..SEEDS {
        let mut stream = Stream::new(seed, Purpose::Coins);
        let point = |&sizes: &[f64; 2]| {
            let at = |law: &Expression| law.evaluate(|name| Some(sizes[usize::from(name == "k")])).unwrap();
            let measured = at(&truth) * (1.0 + error * stream.normal());
            Point { sizes, links: None, diameter: None, measured, error, unseen_error: 0.0, law: at(&claim) }
        };
        let points: Vec<Point> = sizes.iter().map(point).filter(|point| point.law > 0.0).collect();
        counts[judge(&points, &claim, 5e-5, Check::default()).verdict as usize] += 1;
    }
    counts
}

/// The truth, the sizes, the error, the laws that must pass, and those that must fail.
type Sweep = (&'static str, Vec<[f64; 2]>, f64, &'static [&'static str], &'static [&'static str]);

#[test]
fn over_a_good_range_true_laws_pass_and_false_ones_fail() {
    let squares = || over_n([4, 6, 8, 12, 16, 24, 32, 48, 64].map(|side| f64::from(side * side)).into());
    let sweeps: [Sweep; 12] = [
        ("n*(n+1)/2", over_n(doubling(8, 1024)), 0.0, &["n^2"], &["n*log(n)", "n", "n^3", "n^2*log(n)"]),
        ("2*n-1", over_n(doubling(16, 1024)), 0.0, &["n"], &["n*log(n)", "n^2", "log(n)"]),
        (
            "n*harmonic(n)",
            over_n(doubling(8, 8192)),
            0.006,
            &["n*log(n)", "n*log(k)"],
            &["n", "n^2", "n*k", "n*sqrt(k)"],
        ),
        ("n*harmonic(n)", over_n(doubling(8, 1024)), 0.007, &["n*log(n)"], &["n", "n^2", "n*sqrt(n)"]),
        ("n*harmonic(n)", over_n(doubling(16, 4096)), 0.012, &["n*log(n)"], &["n", "n*sqrt(n)"]),
        ("n*harmonic(n)+n", over_n(doubling(16, 4096)), 0.006, &["n*log(n)"], &["n", "n^2"]),
        (
            "n*harmonic(k)",
            over_k(&[1024.0, 4096.0], 1024),
            0.009,
            &["n*log(k)"],
            &["n", "n*k", "n*sqrt(k)", "n*log(n)"],
        ),
        ("n*harmonic(k)", over_k(&[1024.0], 1024), 0.009, &["n*log(k)"], &["n", "n*k", "n*sqrt(k)"]),
        (
            "n*harmonic(k)",
            over_k(&[256.0, 4096.0, 65536.0], 65536),
            0.018,
            &["n*log(k)"],
            &["n", "n*k", "n*sqrt(k)", "log(k)"],
        ),
        ("4*n^1.5", squares(), 0.0, &["n^1.5"], &["n*log(n)", "n^2"]),
        ("4*n^1.5", over_n(vec![16.0, 64.0, 256.0, 1024.0]), 0.0, &["n^1.5"], &["n*log(n)"]),
        ("8*(sqrt(n)-1)*(n-sqrt(n))", squares(), 0.0, &["n^1.5"], &["n*log(n)", "n^2"]),
    ];
    let mut wrong = Vec::new();
    for (truth, sizes, error, true_laws, false_laws) in sweeps {
        for (law, due) in true_laws
            .iter()
            .map(|law| (law, Verdict::Pass))
            .chain(false_laws.iter().map(|law| (law, Verdict::Fail)))
        {
            let counts = verdicts(truth, law, &sizes, error);
            let opposite = counts[2 - due as usize];
            wrong.extend(
                (counts[due as usize] < SEEDS - 2 || opposite > 0)
                    .then(|| format!("{law} on {truth} at {} cells: {counts:?}", sizes.len())),
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_true_law_never_fails() {
    let truths = [
        ("n*harmonic(n)", "n*log(n)"),
        ("n*log(n)+8*n", "n*log(n)"),
        ("n*log(n)-n+1", "n*log(n)"),
        ("n^2+30*n", "n^2"),
        ("n^2+3*n*log(n)", "n^2"),
        ("n+3*sqrt(n)", "n"),
        ("n+20", "n"),
        ("2*(n-1)^2", "n^2"),
        ("2*n*floor(log2(n))+2*n", "n*log(n)"),
        ("n*(2*ceil(log(n)/log(3))+1)", "n*log(n)"),
        ("2^ceil(log2(n))+6*n", "n"),
        ("n*harmonic(n)^2", "n*log(n)^2"),
    ];
    let ranges = [
        doubling(2, 8),
        doubling(2, 32),
        doubling(4, 64),
        doubling(8, 1024),
        doubling(64, 65536),
        vec![10.0, 100.0, 1000.0],
        vec![5.0, 20.0, 50.0, 100.0, 300.0, 1000.0],
    ];
    let mut wrong = Vec::new();
    for ((truth, law), range) in
        truths.iter().flat_map(|truth| ranges.iter().map(move |range| (truth, range)))
    {
        for error in [0.0, 0.005, 0.05] {
            let counts = verdicts(truth, law, &over_n(range.clone()), error);
            wrong.extend(
                (counts[2] > 0).then(|| format!("{truth} over {range:?} with error {error}: {counts:?}")),
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_short_range_decides_nothing() {
    for law in ["n*k", "n/k", "n*log(k)"] {
        assert_eq!(verdicts("n*harmonic(k)", law, &over_k(&doubling(16, 1024), 4), 0.01)[0], 0);
    }
    for law in ["n*log(k)", "n*sqrt(k)"] {
        assert_eq!(verdicts("n*harmonic(k)", law, &over_k(&[1024.0], 16), 0.0), [0, SEEDS, 0]);
        assert_eq!(verdicts("n*harmonic(k)", law, &[[64.0, 64.0]], 0.0), [0, SEEDS, 0]);
    }
    assert_eq!(verdicts("n*harmonic(k)", "n*k^0.25", &over_k(&[1024.0], 64), 0.009)[0], 0);
    assert_eq!(verdicts("n*harmonic(k)", "n*log(k)", &over_k(&[1024.0], 64), 0.009)[2], 0);
}

//! The verdicts on made-up measurements, whose true law is known.

use ringleader_sim_core::internal::{Purpose, Stream};

use super::advice::Advice;
use super::sentence::fill_in;
use super::series::Point;
use super::verdict::{Judgement, judge, withhold_conflicting_passes};
use crate::analysis::check::{Check, Verdict};
use crate::base::expression::Expression;
use crate::base::format::Format;
use crate::config::Statement;

const SEEDS: u64 = 40;
const LEVEL: f64 = 5e-5;

#[derive(Clone, Copy, Debug)]
struct Size {
    n: f64,
    k: f64,
}

fn doubling(from: u32, to: u32) -> Vec<f64> {
    (from.ilog2()..=to.ilog2()).map(|power| f64::from(1 << power)).collect()
}

/// Every node starts.
fn over_n(ns: &[f64]) -> Vec<Size> {
    ns.iter().map(|&n| Size { n, k: n }).collect()
}

/// At each n, k doubles from 1.
fn over_k(ns: &[f64], greatest_k: u32) -> Vec<Size> {
    let mut sizes = Vec::new();
    for &n in ns {
        sizes.extend(doubling(1, greatest_k).into_iter().filter(|&k| k <= n).map(|k| Size { n, k }));
    }
    sizes
}

/// Means that follow `truth`, each with the standard error `error`.
struct MadeUp {
    truth: &'static str,
    sizes: Vec<Size>,
    error: f64,
}

fn made_up(truth: &'static str, sizes: Vec<Size>, error: f64) -> MadeUp {
    MadeUp { truth, sizes, error }
}

#[derive(Debug, Default)]
struct Tally {
    pass: u64,
    inconclusive: u64,
    fail: u64,
}

impl MadeUp {
    fn judge(&self, claim: &str, seed: u64) -> Judgement {
        let truth = Expression::parse(self.truth).unwrap();
        let claim = Statement::parse(claim, Format::CURRENT).unwrap();
        let mut stream = Stream::new(seed, Purpose::Coins);
        let mut points = Vec::new();
        for &Size { n, k } in &self.sizes {
            let value =
                |law: &Expression| law.evaluate(|name| Some(if name == "k" { k } else { n })).unwrap();
            points.push(Point {
                n,
                k,
                links: None,
                diameter: None,
                mean: value(&truth) * (1.0 + self.error * stream.normal()),
                relative_error: self.error,
                is_lone_trial: false,
                claimed: value(&claim.law),
            });
        }
        points.retain(|point| point.claimed > 0.0);
        judge(&points, &claim, LEVEL)
    }

    /// The verdicts under all the seeds.
    fn tally(&self, claim: &str) -> Tally {
        let mut tally = Tally::default();
        // Exact counts are the same under every seed.
        let seeds = if self.error > 0.0 { SEEDS } else { 1 };
        for seed in 0..seeds {
            let count = match check(&self.judge(claim, seed)).verdict {
                Verdict::Pass => &mut tally.pass,
                Verdict::Inconclusive => &mut tally.inconclusive,
                Verdict::Fail => &mut tally.fail,
            };
            *count += SEEDS / seeds;
        }
        tally
    }

    #[track_caller]
    fn assert_decides(&self, true_laws: &[&str], false_laws: &[&str]) {
        for law in true_laws {
            let tally = self.tally(law);
            assert!(tally.pass >= SEEDS - 2 && tally.fail == 0, "{law} on {}: {tally:?}", self.truth);
        }
        for law in false_laws {
            let tally = self.tally(law);
            assert!(tally.fail >= SEEDS - 2 && tally.pass == 0, "{law} on {}: {tally:?}", self.truth);
        }
    }

    #[track_caller]
    fn advice(&self, claim: &str) -> Advice {
        let judgement = self.judge(claim, 0);
        let (Judgement::Inconclusive(_, advice) | Judgement::OpenConstant(_, advice)) = judgement else {
            panic!("{}", check(&judgement).evidence)
        };
        advice
    }

    /// The verdicts of claims that are made together.
    fn verdicts(&self, claims: &[&str]) -> Vec<Verdict> {
        let mut judgements: Vec<Judgement> = claims.iter().map(|claim| self.judge(claim, 0)).collect();
        withhold_conflicting_passes(&mut judgements);
        judgements.iter().map(|judgement| check(judgement).verdict).collect()
    }
}

fn check(judgement: &Judgement) -> Check {
    let mut check = Check::default();
    fill_in(&mut check, judgement);
    check
}

#[test]
fn exact_counts_decide_laws_in_n() {
    let squares = [4, 6, 8, 12, 16, 24, 32, 48, 64].map(|side| f64::from(side * side));
    made_up("n*(n+1)/2", over_n(&doubling(8, 1024)), 0.0)
        .assert_decides(&["n^2"], &["n*log(n)", "n", "n^3", "n^2*log(n)"]);
    made_up("2*n-1", over_n(&doubling(16, 1024)), 0.0).assert_decides(&["n"], &["n*log(n)", "n^2", "log(n)"]);
    made_up("4*n^1.5", over_n(&squares), 0.0).assert_decides(&["n^1.5"], &["n*log(n)", "n^2"]);
    made_up("4*n^1.5", over_n(&[16.0, 64.0, 256.0, 1024.0]), 0.0).assert_decides(&["n^1.5"], &["n*log(n)"]);
    made_up("8*(sqrt(n)-1)*(n-sqrt(n))", over_n(&squares), 0.0)
        .assert_decides(&["n^1.5"], &["n*log(n)", "n^2"]);
}

#[test]
fn noisy_means_decide_laws_in_n() {
    made_up("n*harmonic(n)", over_n(&doubling(8, 8192)), 0.006)
        .assert_decides(&["n*log(n)", "n*log(k)"], &["n", "n^2", "n*k", "n*sqrt(k)"]);
    made_up("n*harmonic(n)", over_n(&doubling(8, 1024)), 0.007)
        .assert_decides(&["n*log(n)"], &["n", "n^2", "n*sqrt(n)"]);
    made_up("n*harmonic(n)", over_n(&doubling(16, 4096)), 0.012)
        .assert_decides(&["n*log(n)"], &["n", "n*sqrt(n)"]);
    made_up("n*harmonic(n)+n", over_n(&doubling(16, 4096)), 0.006)
        .assert_decides(&["n*log(n)"], &["n", "n^2"]);
}

#[test]
fn noisy_means_decide_laws_in_k() {
    made_up("n*harmonic(k)", over_k(&[1024.0, 4096.0], 1024), 0.009)
        .assert_decides(&["n*log(k)"], &["n", "n*k", "n*sqrt(k)", "n*log(n)"]);
    made_up("n*harmonic(k)", over_k(&[1024.0], 1024), 0.009)
        .assert_decides(&["n*log(k)"], &["n", "n*k", "n*sqrt(k)"]);
    made_up("n*harmonic(k)", over_k(&[256.0, 4096.0, 65536.0], 65536), 0.018)
        .assert_decides(&["n*log(k)"], &["n", "n*k", "n*sqrt(k)", "log(k)"]);
}

#[test]
fn a_law_that_is_not_familiar_is_decided_too() {
    let sizes = || over_n(&doubling(16, 8192));
    made_up("3*n^1.25", sizes(), 0.0).assert_decides(&["n^1.25"], &["n*log(n)", "n*log(n)^2", "n^1.5"]);
    made_up("n^5+n^4", sizes(), 0.0).assert_decides(&["n^5"], &["n^3", "n^4", "n^5*log(n)", "2^n"]);
    made_up("n^(4/3)", sizes(), 0.0).assert_decides(&["n^(4/3)"], &["n*log(n)", "n^1.5"]);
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
    for (truth, law) in truths {
        for range in &ranges {
            for error in [0.0, 0.005, 0.05] {
                let tally = made_up(truth, over_n(range), error).tally(law);
                assert_eq!(tally.fail, 0, "{truth} over {range:?} with error {error}: {tally:?}");
            }
        }
    }
}

#[test]
fn a_short_range_decides_nothing() {
    let harmonic = |sizes, error| made_up("n*harmonic(k)", sizes, error);
    for law in ["n*k", "n/k", "n*log(k)"] {
        assert_eq!(harmonic(over_k(&doubling(16, 1024), 4), 0.01).tally(law).pass, 0);
    }
    for law in ["n*log(k)", "n*sqrt(k)"] {
        assert_eq!(harmonic(over_k(&[1024.0], 16), 0.0).tally(law).inconclusive, SEEDS);
        assert_eq!(harmonic(over_n(&[64.0]), 0.0).tally(law).inconclusive, SEEDS);
    }
    assert_eq!(harmonic(over_k(&[1024.0], 64), 0.009).tally("n*k^0.25").pass, 0);
    assert_eq!(harmonic(over_k(&[1024.0], 64), 0.009).tally("n*log(k)").fail, 0);
}

#[test]
fn laws_of_different_orders_never_both_pass() {
    let laws = ["n^1.1", "n^1.14", "n^1.15", "n^1.16", "n^1.2", "n*log(n)", "n*sqrt(log(n))"];
    for truth in ["n^1.15", "n*harmonic(n)", "n*harmonic(n)+n"] {
        for error in [0.0, 0.002, 0.02] {
            let verdicts = made_up(truth, over_n(&doubling(8, 8192)), error).verdicts(&laws);
            let passes = verdicts.iter().filter(|&&verdict| verdict == Verdict::Pass).count();
            assert!(passes <= 1, "{truth} with error {error}: {verdicts:?}");
        }
    }
}

#[test]
fn spellings_of_one_order_all_pass() {
    let laws = ["n*log(n)", "3*n*log2(n)", "n*harmonic(n)", "n*log(n)+n", "k*log(k)"];
    let verdicts = made_up("n*harmonic(n)", over_n(&doubling(8, 1024)), 0.005).verdicts(&laws);
    assert_eq!(verdicts, [Verdict::Pass; 5]);
}

#[test]
fn the_interval_covers_the_true_constant() {
    let cases = [
        ("n*(n+1)/2", "n^2", 0.5),
        ("2*n-1", "n", 2.0),
        ("n*harmonic(n)", "n*log(n)", 1.0),
        ("n*harmonic(n)+n", "n*log(n)", 1.0),
        ("8*(sqrt(n)-1)*(n-sqrt(n))", "n^1.5", 8.0),
    ];
    for (truth, law, constant) in cases {
        for error in [0.0, 0.005, 0.03] {
            let series = made_up(truth, over_n(&doubling(16, 4096)), error);
            let covers = |&seed: &u64| {
                let (low, high) = check(&series.judge(law, seed)).interval.unwrap();
                (low..=high).contains(&constant)
            };
            // An honest 95% interval covers fewer than 88 of 100 about once in 700 tries.
            let covered = (0..100).filter(covers).count();
            assert!(covered >= 88, "{truth} with error {error}: {covered} of 100");
        }
    }
}

#[test]
fn a_failure_says_where_and_which_way() {
    let series = made_up("n*harmonic(n)", over_n(&doubling(8, 1024)), 0.0);
    for (law, words) in [("n", "over n from 8 to 1024: there it grows faster"), ("n^2", "it grows slower")] {
        let evidence = check(&series.judge(law, 0)).evidence;
        assert!(evidence.contains(words), "{evidence}");
    }
}

#[test]
fn following_the_advice_settles_the_claim() {
    let noisy = |error| made_up("n*harmonic(n)", over_n(&doubling(8, 256)), error);
    let Advice::MultiplyRepetitions(factor) = noisy(0.12).advice("n*log(n)") else { panic!("other advice") };
    assert_eq!(noisy(0.12 / f64::from(factor).sqrt()).verdicts(&["n*log(n)"]), [Verdict::Pass]);

    let exact = |greatest| made_up("n^2+3*n*log(n)", over_n(&doubling(2, greatest)), 0.0);
    assert_eq!(exact(32).advice("n^2"), Advice::RaiseN);
    assert_eq!(exact(4096).verdicts(&["n^2"]), [Verdict::Pass]);

    let in_k = |ns: &[f64], greatest_k| made_up("n*harmonic(k)", over_k(ns, greatest_k), 0.0);
    assert_eq!(in_k(&doubling(64, 1024), 8).advice("n*log(k)"), Advice::WidenK);
    assert_eq!(in_k(&doubling(64, 1024), 1024).verdicts(&["n*log(k)"]), [Verdict::Pass]);
}

#[test]
fn a_bound_passes_on_its_own_side_of_the_truth() {
    made_up("n*harmonic(n)", over_n(&doubling(8, 1024)), 0.007).assert_decides(
        &["O(n*log(n))", "O(n^1.5)", "O(n^2)", "O(n^7)", "Omega(n*log(n))", "Omega(n)", "Omega(1)"],
        &["O(n)", "O(log(n))", "O(1/n)", "Omega(n^1.5)", "Omega(n^2)"],
    );
    made_up("n*(n+1)/2", over_n(&doubling(8, 512)), 0.0).assert_decides(
        &["O(n^2)", "O(2^n)", "Omega(n^2)"],
        &["O(n*log(n))", "Omega(n^2*log(n))", "Omega(2^n)"],
    );
}

#[test]
fn a_quantity_that_falls_keeps_an_upper_bound() {
    for truth in ["harmonic(n)/n", "1/n", "1/sqrt(n)", "1/n^2"] {
        made_up(truth, over_n(&doubling(8, 1024)), 0.0).assert_decides(&["O(1)", "O(n)"], &["Omega(1)"]);
    }
}

#[test]
fn a_bound_in_n_and_k_knows_that_k_is_at_most_n() {
    let sizes = || over_k(&[256.0, 4096.0, 65536.0], 65536);
    made_up("n*harmonic(k)", sizes(), 0.0).assert_decides(
        &["O(n*log(k))", "O(n*log(n))", "O(n*k)", "O(n^2)", "Omega(n)", "Omega(k*log(k))"],
        &["O(n)", "O(k^2)", "Omega(n*log(n))", "Omega(n*k)"],
    );
    let product = made_up("n*k", sizes(), 0.0);
    product.assert_decides(&["O(n^2)", "Omega(k^2)"], &["O(n*log(n))", "Omega(n^2)"]);
    assert_eq!(product.verdicts(&["O(2^sqrt(k))"]), [Verdict::Inconclusive]);
}

#[test]
fn a_fractional_power_of_the_logarithm_is_decided_in_every_notation() {
    let decades = over_n(&[1e2, 1e3, 1e4, 1e5, 1e6]);
    for sizes in [decades, over_n(&doubling(16, 1 << 20))] {
        let series = made_up("3*sqrt(n)*log(n)^1.5", sizes, 0.005);
        series.assert_decides(
            &["O(sqrt(n)*log(n)^1.5)", "Omega(sqrt(n)*log(n)^1.5)", "~ 3*sqrt(n)*log(n)^1.5", "O(n)"],
            &["O(sqrt(n))", "Omega(n)", "~ sqrt(n)*log(n)^1.5"],
        );
        for half_a_logarithm_off in ["O(sqrt(n)*log(n))", "Omega(sqrt(n)*log(n)^2)"] {
            assert_eq!(series.tally(half_a_logarithm_off).pass, 0, "{half_a_logarithm_off}");
        }
    }
}

#[test]
fn bounds_that_contradict_each_other_never_both_pass() {
    let series = made_up("n^1.15", over_n(&doubling(8, 8192)), 0.002);
    assert_ne!(series.verdicts(&["O(n^1.14)", "Omega(n^1.16)"]), [Verdict::Pass; 2]);
    assert_eq!(series.verdicts(&["n^1.15", "O(n^1.15)", "O(n^2)", "Omega(n)"]), [Verdict::Pass; 4]);
}

#[test]
fn a_tilde_needs_the_right_order_and_the_right_constant() {
    made_up("n*(n+1)/2", over_n(&doubling(8, 1024)), 0.0)
        .assert_decides(&["~ n^2/2"], &["~ n^2", "~ 0.55*n^2", "~ n*log(n)"]);
    made_up("n*harmonic(n)/sqrt(2)", over_n(&doubling(8, 8192)), 0.005)
        .assert_decides(&["~ n*log(n)/sqrt(2)"], &["~ n*log(n)", "~ n*log(n)/2", "~ n"]);
}

#[test]
fn a_term_that_dies_away_slowly_does_not_fail_a_true_constant() {
    for truth in ["n*log(n)+n*log(log(n))/2", "n*log(n)-n+3*sqrt(n)", "n*harmonic(n)+n"] {
        let tally = made_up(truth, over_n(&doubling(16, 1024)), 0.003).tally("~ n*log(n)");
        assert_eq!(tally.fail, 0, "{truth}: {tally:?}");
    }
}

#[test]
fn a_wrong_constant_is_named() {
    let failed = check(&made_up("n*(n+1)/2", over_n(&doubling(8, 1024)), 0.0).judge("~ n^2", 0));
    assert!(failed.evidence.contains("n from 8 to 1024: there that law fits with constant 0."));
    assert!((failed.observed.unwrap() - 0.5).abs() < 0.005);
}

#[test]
fn a_wide_interval_leaves_a_tilde_open_until_the_advice_is_followed() {
    let noisy = |error| made_up("n*harmonic(n)", over_n(&doubling(8, 8192)), error);
    let open = check(&noisy(0.08).judge("~ n*log(n)", 0));
    assert_eq!(open.verdict, Verdict::Inconclusive);
    assert!(open.evidence.contains("too wide"), "{}", open.evidence);
    let Advice::MultiplyRepetitions(factor) = noisy(0.08).advice("~ n*log(n)") else {
        panic!("other advice")
    };
    assert_eq!(noisy(0.08 / f64::from(factor).sqrt()).verdicts(&["~ n*log(n)"]), [Verdict::Pass]);
}

/// A cost as a function of n.
type Cost = fn(f64) -> f64;

/// The verdict on exact means of n² at the `dear` sizes, and of `cheap` at the others.
fn judge_two_kinds(sizes: &[u32], dear: impl Fn(u32) -> bool, cheap: Cost, claim: &str) -> Verdict {
    let claim = Statement::parse(claim, Format::CURRENT).unwrap();
    let point = |&size: &u32| {
        let n = f64::from(size);
        Point {
            n,
            k: n,
            links: None,
            diameter: None,
            mean: if dear(size) { n * n } else { cheap(n) },
            relative_error: 0.0,
            is_lone_trial: false,
            claimed: claim.law.evaluate(|_| Some(n)).unwrap(),
        }
    };
    check(&judge(&Vec::from_iter(sizes.iter().map(point)), &claim, LEVEL)).verdict
}

#[test]
fn a_true_claim_does_not_fail_because_the_cost_depends_on_the_kind_of_size() {
    let kinds: [fn(u32) -> bool; 6] = [
        |n| n % 2 == 1,
        |n| n % 2 == 0,
        |n| n % 3 == 0,
        |n| n % 4 != 1,
        u32::is_power_of_two,
        |n| !n.is_power_of_two(),
    ];
    let costs: [(Cost, &[&str]); 3] = [
        (|n| n, &["O(n^2)", "Omega(n)"]),
        (|n| n * n / 3.0, &["n^2", "O(n^2)", "Omega(n^2)"]),
        (|n| n * n / 1.5 + n, &["n^2"]),
    ];
    let mut stream = Stream::new(1, Purpose::Coins);
    for _ in 0..40 {
        // Near each power of two from 8 on, one size or two.
        let mut sizes = Vec::new();
        for power in 3..7 + stream.below(4) {
            let size = (1 << power) + stream.below(2) as u32;
            sizes.extend(size..=size + stream.below(2) as u32);
        }
        for dear in kinds {
            for (cheap, claims) in costs {
                for claim in claims {
                    let verdict = judge_two_kinds(&sizes, dear, cheap, claim);
                    let dear_sizes = Vec::from_iter(sizes.iter().filter(|&&size| dear(size)));
                    assert_ne!(
                        verdict,
                        Verdict::Fail,
                        "{claim} on {sizes:?}, of which {dear_sizes:?} are dear"
                    );
                }
            }
        }
    }
}

#[test]
fn a_false_claim_gains_no_pass_from_two_kinds_of_size_and_can_still_fail() {
    let sizes = [8, 9, 16, 17, 32, 33, 64, 65, 128, 129];
    for claim in ["O(log(n))", "Omega(n^3)"] {
        assert_eq!(judge_two_kinds(&sizes, |n| n % 2 == 1, |n| n, claim), Verdict::Fail, "{claim}");
    }
    for claim in ["O(n)", "Omega(n^2)", "n", "n^2"] {
        assert_ne!(judge_two_kinds(&sizes, |n| n % 2 == 1, |n| n, claim), Verdict::Pass, "{claim}");
    }
}

#[test]
fn a_cost_beyond_every_rival_still_fails() {
    made_up("2^n", over_n(&doubling(4, 64)), 0.0).assert_decides(&[], &["O(n^2)", "n^3"]);
    made_up("n^7", over_n(&doubling(8, 1024)), 0.01).assert_decides(&[], &["O(n^2)", "n"]);
}

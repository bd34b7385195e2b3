//! The election messages of the three Chang–Roberts variants.

use crate::Measure::ElectionMessages as Cost;
use crate::catalogue::rings::one;
use crate::{Case, Formula, Initiators, Number, Uids};

/// The distribution takes time n⁶ to compute.
const DISTRIBUTION_LIMIT: u64 = 64;

/// All nodes start together. The variants then agree, on any link order.
fn all_together(case: &Case<'_>) -> bool {
    case.k() == case.n() && case.starts_together()
}

/// The initiators start together, and no token overtakes another unless that changes nothing.
fn starts_together_in_order(case: &Case<'_>) -> bool {
    case.starts_together() && (case.is_fifo() || case.k() == case.n())
}

pub(super) fn waking() -> Vec<Formula> {
    let most = Formula::at_most(Cost, "n(k+1) - k(k+1)/2, starting together on FIFO links", |case| {
        starts_together_in_order(case).then(|| case.n() * (case.k() + 1) - case.k() * (case.k() + 1) / 2)
    });
    let mean = |text, do_all_start: bool| {
        Formula::mean(Cost, text, move |case| {
            let applies = (case.k() == case.n()) == do_all_start && starts_together_in_order(case);
            (applies && case.is_average()).then(|| waking_mean(case))
        })
    };
    let of_all = mean("n*H(n), if all start together on FIFO links", true);
    let of_some = mean("n + sum of f(gap) over the gaps between initiators, if k < n", false);
    [least(), most, of_all, of_some].into_iter().chain(shared()).collect()
}

pub(super) fn relaying() -> Vec<Formula> {
    let most = Formula::at_most(Cost, "nk - k(k-1)/2, starting together on FIFO links", |case| {
        starts_together_in_order(case).then(|| case.n() * case.k() - case.k() * (case.k() - 1) / 2)
    });
    let mean = Formula::mean(Cost, "n*H(k), starting together on FIFO links", |case| {
        (starts_together_in_order(case) && case.is_average()).then(|| Number::harmonic(case.k()) * case.n())
    });
    [least(), most, mean].into_iter().chain(shared()).collect()
}

pub(super) fn timed() -> Vec<Formula> {
    let least = Formula::at_least(Cost, "2n - 1, if all start together", |case| {
        all_together(case).then(|| 2 * case.n() - 1)
    });
    let most = Formula::at_most(Cost, "n(n+1)/2", |case| Some(case.n() * (case.n() + 1) / 2));
    let mean = Formula::mean(Cost, "n*H(n), if all start together", |case| {
        (all_together(case) && case.is_average()).then(|| Number::harmonic(case.n()) * case.n())
    });
    let worst =
        Formula::exactly(Cost, "n(n+1)/2, on descending uids that start in turn from the smallest", |case| {
            let in_turn = case.k() == case.n()
                && *case.initiator_rule() == Initiators::Smallest
                && case.start_gap() > Some(0);
            (in_turn && *case.uid_rule() == Uids::Descending).then(|| case.n() * (case.n() + 1) / 2)
        });
    [least, most, mean, worst].into_iter().chain(shared()).collect()
}

fn least() -> Formula {
    Formula::at_least(Cost, "n + k - 1, starting together on FIFO links", |case| {
        starts_together_in_order(case).then(|| case.n() + case.k() - 1)
    })
}

fn shared() -> [Formula; 5] {
    let average = |case: &Case<'_>| all_together(case) && case.is_average();
    [
        Formula::exactly(Cost, "n(n+1)/2, on descending uids that all start together", |case| {
            (all_together(case) && *case.uid_rule() == Uids::Descending)
                .then(|| case.n() * (case.n() + 1) / 2)
        }),
        Formula::exactly(Cost, "2n - 1, on ascending uids that all start together", |case| {
            (all_together(case) && *case.uid_rule() == Uids::Ascending).then(|| 2 * case.n() - 1)
        }),
        Formula::exactly(Cost, "n, if the largest starts alone or two laps ahead", |case| {
            let two_laps = case.delay().bound().and_then(|delay| delay.checked_mul(2 * case.n()));
            let alone = case.k() == 1 || two_laps.is_some_and(|laps| case.start_gap() >= Some(laps));
            (alone && *case.initiator_rule() == Initiators::Largest).then(|| case.n())
        }),
        Formula::variance(
            Cost,
            "2n^2 - n^2*(1 + 1/2^2 + ... + 1/n^2) - n*H(n), if all start together",
            move |case| {
                let n = case.n();

                average(case)
                    .then(|| (Number::from(2) - inverse_squares(n)) * (n * n) - Number::harmonic(n) * n)
            },
        ),
        Formula::distribution(Cost, "2n - 1 + X(n-1), if all start together and n <= 64", move |case| {
            (average(case) && case.n() <= DISTRIBUTION_LIMIT).then(|| distribution(case.n()))
        }),
    ]
}

/// 1 + 1/2² + … + 1/n²; for large n by Euler–Maclaurin, whose next term is below 10⁻¹⁶.
fn inverse_squares(n: u64) -> Number {
    if n <= 1000 {
        return (1..=n).rev().map(|i| one(n) / (i * i)).sum();
    }
    let x = 1.0 / n as f64;
    (std::f64::consts::PI * std::f64::consts::PI / 6.0 - x * (1.0 - x * (0.5 - x / 6.0))).into()
}

/// n + Σ f(L) over the gaps L between initiators, where f(L) = L·(H(n) − H(L)) + L(L−1)/(2n).
fn waking_mean(case: &Case<'_>) -> Number {
    let (n, k) = (case.n(), case.k());
    let harmonic_n = Number::harmonic(n);
    let f = |gap: u64| (harmonic_n - Number::harmonic(gap)) * gap + one(n) * (gap * (gap - 1)) / (2 * n);
    if k == 1 || k == n {
        return f(n / k) * k + n;
    }
    if *case.initiator_rule() != Initiators::Random {
        let mut places: Vec<u64> = case.initiators().iter().map(|node| node.get().into()).collect();
        places.sort_unstable();
        places.push(places[0] + n);
        let mut gaps: Vec<u64> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        return gaps.chunk_by(u64::eq).map(|equal| f(equal[0]) * equal.len()).sum::<Number>() + n;
    }
    // A gap has length L with chance C(n−L−1, k−2) / C(n−1, k−1).
    let mut chance = one(n) * (k - 1) / (n - 1);
    let mut sum = Number::from(0);
    for gap in 1..=n - k + 1 {
        sum = sum + chance * f(gap);
        chance = chance * (n - k + 1 - gap) / (n - gap - 1).max(1);
        if chance.to_f64() < 1e-30 {
            break;
        }
    }
    sum * k + n
}

/// Rings by cost, where X(0) = 0 and X(m) = R + X(R) + X′(m−1−R) for R uniform on 0..m−1.
fn distribution(n: u64) -> Vec<(u64, f64)> {
    // `counts[m][x]` is the number of orders of m uids in which X(m) = x.
    let mut counts = vec![vec![1.0]];
    for m in 1..n as usize {
        let mut next = vec![0.0; m * (m - 1) / 2 + 1];
        // The ways to choose the r uids on the left: C(m − 1, r).
        let mut choices = 1.0;
        for r in 0..m {
            for (left_cost, left_orders) in counts[r].iter().enumerate() {
                for (right_cost, right_orders) in counts[m - 1 - r].iter().enumerate() {
                    next[r + left_cost + right_cost] += choices * left_orders * right_orders;
                }
            }
            choices = choices * (m - 1 - r) as f64 / (r + 1) as f64;
        }
        counts.push(next);
    }
    let least_cost = 2 * n - 1;
    (least_cost..).zip(counts.pop().unwrap_or_default()).collect()
}

//! The estimates against their definitions, and the verdicts against samples whose truth is known.

use ringleader_sim_core::internal::{Purpose, Stream};

use super::judge::{self, Lead};
use super::paired::PairedSample;
use super::{Comparison, MESSAGES};

fn sample(pairs: impl IntoIterator<Item = (u64, u64)>) -> PairedSample {
    let mut sample = PairedSample::default();
    for (value, baseline) in pairs {
        sample.add(value, baseline);
    }
    sample
}

fn comparison(sample: PairedSample) -> Comparison {
    Comparison {
        cell: 1,
        baseline: 0,
        measure: MESSAGES,
        left_out: 0,
        is_exact: false,
        cut_short: (0, 0),
        pairs_to_agree: 0.0,
        decides_rank: true,
        sample,
    }
}

/// Student's sleep data (1908), in tenths of an hour, with 50 added to each value.
const SLEEP: [(u64, u64); 10] =
    [(69, 57), (58, 34), (61, 48), (51, 38), (49, 49), (94, 84), (105, 87), (66, 58), (96, 50), (84, 70)];

#[test]
fn the_difference_has_the_textbook_interval_however_large_the_costs() {
    for offset in [0, 1 << 60] {
        let pairs = SLEEP.map(|(value, baseline)| (value + offset, baseline + offset));
        let difference = sample(pairs).difference().unwrap();
        let (low, high) = difference.interval.unwrap();
        assert_eq!(difference.mean, 15.8);
        assert!((low - 7.001_142).abs() < 1e-4 && (high - 24.598_858).abs() < 1e-4, "{low} to {high}");
    }
}

#[test]
fn the_ends_of_the_ratio_are_where_the_t_test_begins_to_reject() {
    let t_statistic = |ratio: f64| {
        let residuals = SLEEP.map(|(value, baseline)| value as f64 - ratio * baseline as f64);
        let mean = residuals.iter().sum::<f64>() / 10.0;
        let variance = residuals.iter().map(|residual| (residual - mean).powi(2)).sum::<f64>() / 9.0;
        mean / (variance / 10.0).sqrt()
    };
    let (low, high) = sample(SLEEP).ratio().unwrap().interval.unwrap();
    assert!((t_statistic(low) - 2.262_157).abs() < 1e-4 && (t_statistic(high) + 2.262_157).abs() < 1e-4);

    let (reversed_low, reversed_high) = sample(SLEEP).reversed().ratio().unwrap().interval.unwrap();
    assert!((reversed_low * high - 1.0).abs() < 1e-9 && (reversed_high * low - 1.0).abs() < 1e-9);
}

#[test]
fn a_sample_without_spread_or_bound_has_no_interval() {
    let one_pair = sample([(7, 3)]);
    assert_eq!((one_pair.difference().unwrap().interval, one_pair.ratio().unwrap().interval), (None, None));
    assert_eq!(sample([(5, 3), (9, 7), (4, 2)]).difference().unwrap().interval, None);
    assert_eq!(sample((100..200).map(|x| (7 * x, 3 * x))).ratio().unwrap().interval, None);
    assert_eq!(sample([(5, 0), (6, 9), (4, 0)]).ratio().unwrap().interval, None);
    assert!(sample([(5, 0), (6, 0)]).ratio().is_none() && sample([]).difference().is_none());
}

#[test]
fn a_constant_difference_takes_enough_pairs_to_show() {
    let lead = |pairs| judge::lead(&comparison(sample(vec![(3, 4); pairs])), 0.05);
    // One side wins all of 5 fair tosses with probability 6.25%, and all of 6 with 3.125%.
    assert_eq!([1, 5, 6].map(lead), [Lead::Unclear, Lead::Unclear, Lead::Cheaper]);
}

#[test]
fn equal_algorithms_are_seldom_told_apart_in_any_of_many_comparisons() {
    let mut stream = Stream::new(1, Purpose::Uids);
    let mut draw = || stream.index(1000) as u64;
    let mut false_alarms = 0;
    for _ in 0..1000 {
        let comparisons = [(); 20].map(|()| comparison(sample((0..30).map(|_| (draw(), draw())))));
        let level = judge::level(&comparisons);
        if comparisons.iter().any(|comparison| judge::lead(comparison, level) != Lead::Unclear) {
            false_alarms += 1;
        }
    }
    // About 50 are due. Without the correction there would be 640.
    assert!((25..=75).contains(&false_alarms), "{false_alarms}");
}

#[test]
fn a_lower_bound_can_lose_a_comparison_but_never_win_one() {
    let with = |cut_short| Comparison { cut_short, ..comparison(sample(SLEEP)) };
    let leads = |cut_short| [with(cut_short), with(cut_short).reversed()].map(|row| judge::lead(&row, 0.05));
    assert_eq!(leads((1, 0)), [Lead::Dearer, Lead::Cheaper]);
    assert_eq!([leads((0, 1)), leads((1, 1))], [[Lead::Unclear; 2]; 2]);
    assert_eq!(with((1, 0)).difference().unwrap().interval.unwrap().1, f64::INFINITY);
    assert!(with((1, 1)).difference().is_none() && with((1, 1)).ratio().is_none());
}

#[test]
fn where_coins_are_tossed_a_constant_difference_takes_pairs_enough_to_meet_a_rare_one() {
    let with_coins = |pairs| Comparison { pairs_to_agree: 70.0, ..comparison(sample(vec![(3, 4); pairs])) };
    assert_eq!([69, 70].map(|pairs| judge::lead(&with_coins(pairs), 0.05)), [Lead::Unclear, Lead::Cheaper]);
}

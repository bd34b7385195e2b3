use ringleader_sim_core::Delay;
use ringleader_sim_core::internal::{Purpose, Spelled, Stream, ticks};

fn delays(delay: &str, count: usize) -> Vec<u64> {
    let mut delays = vec![0; count];
    Delay::parse(delay).unwrap().fill(&mut Stream::new(1979, Purpose::Delays), &mut delays);
    delays
}

/// The expected values come from a separate implementation of ChaCha8 and of the samplers.
#[test]
fn ranges_and_shuffles_match_an_independent_model() {
    assert_eq!(delays("uniform(1,1000)", 8), [251, 933, 496, 798, 11, 319, 59, 67]);
    let mut items = [1, 2, 3, 4, 5, 6, 7, 8];
    Stream::new(1979, Purpose::Uids).shuffle(&mut items);
    assert_eq!(items, [3, 6, 5, 1, 4, 7, 8, 2]);
    let mut stream = Stream::new(1979, Purpose::Coins);
    assert_eq!(
        [(); 6].map(|()| stream.below(3_000_000_000)),
        [1090677435, 2066975020, 1459149834, 133279448, 2766905238, 2061908873]
    );
}

#[test]
fn a_block_of_draws_equals_the_same_draws_one_by_one() {
    for high in [1, 1000, 3_000_000_000, u64::from(u32::MAX), 1 << 32, u64::MAX] {
        let mut stream = Stream::new(1979, Purpose::Delays);
        assert_eq!(delays(&format!("uniform(1,{high})"), 300), [(); 300].map(|()| stream.between(1, high)));
    }
}

#[test]
fn continuous_samplers_are_pinned() {
    let hash = |delay| {
        delays(delay, 200_000).into_iter().fold(0u64, |hash, x| hash.wrapping_mul(31).wrapping_add(x))
    };
    let hashes = ["exponential(1e9)", "lognormal(20,2)", "pareto(1e9,1.5)", "uniform(1,1e15)"].map(hash);
    assert_eq!(
        hashes,
        [11077137809649935523, 16332172295502975090, 17322721419238763114, 16605284990254778386]
    );
}

#[test]
fn delays_follow_their_distributions_into_the_tails() {
    type Above = fn(f64) -> f64;
    let models: [(&str, Above); 4] = [
        ("uniform(1,1000)", |x| 1.0 - x / 1000.0),
        ("exponential(1000)", |x| (-x / 1000.0).exp()),
        ("lognormal(8,1)", |x| libm::erfc((x.ln() - 8.0) / 2f64.sqrt()) / 2.0),
        ("pareto(1000,1.5)", |x| (1000.0 / x).powf(1.5)),
    ];
    for (delay, above) in models {
        let mut drawn = delays(delay, 2_000_000);
        drawn.sort_unstable();
        for share in [0.00005, 0.001, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999, 0.9999, 0.99998] {
            let x = drawn[(share * 2e6) as usize];
            let (seen, p) = (drawn.len() - drawn.partition_point(|&d| d <= x), above(x as f64));
            assert!((seen as f64 - 2e6 * p).abs() <= 4.5 * (2e6 * p * (1.0 - p)).sqrt(), "{delay} above {x}");
        }
        let quantile = Delay::parse(delay).unwrap().quantile() as f64;
        assert!((above(quantile) - 0.01).abs() < 1e-4, "{delay}");
    }
}

#[test]
fn a_delay_rounds_up_to_at_least_one_tick() {
    assert_eq!([0.0, 0.2, 1.0, 1.01, 7.0, f64::INFINITY].map(ticks), [1, 1, 1, 2, 7, u64::MAX]);
}

#[test]
fn delays_that_cannot_be_drawn_are_refused() {
    for text in [
        "constant(0)",
        "uniform(0,5)",
        "uniform(9,1)",
        "exponential(-1)",
        "pareto(1,nan)",
        "uniform(1)",
        "uniform(1,2",
    ] {
        assert!(Delay::parse(text).is_err(), "{text}");
    }
    assert_eq!(Delay::parse(" Uniform ( 1 , 1e3 ) ").unwrap().to_string(), "uniform(1,1000)");
}

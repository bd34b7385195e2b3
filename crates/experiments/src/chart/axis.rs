//! An axis: its range, its ticks, and where a value falls on it.

use indicatif::HumanCount;
use itertools::Itertools;

use crate::base::number::significant;
use crate::config::Scale;

/// Values that span this factor get a logarithmic axis, unless the plot says otherwise.
const WIDE: f64 = 16.0;
/// The share of a logarithmic axis that is set aside for zeros, if there are any.
const ZERO_BAND: f64 = 0.12;
const MOST_TICKS: usize = 9;
/// Whole numbers below this are written out.
const PLAIN: f64 = 2e6;
/// The share of the range that is left free at each end.
const MARGIN: f64 = 0.04;

#[derive(Clone, Debug)]
pub struct Axis {
    is_log: bool,
    has_zero_band: bool,
    /// The ends, as logarithms on a logarithmic axis.
    low: f64,
    high: f64,
    pub ticks: Vec<(f64, String)>,
}

/// With `as_power`, in the form that the largest tick of its axis needs.
fn label(x: f64, as_power: bool) -> String {
    let power = |base: &str, exponent: f64| {
        let raised = |c: char| {
            c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
        };
        format!("{base}{}", exponent.to_string().chars().map(raised).collect::<String>())
    };
    let text = significant(x, 12);
    match format!("{:e}", text.parse().unwrap_or(x)).split_once('e') {
        _ if x.fract() == 0.0 && (0.0..PLAIN).contains(&x) && !(as_power && x > 10.0) => {
            HumanCount(x as u64).to_string()
        }
        _ if x > 2.0 && libm::log2(x).fract() == 0.0 => power("2", libm::log2(x)),
        Some((digits, exponent)) if as_power || !(1e-4..1e6).contains(&x.abs()) => power(
            &if digits == "1" { "10".into() } else { format!("{digits}×10") },
            exponent.parse().unwrap_or(0.0),
        ),
        _ => text.replace('-', "−"),
    }
}

impl Axis {
    /// An axis that shows all `values`. A linear one reaches 0 if that is near, or `from_zero`.
    pub fn new(values: &[f64], scale: Scale, from_zero: bool) -> Self {
        let ends = |values: &mut dyn Iterator<Item = f64>| {
            values.filter(|x| x.is_finite()).minmax_by(f64::total_cmp).into_option()
        };
        let (least, most) = ends(&mut values.iter().map(|x| x.clamp(-1e300, 1e300))).unwrap_or((0.0, 1.0));
        match ends(&mut values.iter().filter(|&&x| x > 0.0).map(|x| x.clamp(1e-300, 1e300))) {
            Some((low, high))
                if least >= 0.0
                    && (scale == Scale::Log
                        || (scale == Scale::Auto && least > 0.0 && high >= WIDE * low)) =>
            {
                let doubles = values.iter().all(|&x| x == 0.0 || libm::log2(x).fract() == 0.0) && low >= 1.0;
                Self::logarithmic(low, high, least == 0.0, doubles)
            }
            _ => {
                let least = if least > 0.0 && (from_zero || least < 0.25 * most) { 0.0 } else { least };
                Self::linear(least, most, values.iter().all(|x| x.fract() == 0.0))
            }
        }
    }

    /// An axis with these names at 0, 1, 2 and so on.
    pub fn of_names(names: &[String]) -> Self {
        let ticks = names.iter().enumerate().map(|(i, name)| (i as f64, name.clone())).collect();
        Self { is_log: false, has_zero_band: false, low: -0.5, high: names.len().max(1) as f64 - 0.5, ticks }
    }

    pub fn linear(least: f64, most: f64, whole: bool) -> Self {
        let (least, most) = match most - least > 1e-9 * most.abs().max(least.abs()) {
            true => (least, most),
            false if most == 0.0 => (0.0, 1.0),
            false => ((2.0 * most).min(0.0), (2.0 * most).max(0.0)),
        };
        let rough = (most - least) / (MOST_TICKS - 1) as f64;
        let decade = libm::exp10(libm::log10(rough).floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|digit| digit * decade)
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * decade);
        let step = if whole { step.max(1.0) } else { step };
        let (low, high) = (least - MARGIN * (most - least), most + MARGIN * (most - least));
        let ticks =
            (0..=MOST_TICKS).map(|i| ((low / step).ceil() + i as f64) * step + 0.0).filter(|&x| x <= high);
        Self {
            is_log: false,
            has_zero_band: false,
            low,
            high,
            ticks: ticks.map(|x| (x, label(x, false))).collect(),
        }
    }

    fn logarithmic(least: f64, most: f64, has_zero_band: bool, doubles: bool) -> Self {
        // A range of a factor of three or more holds a tick whatever its place.
        let widening = (libm::log(3.0) - libm::log(most / least)).max(0.0) / 2.0;
        let margin = widening + MARGIN * (libm::log(most) - libm::log(least));
        let (low, high) = (libm::log(least) - margin, libm::log(most) + margin);
        let within = |base: f64, digits: &[f64], stride: i32| {
            let exponents = (low / libm::log(base)).floor() as i32..=(high / libm::log(base)).ceil() as i32;
            let from = if doubles { libm::log2(least) as i32 } else { 0 };
            let ticks =
                exponents.filter(|exponent| (exponent - from) % stride == 0).cartesian_product(digits);
            ticks
                .map(|(exponent, digit)| digit * libm::pow(base, exponent.into()))
                .filter(|&x| (low..=high).contains(&libm::log(x)))
                .collect_vec()
        };
        let fine = [&[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0][..], &[1.0, 2.0, 5.0], &[1.0, 3.0]]
            .into_iter()
            .filter(|_| !doubles)
            .map(|digits| within(10.0, digits, 1));
        let coarse = (1..).map(|stride| within(if doubles { 2.0 } else { 10.0 }, &[1.0], stride));
        let ticks = fine
            .chain(coarse)
            .find(|ticks| ticks.len() <= MOST_TICKS + usize::from(doubles))
            .unwrap_or_default();
        let as_powers = ticks.last() >= Some(&PLAIN);
        let ticks =
            has_zero_band.then_some(0.0).into_iter().chain(ticks).map(|x| (x, label(x, as_powers))).collect();
        Self { is_log: true, has_zero_band, low, high, ticks }
    }

    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// Where the axis is broken between 0 and the rest, from 0 to 1.
    pub fn gap(&self) -> Option<f64> {
        self.has_zero_band.then_some(0.75 * ZERO_BAND)
    }

    /// Whether `value` lies apart from the rest, beyond that break.
    pub fn sets_apart(&self, value: f64) -> bool {
        self.is_log && value <= 0.0
    }

    /// Where `value` falls, from 0 to 1. One outside the range falls on its end.
    pub fn place(&self, value: f64) -> f64 {
        if self.sets_apart(value) {
            return if self.has_zero_band { MARGIN } else { 0.0 };
        }
        let share = ((if self.is_log { libm::log(value) } else { value } - self.low)
            / (self.high - self.low))
            .clamp(0.0, 1.0);
        if self.has_zero_band { ZERO_BAND + share * (1.0 - ZERO_BAND) } else { share }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_values_get_ticks_and_places_inside_the_frame() {
        let awkward: [&[f64]; 10] = [
            &[],
            &[0.0],
            &[50.0],
            &[50.0, 50.0],
            &[16.0, 64.0],
            &[0.0, 1.0, 900.0],
            &[-3.0, 7.0],
            &[1.0, f64::INFINITY],
            &[1e-200, 1e200],
            &[1e18, 1e18 + 256.0],
        ];
        for (values, scale) in awkward.into_iter().cartesian_product([Scale::Auto, Scale::Linear, Scale::Log])
        {
            let axis = Axis::new(values, scale, false);
            assert!((1..=MOST_TICKS + 2).contains(&axis.ticks.len()), "{values:?} {scale}");
            assert!(axis.ticks.iter().map(|tick| &tick.1).all_unique(), "{axis:?}");
            assert!(
                values.iter().filter(|x| x.is_finite()).all(|&x| (0.01..0.99).contains(&axis.place(x))),
                "{values:?} {scale}"
            );
        }
    }

    #[test]
    fn a_zero_on_a_log_axis_has_a_tick_of_its_own_beyond_a_break() {
        let axis = Axis::new(&[0.0, 10.0, 1000.0], Scale::Log, false);
        assert_eq!(axis.ticks[0], (0.0, "0".to_owned()));
        assert!(axis.place(0.0) < axis.gap().unwrap() && axis.gap().unwrap() < axis.place(10.0));
    }
}

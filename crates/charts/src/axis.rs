//! An axis: its range, its ticks, and where a value falls on it.

use indicatif::HumanCount;
use itertools::Itertools;

use crate::math::raised;
use crate::number::rounded;

/// Values that span this factor get a logarithmic axis, unless the plot says otherwise.
const LOG_SPAN: f64 = 16.0;
/// The share of a logarithmic axis that is set aside for zeros, if there are any.
const ZERO_BAND: f64 = 0.12;
/// A value this near an end of an axis is on it.
const ROUNDING: f64 = 1e-9;
const MOST_TICKS: usize = 9;
/// Whole numbers below this are written out.
const WRITTEN_OUT_BELOW: f64 = 1e6;
/// No more than this share of an axis, at either end, should lack a tick.
const LONGEST_BARE_END: f64 = 0.36;
/// The share of the range that is left free at each end.
const MARGIN: f64 = 0.04;
/// The choices of ticks within each decade of a logarithmic axis, densest first.
const DIGITS_IN_A_DECADE: &[&[f64]] = &[&[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0], &[1.0, 2.0, 5.0], &[1.0, 3.0]];

/// How far beyond its ends a value can fall on an axis whose range the user has set, in its lengths.
const FARTHEST: f64 = 200.0;

/// How an axis is spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Logarithmic if the values span a wide range.
    #[default]
    Auto,
    /// Evenly.
    Linear,
    /// By factors, unless a value is negative.
    Log,
}

/// A value with its label.
type Tick = (f64, String);

/// Which values get ticks.
#[derive(Clone, Copy, Debug)]
enum Spacing {
    Names,
    /// Multiples of 1, 2 or 5 times a power of ten, to suit values that span `extent`.
    Even {
        extent: f64,
        whole: bool,
    },
    Decades,
    PowersOfTwo {
        first_exponent: i32,
    },
}

/// An axis, with its range and its ticks.
#[derive(Clone, Debug)]
pub struct Axis {
    spacing: Spacing,
    /// Whether the user has set its ends, so that values may lie beyond them.
    is_fixed: bool,
    has_zero_band: bool,
    /// The ends, as logarithms on a logarithmic axis.
    low: f64,
    high: f64,
    pub(crate) ticks: Vec<Tick>,
}

/// A tick's label. `as_power` asks for a form such as 10³, to match the largest tick of its axis.
fn label(x: f64, as_power: bool) -> String {
    let is_small_integer = x.fract() == 0.0 && (0.0..WRITTEN_OUT_BELOW).contains(&x);
    if is_small_integer && !(as_power && x >= 10.0) {
        return HumanCount(x as u64).to_string();
    }
    if x > 2.0 && is_power_of_two(x) {
        return power("2", libm::log2(x));
    }
    // Twelve digits hide the rounding error of a value such as 3 × 0.1.
    let decimal = rounded(x, 12).to_string();
    let scientific = format!("{:e}", rounded(x, 12));
    let is_moderate = (1e-4..1e6).contains(&x.abs());
    match scientific.split_once('e') {
        Some((digits, exponent)) if as_power || !is_moderate => {
            let base =
                if digits == "1" { "10".into() } else { format!("{}×10", digits.replace('-', "−")) };
            power(&base, exponent.parse().unwrap_or(0.0))
        }
        _ => decimal.replace('-', "−"),
    }
}

/// `base` with `exponent` in superscript.
fn power(base: &str, exponent: f64) -> String {
    format!("{base}{}", raised(&exponent.to_string().replace('-', "−")).unwrap_or_default())
}

fn is_power_of_two(x: f64) -> bool {
    libm::log2(x).fract() == 0.0
}

/// The least and the greatest of the finite `values`.
fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.filter(|x| x.is_finite()).minmax_by(f64::total_cmp).into_option()
}

/// The multiples within the range of a round step that is at least `least_step`.
fn even_ticks((low, high): (f64, f64), least_step: f64, whole: bool) -> Vec<f64> {
    let decade = libm::exp10(libm::log10(least_step).floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * decade)
        .find(|&step| step >= least_step)
        .unwrap_or(10.0 * decade);
    let step = if whole { step.max(1.0) } else { step };
    let first_multiple = (low / step - ROUNDING).ceil();
    // Adding 0.0 turns −0 into 0.
    let ticks = (0..=MOST_TICKS).map(|i| (first_multiple + i as f64) * step + 0.0);
    ticks.filter(|&x| x <= high + ROUNDING * step).collect()
}

impl Axis {
    /// An axis that shows all `values`. A linear one reaches 0 if that is near, or `from_zero`.
    pub fn new(values: &[f64], scale: Scale, from_zero: bool) -> Self {
        // Values are clamped so that no arithmetic on them overflows.
        let (least, most) = extremes(values.iter().map(|x| x.clamp(-1e300, 1e300))).unwrap_or((0.0, 1.0));
        let positives = values.iter().filter(|&&x| x > 0.0).map(|x| x.clamp(1e-300, 1e300));
        if let Some((least_positive, most_positive)) = extremes(positives) {
            let is_log = match scale {
                Scale::Linear => false,
                Scale::Log => least >= 0.0,
                Scale::Auto => least > 0.0 && most_positive >= LOG_SPAN * least_positive,
            };
            if is_log {
                let in_powers_of_two =
                    least_positive >= 1.0 && values.iter().all(|&x| x == 0.0 || is_power_of_two(x));
                return Self::logarithmic(least_positive, most_positive, least == 0.0, in_powers_of_two);
            }
        }
        let reaches_zero = least > 0.0 && (from_zero || least < 0.25 * most);
        let all_whole = values.iter().all(|x| x.fract() == 0.0);
        Self::linear(if reaches_zero { 0.0 } else { least }, most, all_whole)
    }

    /// An axis with these names at 0, 1, 2 and so on.
    pub fn of_names(names: &[String]) -> Self {
        let ticks = names.iter().enumerate().map(|(i, name)| (i as f64, name.clone())).collect();
        Self {
            spacing: Spacing::Names,
            is_fixed: false,
            has_zero_band: false,
            low: -0.5,
            high: names.len().max(1) as f64 - 0.5,
            ticks,
        }
    }

    /// An axis with ticks at multiples of 1, 2 or 5 times a power of ten; with `whole`, at integers only.
    pub fn linear(least: f64, most: f64, whole: bool) -> Self {
        // A single value gets an axis from 0 to twice that value.
        let has_extent = most - least > 1e-9 * most.abs().max(least.abs());
        let (least, most) = if has_extent {
            (least, most)
        } else if most == 0.0 {
            (0.0, 1.0)
        } else {
            ((2.0 * most).min(0.0), (2.0 * most).max(0.0))
        };
        let margin = MARGIN * (most - least);
        Self::marked(Spacing::Even { extent: most - least, whole }, least - margin, most + margin, false)
    }

    fn logarithmic(least: f64, most: f64, has_zero_band: bool, in_powers_of_two: bool) -> Self {
        // Widen the range to at least a factor of three, so that a tick is sure to fall in it.
        let widening = (libm::log(3.0) - libm::log(most / least)).max(0.0) / 2.0;
        let margin = widening + MARGIN * (libm::log(most) - libm::log(least));
        let (low, high) = (libm::log(least) - margin, libm::log(most) + margin);
        let spacing = if in_powers_of_two {
            Spacing::PowersOfTwo { first_exponent: libm::log2(least) as i32 }
        } else {
            Spacing::Decades
        };
        Self::marked(spacing, low, high, has_zero_band)
    }

    fn marked(spacing: Spacing, low: f64, high: f64, has_zero_band: bool) -> Self {
        let mut axis = Self { spacing, is_fixed: false, has_zero_band, low, high, ticks: Vec::new() };
        let ticks = axis.choices_of_ticks().next();
        axis.ticks = ticks.unwrap_or_default();
        axis
    }

    /// The same axis with exactly these ends, if there are any. It turns linear if they reach 0.
    pub(crate) fn within(self, range: Option<(f64, f64)>, scale: Scale) -> Self {
        let Some((low, high)) = range else { return self };
        let axis = if low > 0.0 && (self.is_log() || scale == Scale::Log) {
            let spacing = if self.is_log() { self.spacing } else { Spacing::Decades };
            Self::marked(spacing, libm::log(low), libm::log(high), false)
        } else {
            Self::marked(Spacing::Even { extent: high - low, whole: false }, low, high, false)
        };
        Self { is_fixed: true, ..axis }
    }

    /// The same axis with few enough ticks for its `length`, where a label needs `room` along it.
    pub fn thinned(&self, length: f64, room: impl Fn(&str) -> f64) -> Self {
        let has_room = |((a, first), (b, second)): (&Tick, &Tick)| {
            (self.place(*b) - self.place(*a)) * length >= (room(first) + room(second)) / 2.0
        };
        let fitting = self.choices_of_ticks().find(|ticks| ticks.iter().tuple_windows().all(has_room));
        self.with_ticks(
            fitting.unwrap_or_else(|| self.ticks.get(self.ticks.len() / 2).cloned().into_iter().collect()),
        )
    }

    pub(crate) fn with_ticks(&self, ticks: Vec<Tick>) -> Self {
        Self { ticks, ..*self }
    }

    pub(crate) fn unlabelled(&self) -> Self {
        self.with_ticks(self.ticks.iter().map(|&(value, _)| (value, String::new())).collect())
    }

    /// Whether there is a tick near each end.
    pub(crate) fn is_covered(&self) -> bool {
        self.has_names() || self.is_covered_by(&self.ticks)
    }

    fn is_covered_by(&self, ticks: &[Tick]) -> bool {
        let [first, .., last] = ticks else { return false };
        self.place(first.0) <= LONGEST_BARE_END && self.place(last.0) >= 1.0 - LONGEST_BARE_END
    }

    /// Sets of ticks that cover the axis, the best first. The last resorts have only two.
    fn choices_of_ticks(&self) -> impl Iterator<Item = Vec<Tick>> {
        let round = (2..=MOST_TICKS).rev().map(|most| self.labelled(self.values_up_to(most)));
        let near_the_ends = (1..=12).map(|digits| {
            let positions = [0.15, 0.85].map(|share| self.low + share * (self.high - self.low));
            let values = positions
                .map(|position| rounded(if self.is_log() { libm::exp(position) } else { position }, digits));
            let is_inside = |&value: &f64| (1e-6..1.0 - 1e-6).contains(&self.place(value));
            self.labelled(values.into_iter().filter(is_inside).collect())
        });
        round.chain(near_the_ends).filter(|ticks| self.is_covered_by(ticks))
    }

    /// About `most` round values, or fewer.
    fn values_up_to(&self, most: usize) -> Vec<f64> {
        let values = match self.spacing {
            Spacing::Names => return self.ticks.iter().map(|&(value, _)| value).collect(),
            Spacing::Even { extent, whole } => {
                return even_ticks((self.low, self.high), extent / (most - 1) as f64, whole);
            }
            // Labels such as 3×10⁵ are hard to read, so they are kept for axes that span few decades.
            Spacing::Decades
                if self.high > libm::log(WRITTEN_OUT_BELOW) && self.high - self.low > libm::log(100.0) =>
            {
                self.log_ticks(10.0, &[], 0, most)
            }
            Spacing::Decades => self.log_ticks(10.0, DIGITS_IN_A_DECADE, 0, most),
            Spacing::PowersOfTwo { first_exponent } => self.log_ticks(2.0, &[], first_exponent, most + 1),
        };
        // A narrow range may hold no round powers.
        let (low, high) = (libm::exp(self.low), libm::exp(self.high));
        if values.len() < 2 && high < 10.0 * low {
            return even_ticks((low, high), (high - low) / (most - 1) as f64, false);
        }
        values
    }

    fn labelled(&self, mut values: Vec<f64>) -> Vec<Tick> {
        let as_powers = self.is_log() && values.last().is_some_and(|&largest| largest >= WRITTEN_OUT_BELOW);
        if self.has_zero_band {
            values.insert(0, 0.0);
        }
        values.into_iter().map(|x| (x, label(x, as_powers))).collect()
    }

    fn log_ticks(
        &self,
        base: f64,
        digit_sets: &[&[f64]],
        first_exponent: i32,
        most_ticks: usize,
    ) -> Vec<f64> {
        let (low, high) = (self.low - ROUNDING, self.high + ROUNDING);
        // The values digit × base^exponent within the range, for every `stride`-th exponent.
        let ticks_at = |base: f64, digits: &[f64], stride: i32| {
            let lowest = (low / libm::log(base)).floor() as i32;
            let highest = (high / libm::log(base)).ceil() as i32;
            let mut ticks = Vec::new();
            for exponent in (lowest..=highest).filter(|exponent| (exponent - first_exponent) % stride == 0) {
                let values = digits.iter().map(|digit| digit * libm::pow(base, exponent.into()));
                ticks.extend(values.filter(|&x| (low..=high).contains(&libm::log(x))));
            }
            ticks
        };

        // Take the densest ticks that are few enough: several to a decade, or else ever fewer powers.
        let dense = digit_sets.iter().map(|digits| ticks_at(base, digits, 1));
        let sparse = (1..).map(|stride| ticks_at(base, &[1.0], stride));
        dense.chain(sparse).find(|ticks| ticks.len() <= most_ticks).unwrap_or_default()
    }

    /// Its `label`, which gains the words "log scale" if they apply.
    pub(crate) fn described(&self, label: &str) -> String {
        match label.strip_suffix(')') {
            _ if !self.is_log() || label.is_empty() => label.to_owned(),
            Some(start)
                if start.rsplit_once(" (").is_some_and(|(_, unit)| unit.chars().all(char::is_alphabetic))
                    && !start.contains(['/', ';']) =>
            {
                format!("{start}, log\u{a0}scale)")
            }
            Some(_) | None => format!("{label} (log\u{a0}scale)"),
        }
    }

    pub(crate) fn has_names(&self) -> bool {
        matches!(self.spacing, Spacing::Names)
    }

    pub(crate) fn is_log(&self) -> bool {
        matches!(self.spacing, Spacing::Decades | Spacing::PowersOfTwo { .. })
    }

    /// Whether `value` is within the range that the user has set, if any.
    pub(crate) fn shows(&self, value: f64) -> bool {
        !self.is_fixed
            || (!self.sets_apart(value) && (-ROUNDING..=1.0 + ROUNDING).contains(&self.place(value)))
    }

    /// Where the axis is broken between 0 and the rest, from 0 to 1.
    pub(crate) fn gap(&self) -> Option<f64> {
        self.has_zero_band.then_some(0.75 * ZERO_BAND)
    }

    /// Whether `value` lies apart from the rest, beyond that break.
    pub(crate) fn sets_apart(&self, value: f64) -> bool {
        self.is_log() && value <= 0.0
    }

    /// Where `value` falls, from 0 to 1. One outside the range falls on its end, unless the user
    /// has set that.
    pub fn place(&self, value: f64) -> f64 {
        if self.sets_apart(value) {
            return if self.has_zero_band { MARGIN } else { 0.0 };
        }
        let position = if self.is_log() { libm::log(value) } else { value };
        let beyond = if self.is_fixed { FARTHEST } else { 0.0 };
        let share = ((position - self.low) / (self.high - self.low)).clamp(-beyond, 1.0 + beyond);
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
            assert!((1..=MOST_TICKS + 2).contains(&axis.ticks.len()), "{values:?} {scale:?}");
            assert!(axis.ticks.iter().map(|tick| &tick.1).all_unique(), "{axis:?}");
            assert!(
                values.iter().filter(|x| x.is_finite()).all(|&x| (0.01..0.99).contains(&axis.place(x))),
                "{values:?} {scale:?}"
            );
        }
    }

    #[test]
    fn a_short_axis_has_fewer_ticks_and_a_set_range_has_its_ends() {
        let values = |axis: Axis| axis.ticks.iter().map(|tick| tick.0).collect_vec();
        let axis = Axis::linear(0.0, 7.0, false).within(Some((0.0, 100.0)), Scale::Auto);
        assert!(axis.shows(100.0) && !axis.shows(101.0));
        assert_eq!(values(axis.thinned(100.0, |_| 40.0)), [0.0, 50.0, 100.0]);
        assert!(values(axis.within(Some((110.0, 140.0)), Scale::Log)).len() > 1);
    }

    #[test]
    fn a_zero_on_a_log_axis_has_a_tick_of_its_own_beyond_a_break() {
        let axis = Axis::new(&[0.0, 10.0, 1000.0], Scale::Log, false);
        assert_eq!(axis.ticks[0], (0.0, "0".to_owned()));
        assert!(axis.place(0.0) < axis.gap().unwrap() && axis.gap().unwrap() < axis.place(10.0));
    }
}

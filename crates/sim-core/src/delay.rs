//! How long messages take, and in what order they arrive.

use std::fmt;

use crate::ids::Tick;
use crate::random::Stream;
use crate::spell_words;
use crate::spelling::{Call, Form, Invalid, Spelled, integer, real};

/// The share of delays that [`Delay::quantile`] covers.
pub const DELAY_QUANTILE: f64 = 0.99;
/// The standard normal's quantile at [`DELAY_QUANTILE`].
const NORMAL_QUANTILE: f64 = 2.326_347_874_040_841;

/// A distribution of link delays. A drawn delay x takes max(1, ⌈x⌉) ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Delay {
    /// Always this many ticks.
    Constant(Tick),
    /// Any whole number of ticks from the first to the second, both included.
    Uniform(Tick, Tick),
    /// Exponential with this mean.
    Exponential(f64),
    /// e raised to a normal number with this mean and this deviation.
    Lognormal(f64, f64),
    /// Pareto with this scale (the least value) and this shape.
    Pareto(f64, f64),
    /// The weight that the network gives the link, or one tick if it gives none.
    Weight,
}

/// The ticks that a delay of `x` takes. It saturates, and the engine reports that as an overflow.
#[inline]
pub fn ticks(x: f64) -> Tick {
    // `ceil` would be a library call on baseline x86-64.
    let whole = x as Tick;
    whole.saturating_add(Tick::from((whole as f64) < x)).max(1)
}

impl Delay {
    /// The longest possible delay, if the distribution has one of its own.
    pub fn bound(self) -> Option<Tick> {
        match self {
            Self::Constant(a) => Some(a.max(1)),
            Self::Uniform(a, b) => Some(a.max(b).max(1)),
            Self::Exponential(_) | Self::Lognormal(..) | Self::Pareto(..) | Self::Weight => None,
        }
    }

    /// The shortest possible delay.
    pub fn least(self) -> Tick {
        match self {
            Self::Constant(a) => a.max(1),
            Self::Uniform(a, b) => a.min(b).max(1),
            Self::Pareto(scale, _) => ticks(scale),
            Self::Exponential(_) | Self::Lognormal(..) | Self::Weight => 1,
        }
    }

    /// The delay that every message takes, if they all take the same.
    pub fn constant(self) -> Option<Tick> {
        let is_a_range = matches!(self, Self::Uniform(a, b) if a != b);
        if is_a_range { None } else { self.bound() }
    }

    /// The delay that [`DELAY_QUANTILE`] of the draws stay within.
    #[doc(hidden)]
    pub fn quantile(self) -> Tick {
        let exponential_quantile = -libm::log(1.0 - DELAY_QUANTILE);
        match self {
            Self::Constant(a) => a.max(1),
            Self::Uniform(a, b) => {
                let values = a.abs_diff(b) as f64 + 1.0;
                let values_covered = ticks(values * DELAY_QUANTILE);
                a.min(b) + (values_covered - 1)
            }
            Self::Exponential(mean) => ticks(mean * exponential_quantile),
            Self::Lognormal(mu, sigma) => ticks(libm::exp(mu + sigma * NORMAL_QUANTILE)),
            Self::Pareto(scale, shape) => ticks(scale * libm::exp(exponential_quantile / shape)),
            Self::Weight => 1,
        }
    }

    /// Draws the next delays from `stream`.
    #[doc(hidden)]
    pub fn fill(self, stream: &mut Stream, delays: &mut [Tick]) {
        match self {
            Self::Constant(a) => delays.fill(a.max(1)),
            Self::Uniform(a, b) => stream.fill_between(a.min(b).max(1), a.max(b).max(1), delays),
            Self::Exponential(mean) => delays.fill_with(|| ticks(mean * stream.exponential())),
            Self::Lognormal(mu, sigma) => delays.fill_with(|| ticks(libm::exp(mu + sigma * stream.normal()))),
            Self::Pareto(scale, shape) => {
                delays.fill_with(|| ticks(scale * libm::exp(stream.exponential() / shape)))
            }
            Self::Weight => delays.fill(1),
        }
    }
}

impl Spelled for Delay {
    const FORMS: &'static [Form] = &[
        ("constant(d)", "every message takes d ticks"),
        ("uniform(a,b)", "a to b ticks, both included"),
        ("exponential(mean)", "exponential, rounded up to a whole tick"),
        ("lognormal(mu,sigma)", "e^x for a normal x, rounded up"),
        ("pareto(scale,shape)", "at least scale, with a power-law tail, rounded up"),
        ("weight", "each link's weight in the graph file"),
    ];

    fn parse(text: &str) -> Result<Self, Invalid> {
        let call = Call::of::<Self>(text)?;
        let positive = |i: usize, what: &str| match real(call.arguments[i])? {
            x if x > 0.0 => Ok(x),
            _ => Err(Invalid::new(format!("{what} must be above 0"))),
        };
        let delay = match call.name {
            "constant" => Self::Constant(integer(call.arguments[0])?),
            "uniform" => call.range().map(|(a, b)| Self::Uniform(a, b))?,
            "exponential" => Self::Exponential(positive(0, "the mean")?),
            "lognormal" => Self::Lognormal(real(call.arguments[0])?, positive(1, "sigma")?),
            "pareto" => Self::Pareto(positive(0, "the scale")?, positive(1, "the shape")?),
            "weight" => Self::Weight,
            _ => call.has_no_arm(),
        };
        if matches!(delay, Self::Constant(0) | Self::Uniform(0, _)) {
            return Err(Invalid::new("a message takes at least 1 tick; write 1 in place of 0"));
        }
        Ok(delay)
    }
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(d) => write!(f, "constant({d})"),
            Self::Uniform(a, b) => write!(f, "uniform({a},{b})"),
            Self::Exponential(mean) => write!(f, "exponential({mean})"),
            Self::Lognormal(mu, sigma) => write!(f, "lognormal({mu},{sigma})"),
            Self::Pareto(scale, shape) => write!(f, "pareto({scale},{shape})"),
            Self::Weight => f.write_str("weight"),
        }
    }
}

/// What a delay is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DelayPer {
    /// Each message.
    Message,
    /// Each directed link, once.
    Link,
}

spell_words!(DelayPer {
    Message => ("message", "each message draws its own delay"),
    Link => ("link", "each directed link draws one delay and keeps it"),
});

/// Whether a message may overtake another on the same link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Never: arrival = max(now + delay, the link's previous arrival).
    Fifo,
    /// It may.
    Any,
}

spell_words!(Order {
    Fifo => ("fifo", "a link delivers in the order of sending"),
    Any => ("any", "a message may overtake another"),
});

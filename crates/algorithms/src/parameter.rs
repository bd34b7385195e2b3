//! Parameters in an algorithm's name, as in `itai-rodeh(K)`.

use std::ops::RangeInclusive;

use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::real;

/// A number that users give in brackets after an algorithm's name.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub(crate) name: String,
    range: RangeInclusive<f64>,
    whole: bool,
}

impl Parameter {
    /// A whole number within `range`.
    pub fn integer(name: &str, range: RangeInclusive<u32>) -> Self {
        Self {
            name: name.to_owned(),
            range: f64::from(*range.start())..=f64::from(*range.end()),
            whole: true,
        }
    }

    /// Any number within `range`.
    pub fn real(name: &str, range: RangeInclusive<f64>) -> Self {
        Self { name: name.to_owned(), range, whole: false }
    }

    pub(crate) fn least(&self) -> f64 {
        *self.range.start()
    }

    pub(crate) fn read(&self, text: &str) -> Result<f64, Invalid> {
        if let Ok(value) = real(text)
            && self.range.contains(&value)
            && (!self.whole || value.fract() == 0.0)
        {
            return Ok(value);
        }
        let Self { name, range, whole } = self;
        let kind = if *whole { "whole number" } else { "number" };
        Err(Invalid::new(format!("{name} must be a {kind} from {} to {}", range.start(), range.end())))
    }
}

/// The values given for an algorithm's parameters, in the order of their declaration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments(pub(crate) Vec<f64>);

impl Arguments {
    /// The value of a [`Parameter::integer`].
    ///
    /// # Panics
    /// If the algorithm has no parameter at `position`, counting from 0.
    pub fn integer(&self, position: usize) -> u32 {
        self.real(position) as u32
    }

    /// The value of a [`Parameter::real`].
    ///
    /// # Panics
    /// If the algorithm has no parameter at `position`, counting from 0.
    pub fn real(&self, position: usize) -> f64 {
        self.0[position]
    }
}

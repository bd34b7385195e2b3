//! Arithmetic over named values, as in `n * log(k)`.

mod parser;
mod quantity;
mod span;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod version_1;

use std::fmt;

use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::nearest;

use super::format::Format;
use super::limits;
pub use quantity::{Quantile, Quantity};
pub use span::Span;
use tree::Tree;

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Expression {
    /// In small letters, with single spaces.
    text: String,
    /// In alphabetical order.
    names: Vec<String>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Current(Tree),
    Version1(Box<version_1::Parsed>),
}

impl Expression {
    /// Parses an expression in the current grammar.
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        Self::parse_as(text, Format::CURRENT)
    }

    /// Parses an expression in the grammar of `format`.
    pub fn parse_as(text: &str, format: Format) -> Result<Self, Invalid> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let text = words.join(" ").to_lowercase().replace("**", "^");
        if text.len() > limits::EXPRESSION_BYTES {
            let most = limits::EXPRESSION_BYTES;
            return Err(Invalid::new(format!("an expression may have at most {most} characters")));
        }
        let tokens = tokens::split(&text)?;
        let (names, body) = match format {
            Format::Version1 => {
                let (names, parsed) = version_1::parse(&text)?;
                (names, Body::Version1(Box::new(parsed)))
            }
            Format::Version2 | Format::Version3 => {
                let (names, tree) = parser::parse(&tokens)?;
                (names, Body::Current(tree))
            }
        };
        Ok(Self { text, names, body })
    }

    /// Parses an expression that may use only these names.
    pub fn parse_in(text: &str, names: &[&str], format: Format) -> Result<Self, Invalid> {
        let expression = Self::parse_as(text, format)?;
        expression.check_names(names)?;
        Ok(expression)
    }

    /// Refuses a name that is not among the `known`.
    pub fn check_names(&self, known: &[&str]) -> Result<(), Invalid> {
        for name in &self.names {
            if !known.contains(&name.as_str()) {
                let advice = nearest(name, known.iter().copied());
                return Err(Invalid::new(format!("unknown name `{name}`; {advice}")));
            }
        }
        Ok(())
    }

    /// The names that it uses, in the order in which [`Self::apply`] takes their values.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether `name` is one of its names.
    pub fn uses(&self, name: &str) -> bool {
        self.names.iter().any(|used| used == name)
    }

    /// The name, if the expression is nothing more.
    pub fn as_name(&self) -> Option<&str> {
        self.uses(&self.text).then_some(&self.text)
    }

    /// Whether it calls a logarithm or `harmonic`.
    pub fn has_logarithm(&self) -> bool {
        let tokens = tokens::split(&self.text).expect("the text was split when it was parsed");
        tokens.into_iter().any(tokens::Token::is_logarithm)
    }

    /// Its value, given one for each of its [names](Self::names).
    pub fn apply(&self, values: &[f64]) -> f64 {
        match &self.body {
            Body::Current(tree) => tree.value(values),
            Body::Version1(parsed) => version_1::value(parsed, values),
        }
    }

    /// A span that holds all its values, given one for each of its [names](Self::names).
    pub fn span(&self, spans: &[Span]) -> Span {
        match &self.body {
            Body::Current(tree) => span::of(tree, spans),
            Body::Version1(_) => span::ANY,
        }
    }

    /// Its value, if every name has one.
    pub fn evaluate(&self, value_of: impl Fn(&str) -> Option<f64>) -> Option<f64> {
        let values: Option<Vec<f64>> = self.names.iter().map(|name| value_of(name)).collect();
        Some(self.apply(&values?))
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

//! Arithmetic over named values, as in `n * log(k)`.

use std::fmt;

use exmex::{BinOp, Express, FlatEx, MakeOperators, Operator};
use ringleader_algorithms::Number;
use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::nearest;

use super::limits;

/// `k` reaches stored rows, so the functions are `libm`'s, and no operator is reordered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Operators;

impl MakeOperators<f64> for Operators {
    fn make<'a>() -> Vec<Operator<'a, f64>> {
        let binary = |prio, apply| BinOp { apply, prio, is_commutative: false };
        vec![
            Operator::make_bin("^", binary(3, libm::pow)),
            Operator::make_bin("*", binary(2, |a, b| a * b)),
            Operator::make_bin("/", binary(2, |a, b| a / b)),
            Operator::make_bin("+", binary(1, |a, b| a + b)),
            Operator::make_bin_unary("-", binary(1, |a, b| a - b), |a| -a),
            Operator::make_bin("<", binary(0, |a, b| f64::from(a < b))),
            Operator::make_bin("<=", binary(0, |a, b| f64::from(a <= b))),
            Operator::make_bin(">", binary(0, |a, b| f64::from(a > b))),
            Operator::make_bin(">=", binary(0, |a, b| f64::from(a >= b))),
            Operator::make_unary("log", libm::log),
            Operator::make_unary("ln", libm::log),
            Operator::make_unary("log2", libm::log2),
            Operator::make_unary("log10", libm::log10),
            Operator::make_unary("sqrt", libm::sqrt),
            Operator::make_unary("exp", libm::exp),
            Operator::make_unary("floor", libm::floor),
            Operator::make_unary("ceil", libm::ceil),
            Operator::make_unary("harmonic", |n| Number::harmonic(n as u64).to_f64()),
        ]
    }
}

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    parsed: FlatEx<f64, Operators>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace("**", "^");
        check_shape(&text)?;
        let parsed = FlatEx::parse(&text).map_err(|_| {
            Invalid::new(
                "not an expression; write every `*`, as in `2 * n * log(k)`, and use + - * / ^ < > \
                 log log2 log10 sqrt exp floor ceil harmonic",
            )
        })?;
        Ok(Self { text, parsed })
    }

    /// Parses an expression that may use only these names.
    pub fn parse_in(text: &str, names: &[&str]) -> Result<Self, Invalid> {
        let expression = Self::parse(text)?;
        expression.check_names(names).map(|()| expression)
    }

    pub fn check_names(&self, known: &[&str]) -> Result<(), Invalid> {
        match self.names().iter().find(|name| !known.contains(&name.as_str())) {
            Some(name) => {
                Err(Invalid::new(format!("unknown name `{name}`; {}", nearest(name, known.iter().copied()))))
            }
            None => Ok(()),
        }
    }

    /// The names that it uses, in the order in which [`Self::apply`] takes their values.
    pub fn names(&self) -> &[String] {
        self.parsed.var_names()
    }

    pub fn uses(&self, name: &str) -> bool {
        self.names().iter().any(|used| used == name)
    }

    /// The name, if the expression is nothing more.
    pub fn as_name(&self) -> Option<&str> {
        self.uses(&self.text).then_some(&self.text)
    }

    /// Whether it calls a logarithm or `harmonic`.
    pub fn has_logarithm(&self) -> bool {
        self.parsed.unary_reprs().iter().any(|name| name.starts_with('l') || name == "harmonic")
    }

    pub fn apply(&self, values: &[f64]) -> f64 {
        self.parsed.eval(values).unwrap_or(f64::NAN)
    }

    /// Its value, if every name has one.
    pub fn evaluate(&self, value_of: impl Fn(&str) -> Option<f64>) -> Option<f64> {
        let values: Option<Vec<f64>> = self.names().iter().map(|name| value_of(name)).collect();
        Some(self.apply(&values?))
    }
}

/// Enforces the limits, and asks for brackets where conventions differ: `-a^b` and `a^b^c`.
fn check_shape(text: &str) -> Result<(), Invalid> {
    let refuse = |problem: String| Err(Invalid::new(problem));
    if text.len() > limits::EXPRESSION_BYTES {
        return refuse(format!("an expression may have at most {} characters", limits::EXPRESSION_BYTES));
    }
    // For each open bracket: whether its current factor has a sign or a power already.
    let (mut marked, mut previous) = (vec![false], '(');
    for c in text.chars().filter(|&c| c != ' ') {
        let last = marked.len() - 1;
        match c {
            '(' if last == limits::EXPRESSION_DEPTH => {
                return refuse(format!("brackets may nest at most {last} deep"));
            }
            '(' => marked.push(false),
            ')' if last > 0 => marked.truncate(last),
            '^' if marked[last] => return refuse("add brackets to say what the power applies to".into()),
            '^' => marked[last] = true,
            '-' if "(+-*/^<>=".contains(previous) => marked[last] = true,
            '+' | '-' | '*' | '/' | '<' | '>' | '=' => marked[last] = false,
            _ if c.is_ascii_alphanumeric() || "_.".contains(c) => {}
            _ => {
                return refuse(format!(
                    "`{c}` has no meaning here; a power is written `n^2`, a product `n * k`"
                ));
            }
        }
        previous = c;
    }
    Ok(())
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_bind_as_in_mathematics() {
        let cases = [
            ("n - 2 - 3", 11.0),
            ("n / 2 * 4", 32.0),
            ("2 * n^2", 512.0),
            ("LOG2(N)^2", 16.0),
            ("n^-0.5", 0.25),
            ("1 + n > 16", 1.0),
            ("n - n^0.5", 12.0),
            ("n - 4 + 2", 14.0),
        ];
        for (text, value) in cases {
            assert_eq!(Expression::parse(text).unwrap().evaluate(|_| Some(16.0)), Some(value), "{text}");
        }
    }

    #[test]
    fn unclear_or_huge_expressions_are_refused() {
        let deep = format!("{}n{}", "(".repeat(40), ")".repeat(40));
        for text in
            ["-n^2", "n^2^3", "n log n", "2n", "", "n +", "n²", "(n", "n)", "log()", &deep, &"n+".repeat(900)]
        {
            assert!(Expression::parse(text).is_err(), "{text}");
        }
    }
}
